import { memoriesById, memory } from "../lib/api.js";
import { debounced, h, said } from "../lib/dom.js";
import { link } from "../lib/routes.js";
import { count, sentence, shortened, when } from "../lib/words.js";
import { badge, button, card, empty, heading, meta, searchBox, toChat } from "../parts/controls.js";
import { dataCard } from "../parts/data.js";
import { factActions, ruleActions, showFact } from "../parts/facts.js";
import { live, onChange, paged, pageOf } from "../parts/live.js";
import { addNote, conversationLink, keptActions } from "../parts/memories.js";
import { projectFilter } from "../parts/projects.js";
import { showSources } from "../parts/sources.js";

const GREETING = [{ role: "user", content: "Hello." }]; // it touches nothing, so it gets what every request gets
const QUOTED = 160;

export function aboutPage(_, leaving) {
  let fetched; // the three lists share it
  const forget = () => void (fetched = null);
  const known = () => {
    fetched ??= fetchKnown(project.api());
    fetched.catch(forget);
    return fetched;
  };
  const redraw = () => Promise.all([forget(), profile.reload(), rules.reload(), others.rewind()]);
  const project = projectFilter("Outside any project", redraw, leaving);
  const search = searchBox(
    "Find a fact",
    debounced(() => others.rewind()),
  );
  const profile = live(() => known().then(profileList));
  const rules = live(() => known().then(ruleList));
  const others = paged({
    async fetchPage(page) {
      const { api, otherFacts } = await known();
      const words = search.value.toLowerCase().split(/\s+/);
      const found = otherFacts.filter((fact) => words.every((word) => sentence(fact).toLowerCase().includes(word)));
      const { data, total } = pageOf(found, page);
      const turns = await latestTurns(data);
      search.hidden = !otherFacts.length;
      return { total, data: data.map((fact) => factRow(fact, turns, api)) };
    },
    row: (row) => row,
    whenEmpty: () => h("p.muted", search.hidden ? "No other facts are known. Your notes and messages are under Memories." : "No other fact has these words."),
    limit: 15,
  });
  onChange(forget, leaving);
  return h(
    "div.stack.about",
    heading(
      "About me",
      "What the model is told about you. A change holds from your next message.",
      project,
      button("Add a note", addNote, { icon: "plus" }),
    ),
    h(
      "div.columns",
      h(
        "div.stack",
        card("Profile", h("p.muted", "Sent with every message."), profile),
        card("Also known", h("p.muted", "Sent when a message touches it."), search, others),
      ),
      h("div.stack", card("Rules", h("p.muted", "How you have asked to be answered."), rules), dataCard()),
    ),
  );
}

async function fetchKnown(api) {
  const [{ lines }, facts, rules] = await Promise.all([
    api.post("/preview", { messages: GREETING }),
    api.all("/facts"),
    api.all("/rules"),
  ]);
  const sent = new Map(lines.filter(({ part }) => ["rule", "profile"].includes(part)).map((line) => [line.id, line]));
  const isOwn = (fact) => fact.subject_id === "user";
  const otherFacts = facts.filter(({ id }) => !sent.has(id)).sort((first, second) => isOwn(second) - isOwn(first));
  return { api, sent, facts, rules, otherFacts };
}

/** The turn that last stated each, by id. */
async function latestTurns(items) {
  const turns = await memoriesById([...new Set(items.flatMap(({ sources }) => sources.slice(-1)))]);
  return new Map(turns.map((turn) => [turn.id, turn]));
}

async function profileList({ api, sent, facts }) {
  const lines = [...sent.values()].filter(({ part }) => part === "profile");
  const turns = await latestTurns(lines);
  const lineRow = ({ id, text }) => {
    const [fact, kept] = [facts.find((each) => each.id === id), turns.get(id)];
    if (fact) return factRow(fact, turns, api, text);
    return kept && row(said(shortened(kept.content, QUOTED)), asSent(text), origin([id], turns), keptActions(kept));
  };
  if (lines.length) return h("ul.rows", lines.map(lineRow));
  if (facts.length) return h("p", "Nothing at present.");
  const advice =
    "Tell the chat about yourself, or import a history. For what an agent knows, choose it under your name.";
  return empty("No facts yet", advice, toChat(), h("a.back", { href: link("overview") }, "Connect an app"));
}

async function ruleList({ api, sent, rules }) {
  const [turns, { total }] = await Promise.all([
    latestTurns(rules),
    memory.get("/rules", { everywhere: true, limit: 1 }),
  ]);
  const others = total - rules.length;
  const elsewhere =
    others > 0 && h("a.back", { href: link("rules") }, `${count(others, "rule")} for other agents or projects`);
  const ruleRow = (rule) => {
    const labels = [rule.project_id && badge("this project"), !sent.has(rule.id) && badge("not sent", "warn")];
    const quote = asSent(sent.get(rule.id)?.text);
    return row([said(rule.text), labels], quote, origin(rule.sources, turns), ruleActions(rule, api));
  };
  if (total) return h("div.stack", h("ul.rows", rules.map(ruleRow)), elsewhere);
  return h("p", "None. Say “From now on, answer briefly” in any chat to make one.");
}

function row(title, quote, source, actions) {
  return h("li.known", h("div.grow", h("div.line.title", title), quote, source), h("div.actions", actions));
}

function asSent(line) {
  return line && h("p.sent", { title: "As the model gets it" }, said(line));
}

function factRow(fact, turns, api, line) {
  const turn = turns.get(fact.sources.at(-1));
  const title = [said(sentence(fact)), fact.inferred && badge("inferred", "inferred")];
  const grounds = fact.inferred
    ? `Because ${fact.path.join(", and ")}.`
    : turn?.state !== "suppressed" && turn && `“${shortened(turn.content, QUOTED)}”`;
  const quote = asSent(line) || (grounds && h("p.muted", said(grounds)));
  const source = origin(fact.sources, turns, () => showFact(fact, api));
  return row(title, quote, source, factActions(fact, api));
}

function origin(sources, turns, open = () => showSources(sources)) {
  const turn = turns.get(sources.at(-1));
  const how = turn?.source === "correction" ? "corrected " : turn?.role === "note" ? "noted " : "said ";
  const all = button(count(sources.length, "source"), open, { style: "link" });
  return meta(turn && [how, when(turn.created_at)], all, turn && conversationLink(turn));
}
