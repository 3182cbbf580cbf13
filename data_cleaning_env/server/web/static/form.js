// The form for one operation, with a preview of what it would do.
import { ask } from "./api.js";
import { debounced, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { step } from "./moves.js";
import { state } from "./store.js";
import { change, counted, words } from "./text.js";
import { readAll, widget } from "./widgets.js";

function labelled(field, input) {
  const name = h("span.label", {}, words(field.name));
  const help = field.name !== "column" || !field.required ? h("small", {}, field.help.replaceAll("`", "")) : null;
  if (field.widget === "flag") return h("label.field.inline", {}, input.node, name, help);
  return h(["list", "pairs"].includes(field.widget) ? "div.field" : "label.field", {}, name, input.node, help);
}

const fault = (title, text) => h("p.fault", {}, icon("alert"), h("span", {}, h("b", {}, title), " ", text));

// A double click should not spend two steps.
const ignoreRepeat = (event) => event.detail > 1 && event.preventDefault();

function forecast({ cells, rows, idle }) {
  const effects = [cells && `change ${counted(cells, "cell")}`, rows && `remove ${counted(rows, "row")}`].filter(
    Boolean,
  );
  return `This would ${effects.join(" and ") || (idle ? "change nothing" : "add or retype a column")}.`;
}

export function operationForm({ operation, params, ready }, { columns, previews }) {
  const { description, fields, kind } = state.catalog.forms[operation];
  const names = columns.map((column) => column.name);
  const inputs = new Map(fields.map((field) => [field, widget(field, params[field.name], { columns: names })]));
  const drawn = (wanted) => fields.filter(wanted).map((field) => labelled(field, inputs.get(field)));
  // What the selection already says is folded away.
  const isScope = (field) =>
    field.narrows || (field.name === "column" && params.column != null) || (field.name === "values" && params.rows);
  const takesFilter = !params.rows && fields.some((field) => field.name === "where");
  const useFilter = h("input", { type: "checkbox", checked: true });
  const filterNote = h("label.field.inline", {}, useFilter, h("span.label", {}, "Only rows with the chosen values"));
  const outlook = h("div.outlook", { role: "status" });
  let asked = 0;

  function action() {
    const { column, ...rest } = readAll([...inputs].map(([field, input]) => [field.name, input]));
    for (const field of fields) if (rest[field.name] === field.default) delete rest[field.name];
    if (!filterNote.hidden && useFilter.checked) rest.where = [...(rest.where ?? []), ...state.view.where];
    return { action_type: operation, column, params: rest };
  }

  async function preview() {
    if (!previews || kind !== "repair" || !node.isConnected) return;
    const mine = ++asked;
    // A preview is a courtesy. If it fails, Apply will say why.
    const { error, examples, ...effect } = await ask("try_out", action()).catch(() => ({}));
    if (mine !== asked) return;
    const line = (example) => h("li", {}, h("span.muted", {}, `row ${example.row}`), change(example));
    fill(
      outlook,
      error
        ? fault("Not valid yet.", error)
        : examples && [h("b", {}, forecast(effect)), h("ul", {}, examples.map(line))],
    );
  }

  async function apply(event) {
    event.preventDefault();
    if (state.busy) return;
    const episode = await step(action());
    asked++;
    if (episode?.history.at(-1).invalid) fill(outlook, fault("Invalid, and the step is spent.", episode.report));
  }

  const soon = debounced(preview, 180);
  const node = h(
    "form.operation",
    { onsubmit: apply, oninput: soon, "aria-label": words(operation) },
    h("p.muted", {}, description.replaceAll("`", "")),
    drawn((field) => !isScope(field)),
    filterNote,
    fields.some(isScope) &&
      h("details", { open: operation === "delete_rows" }, h("summary", {}, "Where it applies"), drawn(isScope)),
    h(
      "datalist",
      { id: "column-names" },
      names.map((name) => h("option", { value: name })),
    ),
    h(
      "div.commit",
      {},
      outlook,
      h(
        "button.primary",
        { type: "submit", "data-key": "apply", onclick: ignoreRepeat },
        "Apply",
        h("span.cost", {}, "1 step"),
      ),
    ),
  );

  function followFilter() {
    filterNote.hidden = !(takesFilter && state.view.where.length);
    // An empty form shows no fault before anything has been typed.
    if (ready || asked) queueMicrotask(preview);
  }

  followFilter();
  return { node, followFilter };
}
