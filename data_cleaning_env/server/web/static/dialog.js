// Modal dialogs. A frame may forbid the browser's own confirm().
import { h } from "./dom.js";
import { icon } from "./icons.js";

export function openDialog(kind, title, ...content) {
  const close = h("button.quiet", { "aria-label": "Close", onclick: () => dialog.close() }, icon("close"));
  const dialog = h(
    `dialog.${kind}`,
    {
      "aria-label": title,
      onclose: () => dialog.remove(),
      onmousedown: (event) => event.target === dialog && dialog.close(),
    },
    h("header", {}, h("h2", {}, title), close),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function confirmed(title, text, verb) {
  return new Promise((resolve) => {
    const dialog = openDialog(
      "question",
      title,
      h("p.body", {}, text),
      h(
        "footer",
        {},
        h("button", { onclick: () => dialog.close() }, "Stay"),
        h("button.primary", { onclick: () => dialog.close("yes") }, verb),
      ),
    );
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
