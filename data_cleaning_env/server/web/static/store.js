// The page's state. Each part of the page follows the keys that it draws.

export const WHOLE_VIEW = { show: "all", where: [], search: "", sort: null, descending: false };

export const state = {
  catalog: null,
  // The server's account of the episode.
  episode: null,
  view: WHOLE_VIEW,
  // {column, row, wanted}: what the inspector is open on. No column means the whole table.
  selection: null,
  watching: false,
  tab: "brief",
  // The episodes of an opened trajectory file, and which one is showing.
  records: null,
  busy: null,
  notice: null,
};

const followers = [];

export function follow(keys, draw) {
  followers.push({ keys, draw });
}

export function update(changes) {
  const before = { ...state };
  const changed = Object.keys(changes).filter((key) => state[key] !== changes[key]);
  Object.assign(state, changes);
  for (const { keys, draw } of [...followers]) if (keys.some((key) => changed.includes(key))) draw(state, before);
}

export const updateView = (changes) => update({ view: { ...state.view, ...changes } });
