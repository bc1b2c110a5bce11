import { admin } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { capitalised, count, number } from "../lib/words.js";
import { card, heading, meter } from "../parts/controls.js";
import { live } from "../parts/live.js";

const MODES = { on: "Recall and learn", read: "Recall only", write: "Learn only", off: "Neither recall nor learn" };
const REASONS = { reply: "Replies", "too long": "Ends of very long messages" };

export function policyPage() {
  const purpose = [
    "What memory may keep for the tenant ",
    said(session.identity.tenant),
    ", as the configuration says.",
  ];
  return h("div.stack", heading("Policy", purpose), live(load, "div.columns"));
}

async function load() {
  const { policy, keys, cuts } = await admin.get("/policy");
  const general = inWords(policy);
  const ofKey = ([name, own]) => {
    const changes = Object.entries(inWords(own)).filter(([term, value]) => value !== general[term]);
    const none = h("p.muted", "It is the same as the tenant's.");
    return card(`For the key ${name}`, changes.length ? terms(changes) : none);
  };
  return [
    h("div.stack", card("In force", terms(Object.entries(general))), Object.entries(keys).map(ofKey)),
    card("What was cut", cutBars(cuts)),
  ];
}

function inWords(policy) {
  const listed = (names) => names.toSorted().join(", ") || "Nothing";
  const patterns = Object.entries(policy.patterns).map(([name, pattern]) => `${name}: ${pattern}`);
  const shares = { 0: "Nobody: blocks are only logged", 100: "All users" };
  return {
    "Never kept": capitalised(listed(policy.never_keep)),
    Masked: capitalised(listed(policy.mask)),
    "Masked by pattern": patterns.toSorted().join("\n") || "Nothing",
    "The model's replies": policy.replies ? "Kept" : "Not kept",
    "The user's rules": policy.rules ? "Given to the model" : "Withheld",
    "The user's profile": policy.profile ? "Given to the model" : "Withheld",
    "Chats by default": MODES[policy.mode],
    "A block's budget": policy.budget === null ? "As configured for memory" : count(policy.budget, "token"),
    "An app's headers": policy.caller_may_override ? "May override these two" : "May only ask for less",
    "Who is given memory": shares[policy.rollout] ?? `${policy.rollout}% of users`,
  };
}

function terms(entries) {
  const pair = ([term, value]) => [h("dt", term), h("dd", said(value))];
  return h("dl.pairs.terms", entries.map(pair));
}

function cutBars(cuts) {
  const all = Object.entries(cuts).sort(([, first], [, second]) => second - first);
  if (!all.length) return h("p.muted", "The policy has cut nothing.");
  const bar = ([reason, times]) => [
    said(Object.hasOwn(REASONS, reason) ? REASONS[reason] : capitalised(reason)),
    meter(times / all[0][1], count(times, "cut")),
    h("span.score", number(times)),
  ];
  return [
    h("div.bars", all.map(bar)),
    h("small.why", "How often each reason has applied. The words were never stored."),
  ];
}
