// The bar that chooses which rows the grid shows. None of it is a step.
import { byId, debounced, fill, h } from "./dom.js";
import { VERDICT_ICONS, icon } from "./icons.js";
import { follow, updateView } from "./store.js";
import { value, whole, words } from "./text.js";

const search = byId("search");
search.addEventListener(
  "input",
  debounced(() => updateView({ search: search.value }), 200),
);

function chip(label, remove) {
  return h("button.chip", { onclick: remove, title: "Remove" }, h("span", {}, label), icon("close"));
}

follow(["episode", "view"], ({ episode, view }, before) => {
  const segment = (show, label, count) =>
    (count > 0 || view.show === show) &&
    h(
      "button",
      { "aria-pressed": view.show === show, "data-key": show, onclick: () => updateView({ show }) },
      show in VERDICT_ICONS && h(`span.verdict.${show}`, {}, icon(VERDICT_ICONS[show])),
      label,
      h("span.count", {}, whole(count)),
    );
  const judged = episode.hides_truth && episode.result;
  fill(
    byId("shows"),
    segment("all", "All rows", episode.rows),
    segment("changed", "Changed", episode.changed_rows),
    segment("duplicates", "Duplicates", episode.duplicate_rows),
    judged && Object.keys(VERDICT_ICONS).map((verdict) => segment(verdict, words(verdict), judged.breakdown[verdict])),
  );
  const condition = (test) => [
    `${test.column}: `,
    test.value.length > 1 ? `${test.value.length} values` : value(test.value[0]),
  ];
  fill(
    byId("chips"),
    view.where.map((test) =>
      chip(condition(test), () => updateView({ where: view.where.filter((other) => other !== test) })),
    ),
    view.sort !== null && chip(`Sorted by ${view.sort}`, () => updateView({ sort: null })),
  );
  if (view.search !== before.view.search && document.activeElement !== search) search.value = view.search;
});
