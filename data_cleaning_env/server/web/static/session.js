// This tab's session id. It needs no cookie, so it works in a frame on another site.

const KEY = "data-cleaning-session";

const fresh = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

// A duplicated tab gets a copy of the storage. It is told from a reload by the mark that its original is still open.
function fromStorage() {
  const [kept, open] = (sessionStorage.getItem(KEY) ?? "").split(" ");
  const id = kept && (!open || document.wasDiscarded || wasReloaded()) ? kept : fresh();
  const keep = (mark) => sessionStorage.setItem(KEY, `${id} ${mark}`);
  keep("open");
  addEventListener("pageshow", () => keep("open"));
  addEventListener("pagehide", () => keep(""));
  return id;
}

// Where storage is blocked, the history entry still outlives a reload.
function fromHistory() {
  const id = (wasReloaded() && history.state?.[KEY]) || fresh();
  history.replaceState({ [KEY]: id }, "");
  return id;
}

function wasReloaded() {
  return performance.getEntriesByType("navigation")[0]?.type === "reload";
}

function find() {
  try {
    return fromStorage();
  } catch {
    return fromHistory();
  }
}

export const sessionId = find();
