// The panel for the chosen cell, column or table: what it holds, and the operations that fit it.
import { ask, report } from "./api.js";
import { ruleFor } from "./brief.js";
import { typeOf } from "./cells.js";
import { byId, fill, h } from "./dom.js";
import { drawFacet } from "./facet.js";
import { operationForm } from "./form.js";
import { icon } from "./icons.js";
import { follow, state, update, updateView } from "./store.js";
import { counted, value, whole, words } from "./text.js";

const panel = byId("inspector");
const [heading, cellPart, offerPart, formPart, facetPart] = [
  "header",
  "dl.cell-facts",
  "div.offers",
  "div",
  "section.facet",
].map((tag) => h(tag));
panel.append(heading, h("div.scroll", {}, cellPart, offerPart, formPart, facetPart));

let found = null;
let form = null;
let operation = null;
let tab = "common";
let asked = 0;

const selectedColumn = () => state.episode.columns.find(({ name }) => name === state.selection.column);

function close() {
  update({ selection: null });
  byId("grid").focus({ preventScroll: true });
}

function drawHeading() {
  const { episode, view, selection } = state;
  const column = selectedColumn();
  const sorter = (descending) => {
    const on = view.sort === column.name && view.descending === descending;
    const label = descending ? "Sort descending" : "Sort ascending";
    const onclick = () => updateView({ sort: on ? null : column.name, descending });
    return h(
      "button.quiet",
      { "aria-label": label, title: label, "aria-pressed": on, "data-key": label, onclick },
      icon(descending ? "down" : "up"),
    );
  };
  const facts = column
    ? [typeOf(column, episode), counted(column.gaps, "gap"), `${whole(column.distinct)} distinct`, column.range]
    : [counted(episode.rows, "row"), counted(episode.columns.length, "column")];
  const rule = column && ruleFor(episode, column.name);
  fill(
    heading,
    h(
      "h2",
      {},
      column ? value(column.name) : "The whole table",
      selection.row !== null && h("span.muted", {}, ` row ${selection.row}`),
    ),
    column && [sorter(false), sorter(true)],
    h("button.quiet", { "aria-label": "Close", "data-key": "close", onclick: close }, icon("close")),
    h("p.muted", {}, facts.filter(Boolean).join(" · ")),
    rule && h("p.asked", {}, h("b", {}, "Brief: "), rule),
  );
}

function drawCell({ cell }) {
  const fact = (term, ...detail) => [h("dt", {}, term), h("dd", {}, detail)];
  fill(
    cellPart,
    cell && [
      fact(cell.removed ? "Removed" : "Now", value(cell.text)),
      cell.old !== undefined && fact("Was", value(cell.old)),
      cell.verdict && [
        fact("Clean", value(cell.expected)),
        fact("Verdict", `${words(cell.verdict)}: ${cell.kind.replaceAll("_", " ")}`),
      ],
    ],
  );
}

function drawOffers() {
  const { offers } = found;
  const choose = (name) => {
    operation = name;
    drawOffers();
  };
  const chip = ({ operation: name }) =>
    h(
      "button.chip",
      { "aria-pressed": name === operation, "data-key": name, onclick: () => choose(name) },
      words(name),
    );
  const fitting = offers.filter((offer) => offer.fits);
  const others = offers.filter((offer) => !offer.fits);
  const option = ({ operation: name }) => h("option", { value: name, selected: name === operation }, words(name));
  const more = h(
    "select.chip",
    { "aria-label": "Other operations", "data-key": "more", onchange: () => choose(more.value) },
    h("option", { value: "" }, fitting.length ? "More…" : "All operations…"),
    others.map(option),
  );
  const idle = offers.length > 0 && !fitting.length && h("p.muted", {}, "No listed issue calls for an operation here.");
  fill(offerPart, idle, fitting.map(chip), others.length > 0 && more);
  const offer = offers.find((other) => other.operation === operation);
  form = offer && operationForm(offer, state.episode);
  fill(formPart, form?.node);
}

function drawValues() {
  const chooseTab = async (name) => {
    tab = name;
    if (await load()) drawValues();
  };
  fill(facetPart, found.facet && drawFacet(state.selection.column, found.facet, tab, chooseTab));
}

/** The first wanted operation that fits, and preferably one that needs no more typing. */
function likeliest(wanted) {
  const fitting = found.offers.filter((offer) => offer.fits);
  const matching = wanted.flatMap((name) => fitting.filter((offer) => offer.operation === name));
  return (matching.find((offer) => offer.ready) ?? matching[0] ?? fitting[0])?.operation;
}

async function load() {
  const mine = ++asked;
  const { column, row } = state.selection;
  try {
    const answer = await ask("inspect", { column, row, order: tab === "rare" ? "rare" : "common" });
    if (mine === asked) found = answer;
    return mine === asked;
  } catch (error) {
    report(error, "The column could not be read.");
    return false;
  }
}

follow(["selection", "episode"], async ({ selection, episode }, before) => {
  const open = selection && (selection.column === null || selectedColumn());
  panel.hidden = !open;
  if (!open) {
    asked++;
    found = form = null;
    for (const part of [cellPart, offerPart, formPart, facetPart]) fill(part);
    return;
  }
  const isNew = selection !== before.selection;
  // After an invalid action the form stays as it was typed, with the reason under it.
  if (!isNew && episode.history.at(-1)?.invalid) return;
  drawHeading();
  // Until the answer comes, the form is still that of the last selection.
  formPart.inert = offerPart.inert = facetPart.inert = isNew;
  const wasPickedByHand = !isNew && found?.offers.some((offer) => offer.operation === operation && !offer.fits);
  if (!(await load())) return;
  formPart.inert = offerPart.inert = facetPart.inert = false;
  if (!wasPickedByHand) operation = likeliest(isNew ? (selection.wanted ?? []) : [operation]);
  drawCell(found);
  drawOffers();
  drawValues();
  if (!isNew) return;
  panel.lastChild.scrollTop = 0;
  const typing =
    selection.row !== null && matchMedia("(pointer: fine)").matches && formPart.querySelector("input, textarea");
  (typing && typing.checkVisibility() ? typing : panel).focus({ preventScroll: true });
});

follow(["view"], ({ selection }) => {
  if (!selection || !found || panel.hidden) return;
  drawHeading();
  drawValues();
  form?.followFilter();
});

addEventListener(
  "keydown",
  (event) => event.key === "Escape" && state.selection && !event.target.closest("dialog") && close(),
);
