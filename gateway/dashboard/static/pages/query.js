import { memory } from "../lib/api.js";
import { fill, h, said } from "../lib/dom.js";
import { keep, kept } from "../lib/routes.js";
import { spaced, when } from "../lib/words.js";
import { badge, button, card, empty, form, heading, meta, meter, submit } from "../parts/controls.js";
import { factRow } from "../parts/facts.js";
import { growing, live } from "../parts/live.js";
import { folded } from "../parts/memories.js";
import { sourcesLink } from "../parts/sources.js";

const EXAMPLES = ["Where do I live?", "When did I move?", "Who is my mother-in-law?", "What am I allergic to?"];
const VISIBLE = 0.005; // smaller parts of a score are summed as one
const PARTS = {
  meaning: "Close in meaning",
  keywords: "Shares rare words",
  coverage: "Covers the question",
  like_the_best: "Like the best matches",
  revision: "May update a match",
  repetition: "Said before",
  thread: "Turns around it match",
  conversation: "Its conversation matches",
  same_conversation: "From this conversation",
  speaker: "Said by the person named",
  time: "From the time asked about",
  tells_when: "Says when",
  lead: "Opens a message",
  particulars: "Has names or numbers",
  preference: "States a preference",
  layout: "A list, table or code",
  overview: "Part of an overview",
  second_hand: "Not the user's own words",
  importance: "Important",
  recency: "Recent",
  use: "Often recalled",
  usefulness: "Past feedback",
  link: "Helped beside a match",
  trust: "Its agent's record",
  graph: "States a related fact",
  outdated: "No longer holds",
  cluster: "On the same topic",
  activation: "On the user's mind",
  stored_activation: "Likely to be needed",
  praise: "Was praised",
  rerank: "The reranker's verdict",
  floor: "Starting score",
  rest: "Smaller parts",
};

export function queryPage() {
  const label = "A question or a few words";
  const input = h("input.grow", { required: true, maxLength: 4000, placeholder: label, "aria-label": label });
  const results = h("div.stack");
  const run = (question) => {
    input.value = question;
    keep("question", question);
    fill(
      results,
      card(
        "The graph's answer",
        live(() => answer(question)),
      ),
      card(
        "Memories found",
        live(() => hits(question)),
      ),
    );
  };
  const examples = h(
    "div.chips",
    EXAMPLES.map((question) => button(question, () => run(question), { style: "chip" })),
  );
  if (kept("question")) run(kept("question"));
  else fill(results, empty("Ask the memory something", "It goes to the graph and to recall alike.", examples));
  return h(
    "div.stack",
    heading("Query", "Try a question, and see what each score is made of. It does not count as using a memory."),
    form("form.toolbar", () => run(input.value), input, submit("Ask")),
    results,
  );
}

async function answer(question) {
  const { answer: value, alternatives, facts, by } = await memory.post("/graph/query", { question });
  if (value === null) return h("p.muted", "Not known. The facts do not settle this, but the memories below may.");
  const words = typeof value === "boolean" ? (value ? "Yes" : "No") : [value].flat().join(", ");
  return [
    h("p.answer", said(words)),
    by === "chronology" && words.startsWith("by ") && h("p.muted", "The user's words give no more exact date."),
    alternatives.length > 0 && h("p.muted", "Or perhaps: ", said(alternatives.join(", "))),
    growing(facts, factRow),
  ];
}

async function hits(query) {
  if ((await memory.get("/pause")).pause === "all") return h("p.muted", "Nothing is recalled while memory is paused.");
  const { data } = await memory.post("/search", { query, limit: 20 }, { headers: { "X-Memory": "read" } });
  return data.length ? h("ol.rows", data.map(hitRow)) : h("p.muted", "No memory bears on this. Try other words.");
}

function hitRow({ id, role, speaker, passage, score, parts, why, created_at: createdAt }) {
  const source = sourcesLink("source", [id]);
  return h(
    "li.hit",
    h(
      "div.grow",
      h("div.line", h("strong.total", { title: "Score" }, score.toFixed(2)), badge(speaker ?? role, role)),
      h("p.content", folded(passage)),
      h("small.why", `${why}.`),
      meta(when(createdAt), source),
    ),
    h("div.bars", { role: "group", "aria-label": "Parts of the score" }, partBars(parts)),
  );
}

function partBars(parts) {
  const all = Object.entries(parts).sort(([, first], [, second]) => second - first);
  const rest = all.reduce((sum, [, value]) => sum + (Math.abs(value) < VISIBLE ? value : 0), 0);
  const shown = [...all, ["rest", rest]].filter(([, value]) => Math.abs(value) >= VISIBLE);
  const widest = Math.max(0.3, ...shown.map(([, value]) => Math.abs(value)));
  return shown.map(([name, value]) => [
    h("span", PARTS[name] ?? spaced(name)),
    meter(Math.abs(value) / widest, PARTS[name] ?? spaced(name), value < 0 ? "bad" : "plain"),
    h("span.score", `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`),
  ]);
}
