// What a request was given and why, what a turn taught, and the signals that fired.
import { memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { count, percent, sentence, shortened, spaced } from "../lib/words.js";
import { badge, button, toast } from "./controls.js";
import { showFact } from "./facts.js";
import { showSources } from "./sources.js";

export const SIGNALS = {
  dopamine: "gives priority",
  gaba: "retires and suppresses",
  serotonin: "makes rules",
  acetylcholine: "gathers topics",
  norepinephrine: "widens recall",
};
const LIKELY = 0.5; // the probability from which an intent is shown
const AT_FIRST = 3;
const PARTS = { rule: "Rules", profile: "Profile", fact: "Facts", document: "Shared", turn: "Turns" };

export function signalBadge(signal) {
  return h(`span.badge.signal.${signal}`, { title: SIGNALS[signal] }, signal === "gaba" ? "GABA" : signal);
}

/** Each line of a block under its part, with its why, and then the block itself. */
export function recalled(recall, blockLabel = labelOf(recall)) {
  const { block, lines, omitted, failure } = recall;
  const none = failure ? "There is no block." : "Memory had nothing to add, so there is no block.";
  if (!lines.length && !block && !omitted) return h("p.muted", none);
  // A sentence that tells several facts is quoted once.
  const isFirst = (line) => line.score !== null || line === lines.find(({ text }) => text === line.text);
  const parts = Object.entries(PARTS).map(([part, title]) => {
    const own = lines.filter((line) => line.part === part && isFirst(line));
    if (!own.length) return null;
    // The lines of a briefing share one why, so it is said once.
    const isRanked = own[0].score !== null;
    const body = isRanked
      ? firstFew(own.map(turnLine))
      : [h("div.chips", firstFew(own.map(briefLine))), why(own[0].why)];
    return h("div.part", h("h4", title), h("div.stack.close", body));
  });
  return [
    parts,
    omitted > 0 && why(`Not shown: ${count(omitted, "line")} whose words have since been changed, deleted or hidden`),
    block && h("details", h("summary", blockLabel), h("pre.block", block)),
  ];
}

function labelOf({ is_shadow: isShadow, is_verbatim: isVerbatim }) {
  if (isShadow) return "The block, which was not sent";
  return isVerbatim ? "The block that was sent" : "The block, worded anew from the log";
}

/** A long block would otherwise push the conversation out of sight. */
function firstFew(lines) {
  if (lines.length <= AT_FIRST + 1) return lines;
  const rest = lines.slice(AT_FIRST);
  const unfold = () => {
    more.replaceWith(...rest);
    rest[0].focus();
  };
  const more = button(`${rest.length} more`, unfold, { style: "link" });
  return [lines.slice(0, AT_FIRST), more];
}

const why = (text) => h("small.why", `${text}.`);

function briefLine({ text, sources }) {
  return button(said(text), () => showSources(sources), { style: "chip" });
}

function turnLine({ text, score, why: reason, sources }) {
  const words = h("span.grow", said(shortened(text, 400)), why(reason));
  const strength = h("span.score", { title: "Score" }, score.toFixed(2));
  if (!sources.length) return h("div.pick", words, strength); // a document is not among the user's memories
  return h("button.pick", { type: "button", onclick: () => showSources(sources) }, words, strength);
}

/** `isStored` is false for a preview, whose facts have no source to lead to. */
export function learned(lesson, isStored) {
  const fact = (each, sign, tone) => {
    const words = h(`span.fact.${tone}`, said(sentence(each)));
    const content = isStored ? button(words, () => showFact(each), { style: "link" }) : words;
    return h("li", badge(sign, tone), content);
  };
  const wish = ({ text, standing, withdraws }) =>
    h("li", badge(standing ? "rule" : withdraws ? "ends a rule" : "wish"), said(text));
  const items = [
    ...lesson.facts.map((each) => fact(each, "fact", "stated")),
    ...lesson.retired.map((each) => fact(each, "retires", "retired")),
    ...lesson.wishes.map(wish),
    lesson.keeps && h("li", badge("keeps"), said(lesson.keeps)),
    lesson.forgets && h("li", badge("forgets", "warn"), "what this asks to have forgotten"),
  ].filter(Boolean);
  const intents = Object.entries(lesson.intents)
    .filter(([, probability]) => probability >= LIKELY)
    .map(([intent, probability]) => `${spaced(intent)} ${percent(probability)}`);
  return [
    items.length ? h("ul.learned", items) : h("p.muted", "The words alone: no fact or rule is in them."),
    intents.length > 0 && h("small.why", `Read as: ${intents.join(", ")}.`),
  ];
}

/** `alert` is what set off norepinephrine, which belongs to a request and not to a turn. */
export function fired(firings, alert) {
  const alerts = alert ? [{ signal: "norepinephrine", trigger: alert, effect: "widened recall" }] : [];
  const row = ({ signal, trigger, effect }) => h("li", signalBadge(signal), h("span", `${trigger}: ${effect}`));
  const all = [...alerts, ...firings];
  return all.length ? h("ul.learned", all.map(row)) : h("p.muted", "None.");
}

/**
 * Thumbs for the recalled turns that `about` names. `verdict` holds the vote, so that it outlasts a redraw.
 * The gateway keeps one vote for each request. A preview is no request, so its vote is final.
 */
export function thumbs(about, verdict) {
  const vote = (label, icon, helped) => {
    const cast = async () => {
      if (verdict.helped === helped) return;
      if (!about.recall_id && verdict.helped !== undefined) throw new Error("A vote on a preview cannot be changed.");
      const { applied } = await memory.post("/feedback", { ...about, helped });
      verdict.helped = helped;
      for (const each of votes) each.setAttribute("aria-pressed", each === element);
      const effect = `${count(applied, "recalled turn")} will rank ${helped ? "higher" : "lower"} for like questions.`;
      toast(applied ? effect : "Noted. The model saw no recalled turn, so no ranking changes.");
    };
    const element = button(label, cast, { icon, style: "bare", "aria-pressed": verdict.helped === helped });
    return element;
  };
  const votes = [vote("This helped", "up", true), vote("This did not help", "down", false)];
  return h("div.actions.tools", votes);
}
