import { memory } from "../lib/api.js";
import { debounced, h, said } from "../lib/dom.js";
import { link } from "../lib/routes.js";
import { isCalled, percent, sentence } from "../lib/words.js";
import { button, card, empty, heading, meter, searchBox, select, toChat } from "../parts/controls.js";
import { factRow, listSuggestions } from "../parts/facts.js";
import { changed, growing, live, paged, pageOf } from "../parts/live.js";
import { described, listEntities, mergeRow } from "../parts/merges.js";
import { sourcesLink } from "../parts/sources.js";
import { entityPage } from "./entity.js";

const KINDS = {
  "": "Any kind",
  person: "People",
  pet: "Pets",
  place: "Places",
  organisation: "Organisations",
  thing: "Things",
};

/** `?id=ID` shows that entity. */
export function entitiesPage(params) {
  if (params.has("id")) return entityPage(params.get("id"));
  const search = searchBox(
    "Find by name",
    debounced(() => list.rewind()),
  );
  const kind = select("Kind", KINDS, () => list.rewind());
  const matches = (entity) => isCalled(entity, search.value) && [entity.kind, ""].includes(kind.value);
  const list = paged({
    fetchPage: async (page) => pageOf((await listEntities()).filter(matches), page),
    row,
    whenEmpty: () =>
      search.value || kind.value
        ? empty("Nothing matches", "Try part of a name, or another kind.")
        : empty("No entities yet", "Mention a person or a place, as in “My sister Noor lives in Namur”.", toChat()),
  });
  return h(
    "div.stack",
    heading("Entities", "The people, places and things that facts are about, the most active first."),
    h("div.toolbar", { role: "search" }, search, kind),
    h("div.columns", h("div.card", list), live(review, "div.stack")),
  );
}

function row(entity) {
  const { id, kind, activation } = entity;
  return h(
    "li",
    h(
      "a.pick",
      { href: link("entities", { id }) },
      h(`span.dot.${kind}`),
      described(entity),
      meter(activation, `activation ${percent(activation)}`),
      h("span.score.share", percent(activation)),
    ),
  );
}

/** What the memory has decided or guessed by itself, and a person may want to overrule. */
async function review() {
  const [suggestions, merges, sentinels, suppressed] = await Promise.all([
    listSuggestions(),
    memory.all("/graph/merges"),
    memory.all("/sentinels"),
    memory.all("/facts/suppressed"),
  ]);
  const part = (title, items, itemRow, whenNone) =>
    card(title, items.length ? growing(items, itemRow, 8) : h("p.muted", whenNone));
  return [
    suggestions.length > 0 && part("Suggested facts", suggestions, factRow),
    part("Corrections", sentinels, correctionRow, "When a value is corrected, a sentinel watches for its return."),
    part("Merges", merges, mergeRow, "If two entities are really one, open either and merge them."),
    part("Suppressed facts", suppressed, suppressedRow, "Open any fact that was misread to take it out."),
  ];
}

function correctionRow({ wrong, right }) {
  const text = h("span.grow", h("span.fact.retired", said(sentence(wrong))), right && [" → ", said(right.object)]);
  return h("li", h("a.pick", { href: link("entities", { id: wrong.subject_id }) }, text));
}

function suppressedRow(fact) {
  const restore = async () => {
    await memory.post(`/facts/${fact.id}/restore`);
    await changed("Restored.");
  };
  const words = `${fact.has_ended ? "No longer: " : ""}${sentence(fact)}`;
  const text = sourcesLink(said(words), [fact.source]);
  return h("li", h("span.grow", text), button("Restore", restore));
}
