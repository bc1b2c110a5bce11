import { memory } from "../lib/api.js";
import { debounced, h } from "../lib/dom.js";
import { capitalised } from "../lib/words.js";
import { button, empty, memoriesHead, searchBox, select, toChat } from "../parts/controls.js";
import { paged } from "../parts/live.js";
import { addNote, memoryRow } from "../parts/memories.js";
import { projectFilter } from "../parts/projects.js";
import { sourcesLink } from "../parts/sources.js";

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

export function memoriesPage(_, leaving) {
  const rewind = () => list.rewind();
  const text = searchBox("Search the words", debounced(rewind));
  const role = select("Said by", ROLES, rewind);
  const state = select("State", STATES, rewind);
  const category = select("Category", { "": "Any category" }, rewind);
  const project = projectFilter("Any project", rewind, leaving);

  const filters = () => ({
    ...(text.value.trim() && { text: text.value }),
    ...(role.value && { role: role.value }),
    ...(category.value && { category: category.value }),
    ...(state.value === "pinned" ? { pinned: true } : state.value && { state: state.value }),
  });
  const list = paged({
    fetchPage: (query) => project.api().post("/browse", filters(), { query }),
    row: (record) => memoryRow(record, { extra: record.role === "summary" && sourcesLink("sources", record.sources) }),
    whenEmpty: () =>
      Object.keys(filters()).length || project.value
        ? empty("Nothing matches", "Try fewer words or filters. To search by meaning, use Query.")
        : empty("No memories yet", "Say something in the chat, add a note, or import a history.", toChat()),
  });
  offerCategories(category);
  return h(
    "div.stack",
    memoriesHead("memories", "All that was said, newest first.", button("Add a note", addNote, { icon: "plus" })),
    h("div.toolbar", { role: "search" }, text, role, state, category, project),
    h("div.card", list),
  );
}

async function offerCategories(category) {
  const stats = await memory.get("/stats").catch(() => null); // the list itself reports a failure
  const names = Object.keys(stats?.by_category ?? {}).sort();
  category.offer(Object.fromEntries(names.map((name) => [name, capitalised(name)])));
}
