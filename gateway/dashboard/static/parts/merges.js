// Making two entities one, and parting them again.
import { memory } from "../lib/api.js";
import { fill, h, said } from "../lib/dom.js";
import { isCalled, percent, sentence } from "../lib/words.js";
import { button, meta, searchBox } from "./controls.js";
import { ask } from "./dialogs.js";
import { changed } from "./live.js";

const MOST_CHOICES = 6;
const TELLING_FACTS = 2;

/** The entities, the most active first, each with its other names and a few facts by which to know it. */
export async function listEntities() {
  const [states, entities, facts] = await Promise.all(
    ["/entity-states", "/graph/entities", "/facts"].map((path) => memory.all(path)),
  );
  const aliases = new Map(entities.map((entity) => [entity.id, entity.aliases]));
  const [towards, about] = ["object_id", "subject_id"].map((end) => Map.groupBy(facts, (fact) => fact[end]));
  return states.map((state) => {
    const own = [towards.get(state.id)?.slice(0, 1) ?? [], about.get(state.id) ?? []].flat();
    return { ...state, aliases: aliases.get(state.id), known: own.slice(0, TELLING_FACTS).map(sentence) };
  });
}

/** An entity's name, and under it what tells it from a namesake. */
export function described({ name, kind, aliases = [], known }) {
  if (kind === "user") return h("span.grow", said(name));
  const others = aliases.filter((alias) => alias.toLowerCase() !== name.toLowerCase());
  const label = h("small", kind, others.length > 0 && [", also ", said(others.join(", "))]);
  return h("span.grow", said(name), " ", label, h("small.why", said(known.join(" · "))));
}

export function mergeRow({ id, kept_name: kept, merged_name: merged, confidence, by }) {
  const split = async () => {
    await memory.post(`/graph/merges/${id}/split`);
    await changed("Split.");
  };
  const origin = meta(
    by === "hand" ? "by hand" : "found automatically",
    confidence < 1 && `confidence ${percent(confidence)}`,
  );
  return h("li", h("div.grow", said(merged), " → ", said(kept), origin), button("Split", split));
}

export function askToMerge(entity, entities) {
  const likeness = (other) => 2 * isCalled(other, entity.name) + (other.kind === entity.kind);
  const others = entities
    .filter((other) => other.id !== entity.id && other.kind !== "user")
    .sort((first, second) => likeness(second) - likeness(first));
  const choices = h("div.stack.close", { role: "radiogroup", "aria-label": "The entity to merge" });
  const choice = (other) =>
    h("label.pick", h("input", { type: "radio", name: "merged", value: other.id }), described(other));
  const offer = () => {
    const found = others.filter((other) => isCalled(other, search.value));
    fill(choices, found.length ? found.slice(0, MOST_CHOICES).map(choice) : h("p.muted", "Nothing has such a name."));
  };
  const search = searchBox("Find by name", offer);
  offer();
  ask({
    title: "Merge two entities",
    verb: "Merge",
    content: [
      h("p", "Which one is really ", h("strong", said(entity.name)), "? You can split them again."),
      entity.known.length > 0 && h("blockquote", said(entity.known.join(" · "))),
      search,
      choices,
    ],
    async action() {
      const merged = choices.querySelector(":checked")?.value;
      if (!merged) throw new Error("Choose one first.");
      await memory.post("/graph/merges", { kept: entity.id, merged });
      changed("Merged.");
    },
  });
}
