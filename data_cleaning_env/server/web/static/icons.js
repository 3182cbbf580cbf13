import { svg } from "./dom.js";

const PATHS = {
  alert: "M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.1",
  back: "M12 3.5v9L5.5 8zM4 3.5v9",
  check: "m3 8.5 3.2 3.2L13 4.5",
  chevron: "m4.5 6.5 3.5 3.5 3.5-3.5",
  circle: "M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3",
  close: "m4 4 8 8M12 4l-8 8",
  code: "m5.5 4.5-3.5 3.5 3.5 3.5M10.5 4.5 14 8l-3.5 3.5",
  copy: "M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3",
  down: "M8 3v10M4 9l4 4 4-4",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M2.5 11.5v2h11v-2",
  film: "M2.5 8a5.5 5.5 0 1 0 1.7-4L2.5 5.5M2.5 2.5v3h3M8 5v3l2 1.5",
  next: "M4 3.5v9L10.5 8zM12 3.5v9",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "M4.5 3v10l8-5z",
  plus: "M8 3.5v9M3.5 8h9",
  sliders: "M2 5h7M12 5h2M2 11h2M7 11h7M10.5 3v4M5.5 9v4",
  theme: "M13.5 9.5a5.7 5.7 0 0 1-7-7 5.7 5.7 0 1 0 7 7",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  up: "M8 13V3M4 7l4-4 4 4",
  upload: "M8 10.5v-8M4.5 5.5 8 2l3.5 3.5M2.5 11.5v2h11v-2",
};

export const VERDICT_ICONS = { fixed: "check", missed: "close", damaged: "alert" };

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
