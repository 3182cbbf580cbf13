// Each module draws its own part of the page from the store. The first two set the room that the others have.
import "./frame.js";
import "./progress.js";
import "./brief.js";
import "./controls.js";
import "./files.js";
import "./filters.js";
import "./grid.js";
import "./history.js";
import "./inspector.js";
import "./picker.js";
import "./result.js";
import "./status.js";
import { ask } from "./api.js";
import { resume } from "./moves.js";
import { state } from "./store.js";

const FIRST_TASK = "repair_easy";
const KEEP_ALIVE_MS = 5 * 60_000;

resume(FIRST_TASK);

// Work that someone is still looking at should not expire. A failure shows at their next click.
setInterval(() => {
  if (!document.hidden && state.episode?.history.length) ask("state").catch(() => {});
}, KEEP_ALIVE_MS);
