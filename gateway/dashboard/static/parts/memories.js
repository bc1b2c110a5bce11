// A memory as a row, and all that can be done to one.
import { memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { link } from "../lib/routes.js";
import { count, percent, shortened, when } from "../lib/words.js";
import { badge, button, field, meta } from "./controls.js";
import { ask, openDialog } from "./dialogs.js";
import { changed } from "./live.js";

const LONG = 600; // characters shown before "Show all"
const ROLES = { user: "User", assistant: "Assistant", note: "Note", summary: "Summary" };

export function memoryRow(record, ...extras) {
  const origin = meta(
    when(record.created_at),
    record.category !== "general" && record.category,
    record.agent_id && `agent ${record.agent_id}`,
    record.project_id && `in ${record.project_id}`,
    `importance ${percent(record.importance)}`,
    record.uses > 0 && `used ${count(record.uses, "time")}`,
    record.conversation_id && h("a", { href: link("memories", { around: record.id }) }, "conversation"),
    ...extras,
  );
  return h(
    `li.memory.${record.state}`,
    h("div.grow", h("div.line", labels(record)), h("p.content", folded(record.content)), origin),
    h("div.actions.tools", actions(record)),
  );
}

function labels({ role, speaker, pinned, state }) {
  return [
    badge(speaker ?? ROLES[role], role),
    pinned && badge("pinned", "good"),
    state !== "active" && badge(state, "warn"),
  ];
}

export function folded(text) {
  const shown = said(shortened(text, LONG));
  const unfold = button("Show all", () => (shown.replaceChildren(text), unfold.remove()), { style: "link" });
  return [shown, shown.textContent !== text && [" ", unfold]];
}

function actions(record) {
  const tool = (label, icon, action) => button(label, action, { icon, style: "bare" });
  const post = (verb, message) => async () => {
    await report(message, await memory.post(`/memories/${record.id}/${verb}`));
  };
  return [
    record.pinned
      ? tool("Unpin", "pin", post("unpin", "Unpinned."))
      : tool("Pin", "pin", post("pin", "Pinned. It is now in every block.")),
    tool("Edit", "edit", () => edit(record)),
    record.state === "active"
      ? tool("Suppress", "hide", post("suppress", "Suppressed. It stays out of recall until you restore it."))
      : tool("Restore", "restore", post("restore", "Restored.")),
    tool("Delete", "delete", () => remove(record)),
  ];
}

function edit(record) {
  const content = h("textarea", { value: record.content, rows: 5, required: true, dir: "auto" });
  const tags = h("input", { value: record.tags.join(", ") });
  const importance = h("input", { type: "range", min: 0, max: 1, step: 0.01, value: record.importance });
  const [oldContent, oldTags, oldImportance] = [content.value, tags.value, importance.value];
  ask({
    title: "Edit this memory",
    verb: "Save",
    content: [
      field("Text", content, "New text replaces the old for good, and so go the sentences that restated it."),
      field("Tags", tags),
      field("Importance", importance),
    ],
    async action() {
      const edited = await memory.patch(`/memories/${record.id}`, {
        ...(content.value !== oldContent && { content: content.value }),
        ...(tags.value !== oldTags && {
          tags: tags.value
            .split(",")
            .map((tag) => tag.trim())
            .filter(Boolean),
        }),
        ...(importance.value !== oldImportance && { importance: Number(importance.value) }),
      });
      report("Saved.", edited);
    },
  });
}

/** What a call does to memories other than its own. */
function sideEffects(also) {
  const row = ({ role, change, sentences }) =>
    h("li", `${ROLES[role]}, ${change}: `, said(shortened(sentences.join(" "), 300)));
  return h("ul", also.map(row));
}

async function report(message, { also }) {
  await changed(message);
  if (also) openDialog("This also touched", sideEffects(also));
}

async function remove(record) {
  const others = h("div");
  ask({
    title: "Delete this memory?",
    verb: "Delete for good",
    isDangerous: true,
    content: [
      h("blockquote", said(shortened(record.content, 300))),
      h("p", "Its facts go too. This cannot be undone; suppressing can."),
      others,
    ],
    async action() {
      const { deleted } = await memory.delete(`/memories/${record.id}`);
      changed(`Deleted ${count(deleted, "memory", "memories")}.`);
    },
  });
  const { also } = await memory.delete(`/memories/${record.id}?dry_run=true`);
  if (also) others.append(h("p", "It also takes:"), sideEffects(also));
}

export function addNote() {
  const content = h("textarea", { rows: 4, required: true, dir: "auto" });
  ask({
    title: "Add a note",
    verb: "Remember",
    content: field("Text", content, "It can be recalled at once."),
    async action() {
      await memory.post("/memories", { content: content.value });
      changed("Remembered.");
    },
  });
}
