// Drawing the grid's headings and rows.
import { h } from "./dom.js";
import { VERDICT_ICONS, icon } from "./icons.js";
import { compact, value, words } from "./text.js";

export const cellId = (row, column) => `cell-${row}-${column}`;

/** The classic tasks grade a column's declared type. Elsewhere every cell is text, so what it looks like says more. */
export const typeOf = (column, { task }) => (task.family === "classic" ? column.dtype : column.kind);

export function distribution({ bars, range }) {
  const most = Math.max(1, ...bars);
  const label = range ? `Histogram from ${range}` : "Counts of the most common values";
  const bar = (count) => h("i", { class: count ? null : "empty", style: { height: `${(100 * count) / most}%` } });
  return h(
    `span.bars.${range ? "histogram" : "ranked"}`,
    { role: "img", "aria-label": label, title: label },
    bars.map(bar),
  );
}

const place = (row, column) => ({
  id: cellId(row, column),
  "data-row": row,
  "data-column": column,
  "aria-colindex": column + 2,
});

export function headings(episode, view) {
  const heading = (column, at) => {
    const order = view.sort === column.name ? (view.descending ? "descending" : "ascending") : null;
    const flagged = episode.pending.some((issue) => issue.column === column.name);
    return h(
      "div.heading",
      { role: "columnheader", "aria-sort": order, ...place(-1, at) },
      h(
        "span.name",
        { title: column.name },
        h("b", {}, value(column.name)),
        flagged &&
          h("span.flag", { role: "img", "aria-label": "has an issue", title: "Has a listed issue" }, icon("alert")),
        order && icon(view.descending ? "down" : "up"),
        h("span.opener", {}, icon("chevron")),
      ),
      h(
        "span.facts",
        {},
        h("span", {}, typeOf(column, episode)),
        column.gaps
          ? h("span.gaps", {}, `${compact(column.gaps)} gap${column.gaps > 1 ? "s" : ""}`)
          : h("span", {}, `${compact(column.distinct)} distinct`),
      ),
      distribution(column),
    );
  };
  return [h("div.number", { role: "columnheader", "aria-colindex": 1 }, "row"), episode.columns.map(heading)];
}

export const verdictMark = ({ verdict, kind }) =>
  h(
    "span.verdict",
    { role: "img", "aria-label": verdict, title: `${words(verdict)}: ${kind.replaceAll("_", " ")}` },
    icon(VERDICT_ICONS[verdict]),
  );

function drawCell(cell, column, attributes) {
  const wrong = cell.verdict && cell.verdict !== "fixed" && cell.expected !== cell.text;
  const changed = cell.old !== undefined;
  const classes = [
    cell.verdict ?? (changed && "changed"),
    cell.fresh && "fresh",
    !cell.text && "gap",
    column.kind === "number" && "numeric",
  ];
  return h(
    "div.cell",
    {
      role: "gridcell",
      class: classes.filter(Boolean).join(" "),
      title: cell.text.length > 16 ? cell.text : null,
      ...attributes,
    },
    cell.verdict && verdictMark(cell),
    h(
      "span.lines",
      {},
      h("span.text", {}, value(cell.text)),
      wrong
        ? h("small", {}, "clean: ", h("b", {}, value(cell.expected)))
        : changed && h("small", {}, h("span.unread", {}, "was "), h("del", {}, value(cell.old))),
    ),
  );
}

export function drawRow(row, index, columns, [from, to]) {
  const note = row.removed ? "removed" : row.verdict && "surplus";
  return h(
    "div.row",
    { role: "row", "aria-rowindex": index + 2, class: row.removed ? "removed" : null, style: { "--index": index } },
    h(
      `div.number.${row.verdict ?? ""}`,
      { role: "rowheader", "aria-colindex": 1 },
      h("span", {}, row.verdict && verdictMark(row), row.id),
      note && h("small", {}, note),
    ),
    columns.slice(from, to).map((column, nth) => {
      const at = from + nth;
      return drawCell(row.cells[at] ?? { text: "" }, column, { ...place(index, at), style: { "grid-column": at + 2 } });
    }),
  );
}
