// What else a change touches, in words, to be read before it is made.
import { asSeenBy } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { sentence, shortened } from "../lib/words.js";
import { growing } from "./live.js";

const AT_FIRST = 5;
const KINDS = { user: "A message", assistant: "A reply", note: "A note", summary: "A summary" };

function part(title, items, words) {
  const row = (item) => h("li", h("span", words(item)));
  return items.length > 0 && h("section", { "aria-label": title }, h("h3", title), growing(items, row, AT_FIRST));
}

/** `also` is a dry run's list of the other memories that are touched. */
export function otherMemories(also = [], title = "It also touches") {
  return part(title, also, ({ role, change, sentences }) => [
    h("span.muted", `${KINDS[role]} is ${change}${sentences.length ? ": " : "."}`),
    said(shortened(sentences.join(" "), 300)),
  ]);
}

/** The facts and rules that rest on these memories alone, and the facts that these had replaced. */
export async function knowledgeFrom(memories, fate = "go with it") {
  if (!memories.length) return null;
  const [api, going] = [asSeenBy(memories[0]), new Set(memories.map(({ id }) => id))];
  const isGoing = (id) => going.has(id);
  const [facts, former, rules] = await Promise.all(["/facts", "/facts/history", "/rules"].map((path) => api.all(path)));
  const lost = new Set(facts.filter((fact) => fact.sources.every(isGoing)).map((fact) => fact.id));
  const falls = (fact) => lost.has(fact.id) || fact.premises.some((premise) => lost.has(premise));
  const returns = (fact) => fact.state === "retired" && isGoing(fact.retired_by) && !fact.sources.every(isGoing);
  const words = (fact) => said(sentence(fact));
  return [
    part(`Facts that ${fate}`, facts.filter(falls), words),
    part(
      `Rules that ${fate}`,
      rules.filter((rule) => rule.sources.every(isGoing)),
      (rule) => said(rule.text),
    ),
    part("Earlier facts that may hold again", former.filter(returns), words),
  ];
}
