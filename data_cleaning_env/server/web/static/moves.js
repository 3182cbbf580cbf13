// Everything that starts or advances an episode. The calls run one at a time, in the order they were asked for.
import { ask, report } from "./api.js";
import { confirmed } from "./dialog.js";
import { WHOLE_VIEW, state, update } from "./store.js";

let queue = Promise.resolve();

function inTurn(busy, failure, work) {
  const run = async () => {
    update({ busy, notice: null });
    try {
      return await work();
    } catch (error) {
      await report(error, failure);
      return null;
    } finally {
      update({ busy: null });
    }
  };
  return (queue = queue.then(run));
}

function show(episode) {
  const ended = episode.result && !state.episode?.result;
  // Going back in a trajectory can take away the verdicts, or a column, that the view relies on.
  const resumed = (!episode.result && state.episode.result) || episode.columns.length < state.episode.columns.length;
  update({
    episode,
    ...(ended && { selection: null, watching: false }),
    ...((ended || resumed) && { view: WHOLE_VIEW }),
  });
  return episode;
}

function showNew(episode, records = null) {
  const tab = episode.record || episode.history.length ? "history" : "brief";
  update({ episode, records, tab, view: WHOLE_VIEW, selection: null, watching: false });
  return episode;
}

async function mayLeave() {
  update({ watching: false });
  const { episode, notice } = state;
  const ownWork = episode && !episode.result && episode.history.some((move) => move.player === "person");
  if (!ownWork || notice?.restart) return true;
  return confirmed("Leave this episode?", "The steps that you have taken will be lost.", "Leave it");
}

async function begin(busy, failure, call, body, records) {
  if (!(await mayLeave())) return null;
  return inTurn(busy, failure, async () => showNew(await ask(call, body), records));
}

export const resume = (firstTask) =>
  inTurn("Loading", "The page could not start.", async () => {
    const [catalog, episode] = await Promise.all([ask("catalog"), ask("state")]);
    update({ catalog });
    return showNew(episode ?? (await ask("start", { task: firstTask })));
  });

export const start = (fields) => begin("Making the table", "The task could not start.", "start", fields);

export const upload = (file) =>
  begin(
    `Reading ${file.name}`,
    `${file.name} could not be opened.`,
    `upload?name=${encodeURIComponent(file.name)}`,
    file,
  );

export const openRecord = (lines, index) =>
  begin("Checking the trajectory", "The trajectory could not be opened.", "open_record", new Blob([lines[index]]), {
    lines,
    index,
  });

export function step(action) {
  update({ watching: false });
  return inTurn("Applying", "The step failed.", async () => show(await ask("step", action)));
}

export async function undo(times = 1) {
  for (let left = times; left > 0; left--) {
    const episode = await step({ action_type: "undo" });
    if (!episode || episode.result) return;
  }
}

export const canAdvance = ({ result, record, history, agent_finished }) =>
  !result && !agent_finished && (!record || history.length < record.steps.length);

export const advance = () =>
  inTurn(state.episode.record ? "Replaying" : "The agent is working", "The step failed.", async () =>
    show(await ask("advance", {})),
  );

export function seek(number) {
  update({ watching: false });
  return inTurn("Replaying", "The step could not be shown.", async () => show(await ask("seek", { step: number })));
}
