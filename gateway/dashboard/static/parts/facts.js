// A fact as a row, the drawer that tells where it came from, and putting a fact or a rule right.
import { memory, nullIfGone } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { date, percent, sentence, standingOf } from "../lib/words.js";
import { badge, button, field, meta } from "./controls.js";
import { ask, openDialog } from "./dialogs.js";
import { otherMemories } from "./effects.js";
import { changed, live } from "./live.js";
import { turnList } from "./sources.js";

const LONGEST_VALUE = 300;

export async function listSuggestions() {
  const found = await memory.all("/graph/suggestions");
  return found.map((suggestion) => ({ ...suggestion, suggested: true }));
}

export function factBadge(fact) {
  const standing = standingOf(fact);
  if (fact.corrected) return badge("corrected", standing);
  if (fact.state === "past") return badge("past", standing);
  return badge(fact.confirmed && standing === "stated" ? "confirmed" : standing, standing);
}

export function factRow(fact) {
  const text = h(`span.grow.fact.${standingOf(fact)}`, said(sentence(fact)));
  return h("li", h("button.pick", { type: "button", onclick: () => showFact(fact) }, text, factBadge(fact)));
}

/** When a fact held, in words. The day on which it was told is not the day on which it began. */
export function period({ state, began, ended, corrected, valid_from: from, valid_until: until }) {
  const start = began ? `began ${began}` : state === "past" ? "told as past" : from && `told on ${date(from)}`;
  const limit = until && `${corrected ? "corrected on" : "until"} ${date(until)}`;
  return [start, ended ? `ended ${ended}` : state !== "past" && limit].filter(Boolean).join(", ");
}

/** The fact as it stands now, if it still exists. */
async function afresh({ id, suggested }, api) {
  if (suggested) return (await listSuggestions()).find((each) => each.id === id);
  return api.get(`/facts/${id}`).catch(nullIfGone);
}

/** An app, or another tab, may have changed a fact since it was drawn. */
async function requireUnchanged(fact, api) {
  const now = await afresh(fact, api);
  if (now && sentence(now) === sentence(fact) && now.state === fact.state) return;
  await changed();
  throw new Error("This fact has changed since it was shown, so nothing was done.");
}

/** Asks for the right value of a fact or a rule; or with no `control`, whether it is to go. `then` runs after that. */
function askToAmend({ title, verb, words, control, path, api, check, then }) {
  const call = (query, body) => api.post(path, body, { query });
  ask({
    title,
    verb,
    isDangerous: !control,
    content: [h("blockquote", said(words)), control],
    async foresee() {
      await check?.();
      const { also } = await call({ dry_run: true }, {});
      return otherMemories(also, "No longer given to the model");
    },
    async action(form) {
      const value = form.querySelector("input, textarea")?.value.trim();
      if (value === "") throw new Error("Give the right value first.");
      await check?.();
      await call({}, { value });
      await then?.();
      changed(control ? "Corrected." : "Done. It no longer holds.");
    },
  });
}

/** Joins the entity that a fact named to the one that its correction has brought. Its id may have changed meanwhile. */
async function rename(fact, before, api) {
  const after = await api.all("/facts", { inferred: false });
  const isNew = (each) => each.predicate === fact.predicate && !before.some((old) => sentence(old) === sentence(each));
  const known = before.filter((old) => old.subject_id === fact.object_id).map(sentence);
  const kept = after.find(isNew)?.object_id;
  const merged = after.find((each) => known.includes(sentence(each)))?.subject_id;
  if (kept && merged && kept !== merged) await api.post("/graph/merges", { kept, merged });
}

/** The buttons that put a fact right. Of one that no longer holds, there are none. */
export function factActions(fact, api = memory) {
  const common = { words: sentence(fact), path: `/facts/${fact.id}/amend`, api };
  const open = (details) => askToAmend({ ...common, ...details, check: () => requireUnchanged(fact, api) });
  const correct = async () => {
    const value = h("input", { value: fact.object, required: true, maxLength: LONGEST_VALUE, dir: "auto" });
    const before = await api.all("/facts", { inferred: false });
    const same = h("input", { type: "checkbox" });
    const hasOwnFacts = fact.object_id !== "user" && before.some((each) => each.subject_id === fact.object_id);
    const words = ["Only the name was wrong, so keep what else is known of ", said(fact.object)];
    const control = [field("The right value", value), hasOwnFacts && h("label.pick", same, h("span", words))];
    open({ title: "Correct this fact", verb: "Save", control, then: () => same.checked && rename(fact, before, api) });
    value.select();
  };
  const remove = () => open({ title: "Remove this fact?", verb: "Remove" });
  if (fact.state !== "current") return [];
  if (fact.inferred) return [button("Not true", () => open({ title: "Deny this fact?", verb: "Deny" }))];
  return [fact.object && button("Correct", correct, { icon: "edit" }), button("Remove", remove, { icon: "delete" })];
}

export function ruleActions(rule, api = memory) {
  const open = (details) => askToAmend({ words: rule.text, path: `/rules/${rule.id}/amend`, api, ...details });
  const correct = () => {
    const text = h("textarea", { value: rule.text, rows: 3, required: true, maxLength: LONGEST_VALUE, dir: "auto" });
    open({ title: "Correct this rule", verb: "Save", control: field("The right rule", text) });
  };
  const remove = () => open({ title: "Remove this rule?", verb: "Remove" });
  return [button("Correct", correct, { icon: "edit" }), button("Remove", remove, { icon: "delete" })];
}

export function showFact(shown, api = memory) {
  const load = async () => {
    const fact = await afresh(shown, api);
    if (!fact) return h("p.notice", "This fact is gone: it has been corrected, or its words were changed or deleted.");
    return [
      h("p.lead", said(sentence(fact))),
      meta(factBadge(fact), period(fact), fact.confidence < 1 && `confidence ${percent(fact.confidence)}`),
      fact.alternatives?.length > 0 && h("p.muted", "Or perhaps: ", said(fact.alternatives.join(", "))),
      fact.suggested ? suggestion(fact) : await statement(fact),
    ];
  };
  const act = (fact, path, message) => async () => {
    await requireUnchanged(fact, api);
    await api.post(path);
    drawer.close();
    await changed(message);
  };
  const suggestion = (fact) => [
    h("p", "Nobody has said this. It is a guess from the shape of the graph, and no fact until you confirm it."),
    h(
      "div.actions",
      button("Confirm", act(fact, `/graph/suggestions/${fact.id}/confirm`, "Confirmed."), { style: "primary" }),
      button("Reject", act(fact, `/graph/suggestions/${fact.id}/reject`, "Rejected.")),
    ),
  ];
  const statement = async (fact) => {
    const message = fact.confirmed ? "Rejected." : "Suppressed. You can restore it under Entities.";
    const misread = button("This fact was misread", act(fact, `/facts/${fact.id}/suppress`, message), { icon: "hide" });
    const steps = fact.path.map((step) => h("li", said(step)));
    return [
      h("div.actions", factActions(fact, api), !fact.inferred && misread),
      steps.length > 0 && [h("h3", "It follows from"), h("ol", steps)],
      h("h3", fact.confirmed ? "Confirmed by hand, about what was said in" : "Said in"),
      await turnList(fact.sources),
      fact.retired_by && [h("h3", "Retired by"), await turnList([fact.retired_by])],
    ];
  };
  const drawer = openDialog("Where this came from", live(load, "div.stack"), "drawer");
}
