import { appBaseUrl, memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { link } from "../lib/routes.js";
import { session } from "../lib/session.js";
import { count, number, percent } from "../lib/words.js";
import { card, heading, meter } from "../parts/controls.js";
import { healthCard } from "../parts/health.js";
import { live } from "../parts/live.js";

const MOST_ACTIVE = 6;

export function overviewPage(_, leaving) {
  return h(
    "div.stack",
    heading("Overview", ["What is remembered of ", said(session.identity.user), ", and how the gateway is doing."]),
    live(counts, "div.tiles"),
    h("div.columns", h("div.stack", connection(), live(activity)), healthCard(leaving)),
  );
}

async function counts() {
  const [stats, graph, rules, requests] = await Promise.all([
    memory.get("/stats"),
    memory.get("/graph/stats"),
    memory.get("/rules", { limit: 1 }),
    memory.get("/requests", { limit: 1 }),
  ]);
  const tile = (page, label, value, detail) =>
    h("a.card.tile", { href: link(page) }, h("span", label), h("strong", number(value)), h("small", detail));
  return [
    tile("memories", "Memories", stats.total, count(stats.conversations, "conversation")),
    tile("graph", "Facts", graph.stated, `${number(graph.inferred)} inferred, ${number(graph.retired)} retired`),
    tile("entities", "Entities", graph.entities, count(graph.relations, "relation")),
    tile("rules", "Rules", rules.total, "that are active"),
    tile("requests", "Requests", requests.total, "recently, from apps"),
  ];
}

function connection() {
  return card("Connect an app", h("p.muted", connectionAdvice()), h("pre.block", `OPENAI_BASE_URL=${appBaseUrl()}`));
}

function connectionAdvice() {
  const { within, user } = session.identity;
  const advice = "Give any OpenAI-compatible app this base URL, and it shares this memory.";
  return within ? [advice, " It must also name the user ", said(user), "."] : advice;
}

async function activity() {
  const { data } = await memory.get("/entity-states", { limit: MOST_ACTIVE + 1 });
  const active = data.filter((entity) => entity.kind !== "user" && entity.activation > 0).slice(0, MOST_ACTIVE);
  const row = ({ id, name, activation }) => [
    h("a", { href: link("entities", { id }) }, said(name)),
    meter(activation, `activation ${percent(activation)}`),
    h("span.score", percent(activation)),
  ];
  const none = h("p.muted", "People, places and things show up here as they are mentioned.");
  return card("On their mind", active.length ? h("div.bars", active.map(row)) : none);
}
