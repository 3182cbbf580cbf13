// Downloads, and the episode as code.
import { ask, report, send, serverUrl } from "./api.js";
import { openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { state, update } from "./store.js";

const FORMATS = { csv: "CSV", tsv: "TSV", jsonl: "JSON Lines", xlsx: "Excel" };
const LANGUAGES = { python: "Python", curl: "curl" };

async function save(what, name) {
  const url = URL.createObjectURL(await (await send(`download?what=${what}`)).blob());
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

function codePart(fail) {
  const [text, tabs] = [h("pre", { tabindex: 0, "aria-label": "Code" }), h("div.segments")];
  const copy = h("button.small", {
    onclick: async () => {
      getSelection().selectAllChildren(text);
      try {
        await navigator.clipboard.writeText(text.textContent);
        fill(copy, icon("check"), "Copied");
      } catch {
        // A frame or plain HTTP may deny the clipboard.
        fill(copy, document.execCommand("copy") ? "Copied" : "Selected: press Ctrl+C");
      }
    },
  });
  const show = (code, language) => {
    const tab = ([name, label]) =>
      h("button", { "aria-pressed": name === language, "data-key": name, onclick: () => show(code, name) }, label);
    fill(tabs, Object.entries(LANGUAGES).map(tab));
    fill(text, code[language]);
    fill(copy, icon("copy"), "Copy");
  };
  ask("code", { url: serverUrl }).then((code) => show(code, "python"), fail);
  return [h("div.code-bar", {}, tabs, copy), text];
}

export function openExports() {
  update({ watching: false });
  const { file, task, result } = state.episode;
  const stem = file ? file.name.replace(/\.[^.]*$/, "") : task.id;
  const fail = (error) => {
    dialog.close();
    report(error, "The export failed.");
  };
  const button = (label, what, name, ready = true) => {
    const onclick = async ({ currentTarget }) => {
      if (currentTarget.ariaBusy === "true") return;
      currentTarget.ariaBusy = "true";
      await save(what, name).catch(fail);
      currentTarget.ariaBusy = "false";
    };
    return h("button", { onclick, disabled: !ready }, icon("download"), label);
  };
  const part = (title, note, ...content) => h("section", {}, h("h3", {}, title), h("p.muted", {}, note), content);
  const later = "The episode as code comes once it is done.";
  const dialog = openDialog(
    "exports",
    "Export",
    h(
      "div.body",
      {},
      part(
        "The table",
        "As it stands now. In CSV and TSV, text that a spreadsheet would run as a formula gets an apostrophe in front.",
        h(
          "div.group",
          {},
          Object.entries(FORMATS).map(([format, label]) => button(label, format, `${stem}.clean.${format}`)),
        ),
      ),
      part(
        "The steps",
        [
          "A recipe repeats the repairs on another file: ",
          h("code", {}, "data-cleaning replay RECIPE FILE"),
          ".",
          !file && " A trajectory records a finished episode.",
        ],
        h(
          "div.group",
          {},
          button("Recipe", "recipe", `${stem}.recipe.json`),
          !file && button("Trajectory", "trajectory", `${stem}.trajectory.jsonl`, Boolean(result)),
          file && result && button("original.csv", "original", "original.csv"),
        ),
      ),
      part(
        "The code",
        result ? `It plays this episode again over the API${file ? ", from original.csv" : ""}.` : later,
        result && codePart(fail),
      ),
    ),
  );
}
