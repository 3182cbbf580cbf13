// Opening a table or a trajectory, from a button or by dropping it on the page.
import { report } from "./api.js";
import { byId } from "./dom.js";
import { openRecord, upload } from "./moves.js";
import { state } from "./store.js";

const TRAJECTORY = /^\s*\{\s*"format":\s*"data-cleaning-trajectory"/;
const MIB = 1 << 20;

async function open(file, asRecord) {
  try {
    if (asRecord || TRAJECTORY.test(await file.slice(0, 200).text())) {
      const lines = (await file.text()).split("\n").filter((line) => line.trim());
      if (!lines.length) throw new Error("The file is empty.");
      return await openRecord(lines, 0);
    }
    // The server would refuse it too, but a browser hides an answer that comes before the upload ends.
    const most = state.catalog.max_file_bytes;
    if (file.size > most)
      throw new Error(
        `This server takes files of up to ${+(most / MIB).toFixed(1)} MiB. Use \`data-cleaning clean\` for larger ones.`,
      );
    return await upload(file);
  } catch (error) {
    return report(error, `${file.name} could not be opened.`);
  }
}

for (const kind of ["file", "record"]) {
  const input = byId(`${kind}-input`);
  byId(`open-${kind}`).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = "";
    if (file) open(file, kind === "record");
  });
}

const cover = byId("drop");

addEventListener("dragenter", (event) => (cover.hidden = !event.dataTransfer.types.includes("Files")));
cover.addEventListener("dragover", (event) => event.preventDefault());
cover.addEventListener("dragleave", () => (cover.hidden = true));
cover.addEventListener("drop", (event) => {
  event.preventDefault();
  cover.hidden = true;
  const [file] = event.dataTransfer.files;
  if (file) open(file, false);
});
