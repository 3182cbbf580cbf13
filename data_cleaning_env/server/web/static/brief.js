// The brief, the listed issues, and what there is to know about a user's file.
import { byId, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { follow, update } from "./store.js";
import { sentence, value, whole } from "./text.js";

function link(episode, name, wanted) {
  const column = episode.columns.some((other) => other.name === name) ? name : null;
  return {
    "data-key": `${name} ${wanted}`,
    onclick: () => update({ selection: { column, row: null, wanted }, watching: false }),
  };
}

const ruleStart = (name) => `- \`${name}\`: `;

/** What the brief says of one column. */
export function ruleFor({ brief }, name) {
  const line = brief.split("\n").find((other) => other.startsWith(ruleStart(name)));
  return line?.slice(ruleStart(name).length).replaceAll("`", "");
}

/** The brief puts names in backticks. A column's name becomes a link to it. */
function instructions(episode) {
  const quoted = (name) =>
    episode.columns.some((column) => column.name === name)
      ? h("button.link", link(episode, name), name)
      : h("code", {}, name);
  return episode.brief.split("\n").map((line) => {
    const parts = line.replace(/^- /, "").split(/`([^`]+)`/);
    return h(
      line.startsWith("- ") ? "p.rule" : "p",
      {},
      parts.map((part, at) => (at % 2 ? quoted(part) : part)),
    );
  });
}

function issues(episode) {
  const { pending, resolved } = episode;
  const open = (issue) => {
    const after = pending.filter((other) => issue.depends_on.includes(other.issue_id));
    const note = after.length > 0 && h("small", {}, `First: ${after.map((other) => other.description).join(" ")}`);
    return h(
      "li",
      {},
      h("button", link(episode, issue.column, issue.remedies), icon("circle"), h("span", {}, issue.description, note)),
    );
  };
  const settled = (issue) =>
    h("li.settled", {}, icon("check"), h("span.unread", {}, "Resolved: "), h("s", {}, issue.description));
  return (
    pending.length + resolved.length > 0 && [
      h("h3", {}, "Issues", h("span.count", {}, `${pending.length} open`)),
      h("ul.issues", {}, pending.map(open), resolved.map(settled)),
    ]
  );
}

export function doubts(episode) {
  const doubt = ({ column, reason, count, examples }) =>
    h(
      "li",
      {},
      column && [h("button.link", link(episode, column), column), ": "],
      `${column ? reason : sentence(reason)} (${whole(count)})`,
      h(
        "small",
        {},
        examples.map((text) => h("code", {}, value(text))),
      ),
    );
  return (
    episode.doubts.length > 0 && [
      h("h3", {}, "The agent left these alone"),
      h("ul.notes", {}, episode.doubts.map(doubt)),
    ]
  );
}

follow(["episode"], ({ episode }) => {
  const notes = episode.file?.notes ?? [];
  fill(
    byId("brief"),
    notes.length > 0 && [
      h("h3", {}, "How the file was read"),
      h(
        "ul.notes",
        {},
        notes.map((note) => h("li", {}, note)),
      ),
    ],
    issues(episode),
    h("h3", {}, "Instructions"),
    instructions(episode),
  );
});
