// The line under the grid: what the last step did.
import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { follow } from "./store.js";
import { change, counted, sentence } from "./text.js";

function lastStep({ history, report, examples, reply }, forms) {
  const move = history.at(-1);
  const detail = report.split("\n").slice(1).join("\n");
  const isLook = forms[move.operation]?.kind === "look";
  return [
    h(
      "p",
      { class: move.invalid ? "invalid" : null },
      move.invalid && icon("alert"),
      h("b", {}, `Step ${history.length}`),
      h("code", {}, move.operation),
      h("span", {}, move.invalid ? `Invalid, and the step is spent. ${report}` : sentence(move.summary)),
      examples.slice(0, 2).map(change),
    ),
    isLook && detail && move.player !== "rules" && h("pre", { tabindex: 0 }, detail),
    reply && h("pre", { tabindex: 0, "aria-label": "The model's reply" }, reply),
  ];
}

function opening({ record, result }) {
  if (record) return `A trajectory played by ${record.player}. Press Play, or pick a step in the history.`;
  return !result && "Click a column heading or a cell to repair it. Browsing here spends no steps.";
}

follow(["episode"], ({ episode, catalog }) => {
  const done = h(
    "p",
    {},
    icon("check"),
    h("b", {}, "The agent has finished."),
    "Look over the changed rows, then export the table.",
  );
  const content = episode.history.length ? lastStep(episode, catalog.forms) : h("p.muted", {}, opening(episode));
  const left =
    !episode.result && h("p.left", {}, `${counted(episode.task.max_steps - episode.history.length, "step")} left`);
  fill(byId("status"), episode.agent_finished ? done : content, left);
});
