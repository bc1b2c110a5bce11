import { memoriesById } from "../lib/api.js";
import { debounced, h, said } from "../lib/dom.js";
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
  let fetched;
  const known = () => (fetched ??= fetchKnown(project.api()).catch((error) => Promise.reject(forget() ?? error)));
  const forget = () => void (fetched = null);
  const redraw = () => Promise.all([forget(), always.reload(), others.rewind()]);
  const project = projectFilter("Outside any project", redraw, leaving);
  const search = searchBox(
    "Find a fact",
    debounced(() => others.rewind()),
  );
  const always = live(async () => alwaysSent(await known()), "div.stack");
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
    whenEmpty: () => h("p.muted", search.hidden ? "Nothing else is known." : "No other fact has these words."),
    limit: 15,
  });
  onChange(forget, leaving);
  return h(
    "div.stack.about",
    heading(
      "About me",
      "What the model is told about you. Correct or remove a line, and your next message goes without it.",
      project,
      button("Add a note", addNote, { icon: "plus" }),
    ),
    always,
    card("Also known", h("p.muted", "Given to the model when a message touches it."), search, others),
    dataCard(),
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

async function alwaysSent({ api, sent, facts, rules }) {
  const lines = [...sent.values()].filter(({ part }) => part === "profile");
  const turns = await latestTurns([...lines, ...rules]);
  const profileRow = ({ id, text }) => {
    const [fact, kept] = [facts.find((each) => each.id === id), turns.get(id)];
    if (fact) return factRow(fact, turns, api, text);
    const title = said(shortened(kept?.content ?? "", QUOTED));
    return kept && row(title, asSent(text), origin([id], turns), keptActions(kept));
  };
  const ruleRow = (rule) => {
    const title = [said(rule.text), rule.project_id && badge("this project"), !sent.has(rule.id) && badge("not sent", "warn")];
    return row(title, asSent(sent.get(rule.id)?.text), origin(rule.sources, turns), ruleActions(rule, api));
  };
  const noProfile = facts.length
    ? h("p.muted", "No fact goes with every message.")
    : empty("No facts yet", "Tell the chat about yourself, connect an app, or import a history below.", toChat());
  const noRules = h("p.muted", "None. Say “From now on, answer briefly” in any chat to make one.");
  const list = (rows, whenNone) => (rows.length ? [h("p.muted", "Sent with every message."), h("ul.rows", rows)] : whenNone);
  return [card("Profile", list(lines.map(profileRow), noProfile)), card("Rules", list(rules.map(ruleRow), noRules))];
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
