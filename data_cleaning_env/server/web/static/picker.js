// Choosing a task, its seed and its size.
import { openDialog } from "./dialog.js";
import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { start } from "./moves.js";
import { follow, state } from "./store.js";

const FAMILIES = {
  generated: ["Generated", "A new table for every seed, graded against its hidden clean copy."],
  classic: ["Classic", "Small tables with listed issues and a few operations."],
  public: ["Public benchmarks", "Published dirty tables, graded against their clean copies."],
};

function card(task, current) {
  return h(
    "label.task",
    {},
    h("input", { type: "radio", name: "task", value: task.id, checked: task === current }),
    h("b", {}, task.id),
    h("span", {}, task.description),
    h("small", {}, h(`span.level.${task.difficulty}`, {}, task.difficulty), `${task.max_steps} steps`),
  );
}

function family(tasks, [name, [title, note]], current) {
  const members = tasks.filter((task) => task.family === name);
  const absent = members.filter((task) => !task.available).map((task) => task.id);
  return h(
    "fieldset",
    {},
    h("legend", {}, h("b", {}, title), h("span.muted", {}, note)),
    h(
      "div.tasks",
      {},
      members.filter((task) => task.available).map((task) => card(task, current)),
    ),
    absent.length > 0 &&
      h(
        "p.absent",
        {},
        h("b", {}, "Not downloaded: "),
        `${absent.join(", ")}. Run `,
        h("code", {}, "data-cleaning fetch"),
        " on the server to add them.",
      ),
  );
}

function openPicker() {
  const { tasks } = state.catalog;
  const current =
    tasks.find((task) => task.id === state.episode?.task.id) ?? tasks.find((task) => task.family === "generated");
  const options = {
    seed: h("input", { type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, step: 1 }),
    rows: h("input", { type: "number", min: 20, max: 100_000, step: 1, placeholder: "usual" }),
    reward: h("select", {}, h("option", { value: "" }, "at end"), h("option", { value: "dense" }, "each step")),
  };
  const chosen = () => tasks.find((task) => task.id === form.elements.task.value);
  const offerOptions = () => {
    for (const [name, input] of Object.entries(options)) input.disabled = !chosen().options.includes(name);
    options.seed.placeholder = { classic: "42", generated: "random" }[chosen().family] ?? "";
  };
  const begin = (event) => {
    event.preventDefault();
    const given = Object.entries(options).filter(([, input]) => input.value && !input.disabled);
    const fields = Object.fromEntries(
      given.map(([name, input]) => [name, input.type === "number" ? input.valueAsNumber : input.value]),
    );
    dialog.close();
    start({ task: chosen().id, ...fields });
  };
  const option = (label, input) => h("label.field", {}, h("span.label", {}, label), input);
  const form = h(
    "form",
    {
      onsubmit: begin,
      onchange: offerOptions,
      ondblclick: (event) => event.target.closest(".task") && form.requestSubmit(),
    },
    h(
      "div.body",
      {},
      Object.entries(FAMILIES).map((entry) => family(tasks, entry, current)),
    ),
    h(
      "footer",
      {},
      option("Seed", options.seed),
      option("Rows", options.rows),
      option("Reward", options.reward),
      h("button.primary", { type: "submit" }, "Start"),
    ),
  );
  const dialog = openDialog("picker", "Choose a task", form);
  form.querySelector(":checked").focus();
  offerOptions();
}

byId("choose-task").addEventListener("click", () => state.catalog && openPicker());

follow(["episode"], ({ episode }) => {
  const { file, task, fields, result } = episode;
  const seed = result?.origin.seed ?? (Number.isSafeInteger(fields.seed) ? fields.seed : null);
  fill(
    byId("choose-task"),
    h("span.muted", {}, file ? "File" : "Task"),
    h("b", {}, file?.name ?? task.id),
    seed !== null && h("span.muted.roomy-only", {}, `seed ${seed}`),
    icon("chevron"),
  );
});
