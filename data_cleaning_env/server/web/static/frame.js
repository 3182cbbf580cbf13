// What surrounds the work: the theme, the introduction, the tabs, and word of waits and failures.
import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { start } from "./moves.js";
import { follow, state, update } from "./store.js";

const TABS = ["brief", "history"];
const root = document.documentElement;

for (const node of document.querySelectorAll("[data-icon]")) node.prepend(icon(node.dataset.icon));

// A Space passes its own theme to the frame. The address keeps the choice, since storage may be blocked.
const address = new URL(location.href);
root.dataset.theme = address.searchParams.get("__theme") ?? "";
byId("theme").addEventListener("click", () => {
  const isDark =
    root.dataset.theme === "dark" ||
    (root.dataset.theme !== "light" && matchMedia("(prefers-color-scheme: dark)").matches);
  root.dataset.theme = isDark ? "light" : "dark";
  address.searchParams.set("__theme", root.dataset.theme);
  history.replaceState(history.state, "", address);
});

byId("hide-intro").addEventListener("click", () => (byId("intro").hidden = true));
follow(["episode"], ({ episode }, before) => {
  const resumed = !before.episode && episode.history.length;
  if (resumed || episode.result || episode.file || episode.record) byId("intro").hidden = true;
});

for (const [at, tab] of TABS.entries()) {
  byId(`${tab}-tab`).addEventListener("click", () => update({ tab }));
  byId(`${tab}-tab`).addEventListener("keydown", ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    update({ tab: TABS[1 - at] });
    byId(`${state.tab}-tab`).focus();
  });
}

follow(["tab", "episode"], ({ tab: chosen }) => {
  for (const tab of TABS) {
    byId(tab).hidden = tab !== chosen;
    Object.assign(byId(`${tab}-tab`), { ariaSelected: tab === chosen, tabIndex: tab === chosen ? 0 : -1 });
  }
});

follow(["busy"], ({ busy }) => {
  fill(byId("busy"), busy && `${busy}…`).hidden = !busy;
});

follow(["notice"], ({ notice, episode }) => {
  const restart = () => (episode.task.family === "custom" ? byId("open-file").click() : start(episode.fields));
  fill(
    byId("notice"),
    notice && [
      icon("alert"),
      h("p", {}, h("b", {}, notice.title), " ", notice.text),
      notice.restart && h("button.small", { onclick: restart }, "Start again"),
      !episode && h("button.small", { onclick: () => location.reload() }, "Try again"),
      h("button.quiet.small", { "aria-label": "Dismiss", onclick: () => update({ notice: null }) }, icon("close")),
    ],
  ).hidden = !notice;
  if (notice) byId("notice").scrollIntoView({ block: "nearest" });
});

follow(["episode"], () => document.body.classList.add("ready"));
