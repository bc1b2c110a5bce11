import { memory, segment } from "../lib/api.js";
import { debounced, h, said } from "../lib/dom.js";
import { keep, keeping, kept, link } from "../lib/routes.js";
import { count, date, shortened } from "../lib/words.js";
import { backLink, button, empty, heading, meta, searchBox, toChat } from "../parts/controls.js";
import { changed, live, paged } from "../parts/live.js";
import { askToErase, memoryRow } from "../parts/memories.js";
import { projectFilter, projectsCard } from "../parts/projects.js";

const TURNS_A_PAGE = 50;
const TITLE = 120;
const AROUND_A_MATCH = 60;

/** `?id=ID` opens that conversation, and `&turn=ID` at that turn. */
export function conversationsPage(params, leaving) {
  if (params.has("id")) return conversation(params.get("id"), params.get("turn"));
  const rewind = () => list.rewind();
  const text = searchBox("Search the conversations", debounced(rewind));
  const [from, to] = ["From", "To"].map((label) =>
    keeping(h("input", { type: "date", "aria-label": label, min: "1970-01-02", max: "9998-12-31", onchange: rewind })),
  );
  const project = projectFilter("Any project", rewind, leaving);
  const list = paged({
    fetchPage(query) {
      const selection = { text: text.value.trim(), since: midnight(from, 0), before: midnight(to, 1) };
      return project.api().post("/browse/conversations", selection, { query });
    },
    row: (each) => row(each, text.value),
    whenEmpty: () =>
      [text, from, to, project].some((control) => control.value)
        ? empty("Nothing matches", "Try fewer words, or other dates.")
        : empty("No conversations yet", "Chat here or in a connected app, or import a history.", toChat()),
  });
  const dates = h("div.dates", h("label", "From", from), h("label", "To", to));
  return h(
    "div.stack",
    heading("Conversations", "From every app, the latest first."),
    h("div.toolbar", { role: "search" }, text, dates, project),
    h("div.beside", h("div.card", list), projectsCard(project)),
  );
}

/** Where a chosen day, or one so many `later`, begins in the browser's time zone. */
function midnight(input, later) {
  if (!input.value || !input.validity.valid) return undefined; // a year that is half typed
  const moment = new Date(`${input.value}T00:00`);
  moment.setDate(moment.getDate() + later);
  return moment.toISOString();
}

function titleOf({ opening }) {
  return said(shortened(opening.content.replace(/\s+/g, " "), TITLE));
}

function facts({ turns, started_at: start, last_at: last, opening }) {
  return meta(
    date(start) === date(last) ? date(last) : `${date(start)} to ${date(last)}`,
    count(turns, "turn"),
    opening.project_id && ["in ", said(opening.project_id)],
    opening.agent_id && ["agent ", said(opening.agent_id)],
  );
}

function row(each, words) {
  const match = words.trim() && each.match;
  const href = link("conversations", { id: each.id, ...(match && { turn: match.id }) });
  const summary = h("div.grow", h("p.title", titleOf(each)), match && passage(match.content, words), facts(each));
  return h("li", h("a.pick", { href }, summary));
}

/** The text around the first of the words that were searched for. */
function passage(content, words) {
  const [text, [word]] = [content.replace(/\s+/g, " "), words.trim().split(/\s+/)];
  const at = text.toLowerCase().indexOf(word.toLowerCase());
  if (at < 0) return h("p.muted", said(shortened(text, TITLE)));
  const [start, end] = [Math.max(0, at - AROUND_A_MATCH), at + word.length];
  const around = [
    start > 0 && "…",
    text.slice(start, at),
    h("mark", text.slice(at, end)),
    shortened(text.slice(end), TITLE),
  ];
  return h("p.muted", { dir: "auto" }, around);
}

function conversation(id, turnId) {
  const selection = { conversation_id: id };
  const erase = (found) =>
    askToErase({
      title: "Delete this conversation?",
      summary: h("strong", titleOf(found)),
      path: `/conversations/${segment(id)}`,
      selection,
      done() {
        location.replace(link("conversations"));
        changed("The conversation is deleted.");
      },
    });
  const head = live(async () => {
    const [found] = (await memory.post("/browse/conversations", selection)).data;
    if (!found) return heading("Conversation", "");
    const remove = button("Delete the conversation", () => erase(found), { icon: "delete", style: "risky" });
    return heading(titleOf(found), facts(found), remove);
  });
  const turns = paged({
    async start() {
      if (!turnId) return 0;
      const { total } = await memory.post("/browse", { ...selection, up_to: turnId }, { query: { limit: 1 } });
      return Math.max(0, total - 1 - ((total - 1) % TURNS_A_PAGE));
    },
    fetchPage: (query) => memory.post("/browse", { ...selection, oldest_first: true }, { query }),
    row(turn) {
      const element = memoryRow(turn, { isInConversation: true });
      if (turn.id === turnId) element.setAttribute("aria-current", true);
      return element;
    },
    whenEmpty: () => empty("Nothing is left of it", "This conversation has been deleted."),
    limit: TURNS_A_PAGE,
  });
  const page = h("div.stack.conversation", backLink("conversations"), head, h("div.card", turns));
  page.addEventListener("loaded", () => {
    if (kept("place") || kept("wasShown") || page.querySelector("[aria-busy=true]") || !page.isConnected) return;
    keep("wasShown", true);
    page.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
  });
  return page;
}
