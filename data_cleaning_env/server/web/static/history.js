// The steps so far and, for a trajectory, those to come.
import { doubts } from "./brief.js";
import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { seek, undo } from "./moves.js";
import { follow } from "./store.js";
import { sentence, signed } from "./text.js";

const pane = byId("history");

function gain(history, at) {
  const move = history[at];
  if (move.net_repair === null) return move.reward !== 0 && h("span.gain", { title: "Reward" }, signed(move.reward));
  const made = move.net_repair - (history[at - 1]?.net_repair ?? 0);
  return made !== 0 && h(`span.gain.${made < 0 ? "loss" : ""}`, { title: "Change in net repair" }, signed(made));
}

function undoButton(times) {
  const label = times === 1 ? "Undo this step" : `Undo back to before this step, for ${times} steps`;
  return h("button.quiet.small", { "aria-label": label, title: label, onclick: () => undo(times) }, icon("undo"));
}

function entry({ history, record }, move, at) {
  const ahead = at >= history.length;
  const title = [h("code", {}, move.operation), move.column && h("span.target", {}, move.column)];
  const classes = [
    ahead && "ahead",
    move.invalid && "invalid",
    move.undone && "undone",
    at === history.length - 1 && "latest",
  ];
  return h(
    "li",
    { class: classes.filter(Boolean).join(" ") },
    h("span.ordinal", {}, at + 1),
    h(
      "div",
      {},
      record ? h("button.title", { "data-key": at, onclick: () => seek(at + 1) }, title) : h("span.title", {}, title),
      move.params && h("span.params", { title: move.params }, move.params),
      !ahead &&
        h(
          "span.summary",
          {},
          move.invalid && h("b", {}, "Invalid. "),
          move.undone && h("b", {}, "Undone. "),
          sentence(move.summary),
        ),
    ),
    !ahead && gain(history, at),
    move.undos > 0 && !record && undoButton(move.undos),
  );
}

follow(["episode", "tab"], ({ episode }) => {
  const { history, record } = episode;
  const moves = [...history, ...(record?.steps.slice(history.length) ?? [])];
  const list = h(
    "ol.history",
    {},
    moves.map((move, at) => entry(episode, move, at)),
  );
  const none = h("p.muted", {}, "No steps yet. Repair a column, or watch the rule agent do it.");
  const leftAlone = episode.agent_finished && doubts(episode);
  fill(pane, moves.length ? list : none, leftAlone);
  fill(byId("history-tab"), "History", history.length > 0 && h("span.count", {}, history.length));
  // scrollIntoView would move the whole page too.
  const latest = list.querySelector(".latest");
  const below = leftAlone ? pane.clientHeight * 0.7 : record ? 90 : 12;
  pane.scrollTop = latest ? latest.offsetTop + latest.offsetHeight + below - pane.clientHeight : 0;
});
