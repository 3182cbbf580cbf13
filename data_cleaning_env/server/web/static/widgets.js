// One input for each kind of field. A widget is {node, read}; read gives undefined where nothing was entered.
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { words } from "./text.js";

const MARKS = { __proto__: null, ".": "point (1.5)", ",": "comma (1,5)" };

const edited = (node) => node.dispatchEvent(new Event("input", { bubbles: true }));

function text(spec, initial, { label, suggestions }) {
  const start = initial ?? "";
  // An input would drop line breaks, and a textarea rewrites them, so untouched text is given back as it came.
  const tag = /[\r\n]/.test(start) ? "textarea" : "input";
  const node = h(tag, {
    "aria-label": label,
    list: suggestions,
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "off",
  });
  node.value = start;
  const untouched = node.value;
  const read = () => (node.value === untouched ? start : node.value);
  return { node, read: () => (read() === "" && initial == null && !spec.required ? undefined : read()) };
}

function number({ min, max, step }, initial, { label }) {
  const node = h("input", { type: "number", "aria-label": label, min, max, step, value: initial });
  return { node, read: () => (node.value === "" ? undefined : node.valueAsNumber) };
}

function flag(_, initial, { label }) {
  const node = h("input", { type: "checkbox", "aria-label": label, checked: Boolean(initial) });
  return { node, read: () => node.checked };
}

function choice({ options, required, default: usual, none }, initial, { label }) {
  const values = required || usual != null ? options : [undefined, ...options];
  const node = h(
    "select",
    { "aria-label": label },
    values.map((option) => h("option", {}, MARKS[option] ?? option ?? none ?? "(none)")),
  );
  node.selectedIndex = Math.max(0, values.indexOf(initial));
  return { node, read: () => values[node.selectedIndex] };
}

/** Any number of entries, each made by `make`. */
function repeated(label, initials, make) {
  const entries = new Set();
  const lines = h("div.entries");
  const add = (initial) => {
    const entry = make(initial);
    const remove = () => {
      entries.delete(entry);
      line.remove();
      more.focus();
      edited(lines);
    };
    const line = h(
      "div.entry",
      {},
      entry.node,
      h("button.quiet", { type: "button", "aria-label": `Remove from ${label}`, onclick: remove }, icon("close")),
    );
    entries.add(entry);
    lines.append(line);
    return line;
  };
  const addOne = () => {
    add().querySelector("input, select").focus();
    edited(lines);
  };
  const more = h(
    "button.quiet.small",
    { type: "button", "aria-label": `Add to ${label}`, onclick: addOne },
    icon("plus"),
    "Add",
  );
  initials.forEach(add);
  return {
    node: h("div", {}, lines, more),
    read: () => [...entries].map((entry) => entry.read()).filter((item) => item !== undefined),
  };
}

const startingEntries = (spec, given) => (given.length || !spec.required ? given : [undefined]);

function list(spec, initial, context) {
  const item = { ...spec.item, required: spec.item.widget === "column" };
  const { node, read } = repeated(context.label, startingEntries(spec, initial ?? []), (entry) =>
    widget(item, entry, context),
  );
  return { node, read: () => (read().length || spec.required ? read() : undefined) };
}

function pairs(spec, initial, { label }) {
  const pair = (entry) => {
    const from = text({ required: true }, entry?.[0], { label: `${label} from` });
    const to = widget({ ...spec.item, required: true }, entry?.[1], { label: `${label} to` });
    const nested = spec.item.widget === "pairs";
    from.node.placeholder = nested ? "key" : spec.name === "values" ? "row" : "blank";
    to.node.placeholder = "blank";
    const arrow = !nested && h("span.muted", { "aria-hidden": true }, "→");
    const read = () => (from.read() || Object.keys(to.read()).length ? [from.read(), to.read()] : undefined);
    return { node: h(nested ? "div.nest" : "div.pair", {}, from.node, arrow, to.node), read };
  };
  const { node, read } = repeated(label, startingEntries(spec, Object.entries(initial ?? {})), pair);
  return { node, read: () => (read().length || spec.required ? Object.fromEntries(read()) : undefined) };
}

export const readAll = (named) =>
  Object.fromEntries(named.map(([name, input]) => [name, input.read()]).filter(([, got]) => got !== undefined));

function group({ fields }, initial, context) {
  const part = (field) =>
    widget({ ...field, none: "(this column)" }, initial?.[field.name], {
      ...context,
      label: `${context.label} ${field.name}`,
    });
  const parts = fields.map((field) => [field.name, part(field)]);
  return {
    node: h(
      "div.parts",
      {},
      parts.map(([, input]) => input.node),
    ),
    read: () => readAll(parts),
  };
}

const WIDGETS = {
  text,
  number,
  flag,
  choice,
  list,
  pairs,
  group,
  column: (spec, initial, context) => choice({ ...spec, options: context.columns }, initial, context),
  operand: (spec, initial, context) => text(spec, initial, { ...context, suggestions: "column-names" }),
};

export const widget = (spec, initial, context) =>
  WIDGETS[spec.widget](spec, initial ?? spec.default ?? undefined, { label: words(spec.name ?? ""), ...context });
