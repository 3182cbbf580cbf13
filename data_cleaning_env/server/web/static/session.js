// This tab's session id. It travels in a header, so it works in a frame on another site.

const KEY = "data-cleaning-session";
const HANDOVER_SECONDS = 30;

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

// Tabs share cookies, so this one exists only from the moment that a page leaves until the next one takes it.
function handOver(id, seconds) {
  document.cookie = `${KEY}=${id}; Max-Age=${seconds}; Path=/; Secure; SameSite=None; Partitioned`;
}

// Where storage is blocked, the history entry outlives a reload. A frame's does not, but a browser that blocks
// other sites' storage still allows a partitioned cookie.
function withoutStorage() {
  const handed = document.cookie.match(`${KEY}=([0-9a-f]{32})`)?.[1];
  const id = (wasReloaded() && history.state?.[KEY]) || handed || fresh();
  history.replaceState({ [KEY]: id }, "");
  addEventListener("pageshow", () => handOver("", 0));
  addEventListener("pagehide", () => handOver(id, HANDOVER_SECONDS));
  return id;
}

function wasReloaded() {
  return performance.getEntriesByType("navigation")[0]?.type === "reload";
}

function find() {
  try {
    return fromStorage();
  } catch {
    return withoutStorage();
  }
}

export const sessionId = find();
