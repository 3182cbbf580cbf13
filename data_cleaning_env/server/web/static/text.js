// Numbers, names and cell values as the page writes them.
import { h } from "./dom.js";

export const whole = (number) => number.toLocaleString("en");
export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
export const compact = (number) => number.toLocaleString("en", { notation: "compact" });
export const decimal = (number, places = 2) => number.toFixed(places).replace("-", "−");
export const signed = (number, places = 2) => (number > 0 ? "+" : "") + decimal(number, places);
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const words = (name) => sentence(name.replaceAll("_", " "));

const UNSEEN = /(^ +| +$| {2,}|[\t\n\r\u00a0\u200b-\u200f\u202a-\u202f\u2066-\u2069\ufeff])/;
const STAND_INS = { " ": "·", "\t": "→", "\n": "↵", "\r": "↵" };

/** A cell's text, with blanks, stray spaces and invisible characters made visible. */
export function value(text) {
  if (text === "") return h("i.blank", {}, "blank");
  const shown = (run) => h("span.unseen", {}, [...run].map((mark) => STAND_INS[mark] ?? "°").join(""));
  return text.split(UNSEEN).map((part, at) => (at % 2 ? shown(part) : part));
}

export const change = ({ old, new: now }) =>
  h("span.change", {}, h("del", {}, value(old)), h("span.muted", {}, "→"), h("ins", {}, value(now)));
