// The virtual grid: only the rows and columns in sight, or near it, exist.
import { cellId, drawRow, headings } from "./cells.js";
import { byId, fill, h } from "./dom.js";
import { Pages } from "./pages.js";
import { WHOLE_VIEW, follow, state, update } from "./store.js";

const ROW_HEIGHT = 36;
const SPARE_ROWS = 6;
const COLUMN_BLOCK = 8;
const HEADING = -1;

const grid = byId("grid");
const head = h("div.head", { role: "row", "aria-rowindex": 1 });
const body = h("div.rows", { role: "rowgroup" });
const showAll = h("button", { onclick: () => update({ view: WHOLE_VIEW }) }, "Show all rows");
const empty = h("div.no-rows", { hidden: true }, "No rows to show.", showAll);
grid.append(head, body, empty);
grid.style.setProperty("--row-height", `${ROW_HEIGHT}px`);

// The old rows stay up until the wanted ones have arrived, so that a step does not flicker.
let shown = null;
let wanted = null;
let cursor = { row: HEADING, column: 0 };
const drawn = new Map();
let drawnColumns = [];
const widths = new Map();

const rowsInSight = () => Math.max(1, Math.floor((grid.clientHeight - head.offsetHeight) / ROW_HEIGHT));

function range(top = grid.scrollTop) {
  const first = Math.floor(top / ROW_HEIGHT);
  return [Math.max(0, first - SPARE_ROWS), first + rowsInSight() + SPARE_ROWS];
}

/** In whole blocks, so that rows are seldom redrawn. */
function columnRange() {
  const [left, right] = [grid.scrollLeft, grid.scrollLeft + grid.clientWidth];
  const edges = [...head.children].slice(1).map((heading) => heading.offsetLeft);
  const blocks = (x) => Math.floor(edges.findLastIndex((edge) => edge <= x) / COLUMN_BLOCK);
  return [Math.max(0, blocks(left) - 1) * COLUMN_BLOCK, (blocks(right) + 2) * COLUMN_BLOCK];
}

function widthOf({ name, chars, distinct }) {
  if (!widths.has(name))
    widths.set(name, Math.min(260, Math.max(distinct > 99 ? 146 : 132, 8 * name.length + 58, 7.4 * chars + 40)));
  return widths.get(name);
}

function adopt() {
  shown = wanted;
  const { episode, view, total, top } = shown;
  const sizes = episode.columns.map(widthOf);
  grid.style.setProperty("--columns", sizes.map((size) => `minmax(${size}px, ${size}fr)`).join(" "));
  grid.style.setProperty("--width", `${sizes.reduce((sum, size) => sum + size, 0)}px`);
  grid.setAttribute("aria-rowcount", total + 1);
  grid.setAttribute("aria-colcount", sizes.length + 1);
  fill(head, headings(episode, view));
  body.replaceChildren();
  body.style.height = `${total * ROW_HEIGHT}px`;
  drawn.clear();
  empty.hidden = total > 0;
  cursor = { row: Math.min(cursor.row, total - 1), column: Math.min(cursor.column, sizes.length - 1) };
  if (top !== undefined) grid.scrollTop = top;
  if (shown.column !== undefined) revealColumn(shown.column);
}

function draw() {
  if (wanted !== shown && wanted.ensure(...range(wanted.top))) adopt();
  if (!shown) return;
  const [first, last] = range();
  if (wanted === shown) shown.ensure(first, last);
  const columns = columnRange();
  const sameColumns = String(columns) === String(drawnColumns);
  drawnColumns = columns;
  for (const [index, node] of drawn) {
    if (sameColumns && index >= first && index <= last) continue;
    node.remove();
    drawn.delete(index);
  }
  // Rows stay in the document in order, for screen readers and for copying.
  let previous = null;
  for (let index = first; index <= last; index++) {
    const row = shown.row(index);
    if (row && !drawn.has(index)) {
      drawn.set(index, drawRow(row, index, shown.episode.columns, columns));
      body.insertBefore(drawn.get(index), previous ? previous.nextSibling : body.firstChild);
    }
    previous = drawn.get(index) ?? previous;
  }
  grid.setAttribute("aria-busy", wanted !== shown);
  mark();
}

function mark() {
  for (const node of grid.querySelectorAll(".cursor, .chosen")) node.classList.remove("cursor", "chosen");
  const current = byId(cellId(cursor.row, cursor.column));
  current?.classList.add("cursor");
  grid.setAttribute("aria-activedescendant", current?.id ?? "");
  const column = columnAt(state.selection?.column);
  byId(cellId(HEADING, column))?.classList.add("chosen");
  for (const index of drawn.keys()) {
    if (shown.row(index)?.id === state.selection?.row) byId(cellId(index, column))?.classList.add("chosen");
  }
}

const columnAt = (name, episode = shown.episode) => episode.columns.findIndex((column) => column.name === name);

function revealColumn(column) {
  const heading = byId(cellId(HEADING, column));
  if (!heading) return;
  const least = heading.offsetLeft + heading.offsetWidth - grid.clientWidth;
  grid.scrollLeft = Math.min(heading.offsetLeft - head.firstChild.offsetWidth, Math.max(grid.scrollLeft, least));
}

function revealSelection({ column, row }) {
  revealColumn(columnAt(column));
  // Only on a phone does the page scroll, and there the inspector covers its lower part.
  const target = (row !== null && body.querySelector(".chosen")) || head;
  scrollBy(0, target.getBoundingClientRect().top - (target === head ? 8 : innerHeight / 5));
}

const topToShow = (row) => Math.min(row * ROW_HEIGHT, Math.max(grid.scrollTop, (row + 1 - rowsInSight()) * ROW_HEIGHT));

function choose() {
  const row = cursor.row === HEADING ? null : shown.row(cursor.row)?.id;
  if (row === undefined) return;
  update({ selection: { column: shown.episode.columns[cursor.column].name, row }, watching: false });
}

function moved({ key, ctrlKey, metaKey }) {
  const far = ctrlKey || metaKey ? Infinity : 1;
  const edge = (sign) => [far > 1 ? sign * Infinity : 0, sign * Infinity];
  return {
    ArrowUp: [-far, 0],
    ArrowDown: [far, 0],
    ArrowLeft: [0, -far],
    ArrowRight: [0, far],
    PageUp: [-rowsInSight(), 0],
    PageDown: [rowsInSight(), 0],
    Home: edge(-1),
    End: edge(1),
  }[key];
}

grid.addEventListener("keydown", (event) => {
  if (!shown || event.target !== grid || event.altKey) return;
  const by = moved(event);
  if (by) {
    const within = (number, least, most) => Math.max(least, Math.min(most, number));
    cursor = {
      row: within(cursor.row + by[0], HEADING, shown.total - 1),
      column: within(cursor.column + by[1], 0, shown.episode.columns.length - 1),
    };
    grid.scrollTop = topToShow(cursor.row);
    revealColumn(cursor.column);
    draw();
  } else if (event.key === "Enter" || event.key === " ") choose();
  else return;
  event.preventDefault();
});

grid.addEventListener("click", (event) => {
  const place = event.target.closest("[data-column]")?.dataset;
  if (!place) return;
  cursor = { row: Number(place.row), column: Number(place.column) };
  choose();
});

grid.addEventListener("scroll", draw, { passive: true });
new ResizeObserver(() => wanted && draw()).observe(grid);

follow(["episode", "view"], ({ episode, view }, before) => {
  const pages = new Pages(episode, view, draw);
  const last = episode.history.at(-1);
  if (episode.id !== before.episode?.id && !(episode.record && last)) {
    widths.clear();
    cursor = { row: HEADING, column: 0 };
    Object.assign(pages, { top: 0, column: 0 });
  } else if (view !== before.view) {
    pages.top = 0;
  } else if (last && !state.selection?.row) {
    // Go to where the change was made, unless a cell is being worked on.
    pages.column = columnAt(episode.examples[0]?.column ?? last.column, episode);
    const row = view === WHOLE_VIEW ? episode.first_change : null;
    if (row !== null && topToShow(row) !== grid.scrollTop) pages.top = Math.max(0, row - 2) * ROW_HEIGHT;
  }
  wanted = pages;
  draw();
});

follow(["selection"], ({ selection }) => {
  if (!shown) return;
  mark();
  // The inspector has yet to take its room.
  if (selection) requestAnimationFrame(() => revealSelection(selection));
});
