// A column's values with their counts. Choosing values filters the grid.
import { h } from "./dom.js";
import { state, updateView } from "./store.js";
import { value, whole } from "./text.js";

const TABS = { common: "Common", rare: "Rare", patterns: "Patterns" };

function line(tag, attributes, label, count, most) {
  const share = { "--share": `${(100 * count) / most}%` };
  return h(
    "li",
    {},
    h(`${tag}.line`, { ...attributes, style: share }, h("span", {}, label), h("span.count", {}, whole(count))),
  );
}

function values(column, facet) {
  const { where } = state.view;
  const chosen = where.find((test) => test.column === column)?.value ?? [];
  const toggle = (text) => {
    const now = chosen.includes(text) ? chosen.filter((other) => other !== text) : [...chosen, text];
    const others = where.filter((test) => test.column !== column);
    updateView({ where: now.length ? [...others, { column, test: "equals", value: now }] : others });
  };
  const most = Math.max(...facet.values.map(({ count }) => count));
  return facet.values.map(({ text, count }) => {
    const attributes = {
      "aria-pressed": chosen.includes(text),
      "data-key": `value ${text}`,
      onclick: () => toggle(text),
    };
    return line("button", attributes, value(text), count, most);
  });
}

const patterns = ({ patterns: found }) =>
  found.map(({ pattern, example, count }) =>
    line("div", {}, [h("code", {}, value(pattern)), " ", h("span.muted", {}, example)], count, found[0].count),
  );

export function drawFacet(column, facet, tab, chooseTab) {
  const button = ([name, label]) =>
    h("button", { "aria-pressed": name === tab, "data-key": name, onclick: () => chooseTab(name) }, label);
  const note =
    tab === "patterns"
      ? "9 stands for a digit, and a or A for letters."
      : facet.more > 0 && `${whole(facet.more)} more are not listed.`;
  return [
    h(
      "header",
      {},
      h("h3", {}, "Values"),
      h("div.segments", { role: "group", "aria-label": "Values to list" }, Object.entries(TABS).map(button)),
    ),
    h("ul", {}, tab === "patterns" ? patterns(facet) : values(column, facet)),
    note && h("small.muted", {}, note),
  ];
}
