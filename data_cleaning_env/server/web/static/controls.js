// The bar above the grid: watching, stepping, undo and submit.
import { byId, fill, h } from "./dom.js";
import { openExports } from "./exports.js";
import { icon } from "./icons.js";
import { advance, canAdvance, openRecord, seek, step, undo } from "./moves.js";
import { follow, state, update } from "./store.js";
import { decimal } from "./text.js";

const PACE_MS = 900;
// A user's file is there to be cleaned, not to be watched.
const FILE_PACE_MS = 150;
const LISTED_RECORDS = 1000;
const [watch, back, next, scrub, records] = ["watch", "back", "next", "scrub", "records"].map(byId);

let run = 0;

async function keepPlaying() {
  const mine = ++run;
  while (state.watching && mine === run) {
    const episode = await advance();
    if (episode && !canAdvance(episode)) update({ watching: false });
    await new Promise((resume) => setTimeout(resume, state.episode.file ? FILE_PACE_MS : PACE_MS));
  }
}

watch.addEventListener("click", () => {
  update({ watching: !state.watching, selection: null, tab: "history" });
  keepPlaying();
});
next.addEventListener("click", () => {
  update({ watching: false, selection: null, tab: "history" });
  advance();
});
back.addEventListener("click", () => seek(state.episode.history.length - 1));
scrub.addEventListener("change", () => seek(scrub.valueAsNumber));
records.addEventListener("change", () => openRecord(state.records.lines, records.selectedIndex));
byId("operations").addEventListener("click", () => update({ selection: { column: null, row: null }, watching: false }));
byId("undo").addEventListener("click", () => undo());
byId("export").addEventListener("click", openExports);
byId("submit").addEventListener("click", () => state.busy || step({ action_type: "submit" }));

addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !event.shiftKey;
  if (isUndo && !event.target.closest("input, textarea, dialog") && !state.busy) byId("undo").click();
});

function watchLabel({ record, file, history, agent_finished }) {
  if (agent_finished) return "The agent is done";
  if (record) return "Play";
  if (history.at(-1)?.player === "rules") return "Resume the agent";
  return file ? "Clean with the rule agent" : "Watch the rule agent";
}

follow(["episode", "watching"], ({ episode, watching }) => {
  const { record, result, history } = episode;
  const label = watching ? "Pause" : watchLabel(episode);
  // Redrawing the button in the middle of a click would swallow the click.
  if (watch.textContent !== label) fill(watch, icon(watching ? "pause" : "play"), label);
  watch.disabled = next.disabled = !canAdvance(episode);
  back.hidden = scrub.hidden = !record;
  back.disabled = !history.length;
  Object.assign(scrub, { max: record?.steps.length ?? 0, value: history.length });
  byId("operations").disabled = byId("submit").disabled = Boolean(result);
  byId("submit").hidden = !episode.can_submit;
  // The owner of a file is after the table, not the score.
  byId("submit").classList.toggle("primary", !episode.file);
  byId("export").classList.toggle("primary", Boolean(episode.file));
  byId("undo").disabled = !history.some((move) => move.undos);
  byId("undo").title = episode.can_undo
    ? "Undo the last change. This spends a step."
    : "The classic tasks have no undo.";
  watch.closest(".bar").hidden = Boolean(result && !record);
});

function recordLabel(line, at) {
  try {
    const { reset, score } = JSON.parse(line);
    return `${at + 1}. ${reset.task ?? "episode"}, ${score === null ? "no score" : decimal(score)}`;
  } catch {
    return `${at + 1}. unreadable`;
  }
}

follow(["records"], ({ records: opened }) => {
  records.hidden = !(opened?.lines.length > 1);
  if (records.hidden) return;
  fill(
    records,
    opened.lines.slice(0, LISTED_RECORDS).map((line, at) => h("option", {}, recordLabel(line, at))),
  );
  records.selectedIndex = opened.index;
});
