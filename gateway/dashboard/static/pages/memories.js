import { memory } from "../lib/api.js";
import { debounced, h } from "../lib/dom.js";
import { link } from "../lib/routes.js";
import { capitalised } from "../lib/words.js";
import { button, empty, searchBox, select, toChat } from "../parts/controls.js";
import { paged } from "../parts/live.js";
import { addNote, memoryRow } from "../parts/memories.js";
import { showSources } from "../parts/sources.js";
import { memoriesHead } from "../parts/tabs.js";

const ROLES = { "": "Anyone", user: "User", assistant: "Assistant", note: "Notes", summary: "Summaries" };
const STATES = {
  "": "Any state",
  active: "Active",
  pinned: "Pinned",
  suppressed: "Suppressed",
  faded: "Faded",
  merged: "Merged",
  superseded: "Superseded",
};

/** `?around=ID` keeps to the conversation of that memory. */
export function memoriesPage(params) {
  const rewind = () => list.rewind();
  const text = searchBox("Search the words", debounced(rewind));
  const role = select("Said by", ROLES, rewind);
  const state = select("State", STATES, rewind);
  const category = select("Category", { "": "Any category" }, rewind);
  const around = params.get("around");
  let conversationId;

  const filters = () => ({
    ...(text.value.trim() && { text: text.value }),
    ...(role.value && { role: role.value }),
    ...(category.value && { category: category.value }),
    ...(state.value === "pinned" ? { pinned: true } : state.value && { state: state.value }),
  });
  const list = paged({
    async fetchPage(query) {
      if (around) conversationId ??= (await memory.get(`/memories/${encodeURIComponent(around)}`)).conversation_id;
      return memory.post("/browse", { ...filters(), conversation_id: conversationId }, { query });
    },
    row: (record) => memoryRow(record, record.role === "summary" && citations(record)),
    whenEmpty: () =>
      Object.keys(filters()).length
        ? empty("Nothing matches", "Try fewer words or filters. To search by meaning, use Query.")
        : empty("No memories yet", "Say something in the chat, add a note, or import a history.", toChat()),
  });
  offerCategories(category);
  return h(
    "div.stack",
    memoriesHead("memories", "All that was said, newest first.", button("Add a note", addNote, { icon: "plus" })),
    h("div.toolbar", { role: "search" }, text, role, state, category),
    around && h("p.notice", "Showing one conversation.", h("a", { href: link("memories") }, "Show all")),
    h("div.card", list),
  );
}

function citations({ sources }) {
  return button("sources", () => showSources(sources), { style: "link" });
}

async function offerCategories(category) {
  const stats = await memory.get("/stats").catch(() => null); // the list itself reports a failure
  const names = Object.keys(stats?.by_category ?? {}).sort();
  category.offer(Object.fromEntries(names.map((name) => [name, capitalised(name)])));
}
