// A memory as a row, and all that can be done to one.
import { inProject, memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { markdown } from "../lib/markdown.js";
import { link } from "../lib/routes.js";
import { count, percent, shortened, when } from "../lib/words.js";
import { badge, button, field, meta } from "./controls.js";
import { ask, openDialog } from "./dialogs.js";
import { knowledgeFrom, otherMemories } from "./effects.js";
import { changed } from "./live.js";

const LONG = 600; // characters shown before "Show all"
const ROLES = { user: "User", assistant: "Assistant", note: "Note", summary: "Summary" };
const REASONS = {
  outdated: "it says something that no longer holds",
  policy: "the policy withholds it",
  "no room": "there is no room for it beside the rest of the profile",
};

/** Within its conversation, a turn need not say where it is from. */
export function memoryRow(record, { extra, isInConversation = false } = {}) {
  const origin = !isInConversation && [
    record.category !== "general" && record.category,
    record.agent_id && `agent ${record.agent_id}`,
    record.project_id && `in ${record.project_id}`,
    `importance ${percent(record.importance)}`,
    record.uses > 0 && `used ${count(record.uses, "time")}`,
    conversationLink(record),
  ];
  const text = h("div.content", folded(record.content, record.role === "assistant" ? markdown : said));
  return h(
    `li.memory.${record.state}`,
    h("div.grow", h("div.line", labels(record)), text, meta(when(record.created_at), ...(origin || []), extra)),
    h("div.actions.tools", actions(record)),
  );
}

export function conversationLink({ id: turn, conversation_id: id }) {
  return id && h("a", { href: link("conversations", { id, turn }) }, "conversation");
}

function labels({ role, speaker, pinned: isPinned, state }) {
  return [
    badge(speaker ?? ROLES[role], role),
    isPinned && badge("pinned", "good"),
    state !== "active" && badge(state, "warn"),
  ];
}

export function folded(text, render = said) {
  const start = shortened(text, LONG);
  const shown = render(start);
  const unfold = button("Show all", () => (shown.replaceWith(render(text)), unfold.remove()), { style: "link" });
  return [shown, start !== text && [" ", unfold]];
}

function actions(record) {
  const tool = (label, icon, action) => button(label, action, { icon, style: "bare" });
  const post = (verb, message) => async () => {
    await report(message, await memory.post(`/memories/${record.id}/${verb}`));
  };
  const pin = async () => changed(await pinned(await memory.post(`/memories/${record.id}/pin`)));
  return [
    record.pinned ? tool("Unpin", "pin", post("unpin", "Unpinned.")) : tool("Pin", "pin", pin),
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
      field("Text", content, "New text replaces the old for good."),
      field("Tags", tags),
      field("Importance", importance),
    ],
    dependsOn: content,
    async foresee() {
      if (content.value === oldContent || !content.value.trim()) return null;
      const change = memory.patch(`/memories/${record.id}?dry_run=true`, { content: content.value });
      return effectsOf(record, change, "depend on its words");
    },
    async action() {
      await requireUnchanged(record);
      await memory.patch(`/memories/${record.id}`, {
        ...(content.value !== oldContent && { content: content.value }),
        ...(tags.value !== oldTags && {
          tags: tags.value
            .split(",")
            .map((tag) => tag.trim())
            .filter(Boolean),
        }),
        ...(importance.value !== oldImportance && { importance: Number(importance.value) }),
      });
      changed("Saved.");
    },
  });
}

async function requireUnchanged({ id, content }) {
  if ((await memory.get(`/memories/${id}`)).content === content) return;
  await changed();
  throw new Error("This memory has changed since it was shown, so nothing was done.");
}

async function effectsOf(record, dryRun, fate) {
  const [{ also }, knowledge] = await Promise.all([dryRun, knowledgeFrom([record], fate)]);
  return [knowledge, otherMemories(also)];
}

async function report(message, { also }) {
  await changed(message);
  if (also) openDialog("Suppressed", h("div.effects", otherMemories(also, "This also touched")));
}

function remove(record) {
  ask({
    title: "Delete this memory?",
    verb: "Delete for good",
    isDangerous: true,
    content: [h("blockquote", said(shortened(record.content, 300))), h("p", "This cannot be undone; suppressing can.")],
    foresee: () => effectsOf(record, memory.delete(`/memories/${record.id}?dry_run=true`)),
    async action() {
      await requireUnchanged(record);
      const { deleted } = await memory.delete(`/memories/${record.id}`);
      changed(`Deleted ${count(deleted, "memory", "memories")}.`);
    },
  });
}

/** For a conversation or a project, whose memories `selection` finds through `api`. */
export function askToErase({ title, summary, path, selection, api = memory, done }) {
  ask({
    title,
    verb: "Delete for good",
    isDangerous: true,
    content: h("p", summary),
    async foresee() {
      const [{ also }, own] = await Promise.all([
        api.delete(`${path}?dry_run=true`),
        api.all("/browse", {}, selection),
      ]);
      return [
        h("p", `${count(own.length, "memory", "memories")} will be deleted. This cannot be undone.`),
        await knowledgeFrom(own),
        otherMemories(also),
      ];
    },
    async action() {
      await api.delete(path);
      done();
    },
  });
}

/** For a memory that goes with every message, since it is pinned or was asked to be remembered. */
export function keptActions(record) {
  const path = `/memories/${record.id}`;
  const hides = (verb, body) =>
    effectsOf(record, memory.post(`${path}/${verb}`, body, { query: { dry_run: true } }), "depend on its words");
  const correct = () => {
    const content = h("textarea", { value: record.content, rows: 4, required: true, dir: "auto" });
    ask({
      title: "Correct this memory",
      verb: "Save",
      content: field("The right text", content),
      dependsOn: content,
      foresee: async () => content.value.trim() && hides("correct", { content: content.value }),
      async action() {
        await requireUnchanged(record);
        const { id } = await memory.post(`${path}/correct`, { content: content.value });
        await memory.post(`/memories/${id}/pin`);
        changed("Corrected.");
      },
    });
  };
  const suppress = () =>
    ask({
      title: "Remove this memory?",
      verb: "Remove",
      isDangerous: true,
      content: h("blockquote", said(shortened(record.content, 300))),
      foresee: () => hides("suppress"),
      async action() {
        await memory.post(`${path}/suppress`);
        changed("Removed. You can restore it under Memories.");
      },
    });
  return [button("Correct", correct, { icon: "edit" }), button("Remove", suppress, { icon: "delete" })];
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

/** What a pin has come to, which is not always a place in every block. */
async function pinned({ id, state, agent_id: agent, project_id: project }) {
  const entry = (await inProject(project).all("/priority")).find((each) => each.id === id);
  if (entry?.left_out) return `Pinned, but it stays out of the profile: ${REASONS[entry.left_out]}.`;
  if (entry) return `Pinned. It is now in every block${project ? " in its project" : ""}.`;
  if (["suppressed", "superseded"].includes(state)) return `Pinned, but it is ${state}, and is not recalled.`;
  return `Pinned. It counts only for ${agent ? `the agent ${agent}` : "apps that name no agent"}.`;
}
