// The score and its parts, once the episode is done.
import { openDialog } from "./dialog.js";
import { byId, fill, h } from "./dom.js";
import { openExports } from "./exports.js";
import { VERDICT_ICONS, icon } from "./icons.js";
import { start } from "./moves.js";
import { follow, updateView } from "./store.js";
import { decimal, whole, words } from "./text.js";

const card = byId("result");
const VERDICTS = Object.keys(VERDICT_ICONS);
const PARTS_AGAINST_TRUTH = ["precision", "recall", "f1", "net_repair"];

function openKinds(kinds) {
  const row = ([kind, counts]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, words(kind)),
      VERDICTS.map((verdict) => h("td", { class: counts[verdict] ? null : "muted" }, whole(counts[verdict]))),
    );
  const head = h(
    "tr",
    {},
    ["kind", ...VERDICTS].map((name) => h("th", { scope: "col" }, words(name))),
  );
  openDialog(
    "kinds",
    "Errors by kind",
    h("div.body", {}, h("table", {}, h("thead", {}, head), h("tbody", {}, Object.entries(kinds).map(row)))),
  );
}

function tally(breakdown) {
  const counted = VERDICTS.filter((verdict) => breakdown[verdict] > 0);
  const legend = (verdict) =>
    h(
      `button.quiet.small.${verdict}`,
      { disabled: !breakdown[verdict], title: "Show these rows", onclick: () => updateView({ show: verdict }) },
      h("span.verdict", {}, icon(VERDICT_ICONS[verdict])),
      h("b", {}, whole(breakdown[verdict])),
      ` ${verdict}`,
    );
  return h(
    "div.tally",
    {},
    h(
      "div.split",
      { "aria-hidden": true },
      counted.map((verdict) => h(`i.${verdict}`, { style: { "flex-grow": breakdown[verdict] } })),
    ),
    h(
      "div.legend",
      {},
      VERDICTS.map(legend),
      h("button.link", { onclick: () => openKinds(breakdown.kinds) }, "By kind"),
    ),
  );
}

function again({ task, fields }) {
  if (task.family === "custom") return null;
  const seeded = task.options.includes("seed");
  const next = { ...fields, seed: task.family === "classic" ? Math.floor(Math.random() * 1e6) : undefined };
  return h("button", { onclick: () => start(next) }, seeded ? "New table" : "Play again");
}

follow(["episode"], ({ episode }, before) => {
  const { result, hides_truth } = episode;
  card.hidden = !result;
  if (!result) return;
  const parts = hides_truth ? PARTS_AGAINST_TRUTH : Object.keys(result.breakdown);
  fill(
    card,
    h(
      "p.score",
      {},
      h("span", {}, "Score"),
      h("b", {}, decimal(result.score, result.score > 0.99 && result.score < 1 ? 4 : 2)),
    ),
    hides_truth && tally(result.breakdown),
    h(
      "dl",
      {},
      parts.map((name) => h("div", {}, h("dt", {}, words(name)), h("dd", {}, decimal(result.breakdown[name])))),
    ),
    h("div.group", {}, again(episode), h("button.primary", { onclick: openExports }, icon("download"), "Export")),
  );
  if (before.episode && !before.episode.result && !episode.record) card.focus();
});
