// Making two entities one, and parting them again.
import { memory, orElse } from "../lib/api.js";
import { fill, h, said } from "../lib/dom.js";
import { percent } from "../lib/words.js";
import { button, meta, searchBox } from "./controls.js";
import { ask } from "./dialogs.js";
import { changed } from "./live.js";

const MOST_CHOICES = 8;

/** Null where the gateway has no merging. */
export function listMerges() {
  return memory.all("/graph/merges").catch(orElse(null));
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
  const others = entities
    .filter((other) => other.id !== entity.id && other.kind !== "user")
    .sort((first, second) => (second.kind === entity.kind) - (first.kind === entity.kind));
  const choices = h("div.stack.close", { role: "radiogroup", "aria-label": "The entity to merge" });
  const choice = ({ id, name, kind }) =>
    h("label.line", h("input", { type: "radio", name: "merged", value: id }), said(name), h("small", kind));
  const offer = () => {
    const found = others.filter(({ name }) => name.toLowerCase().includes(search.value.trim().toLowerCase()));
    fill(choices, found.length ? found.slice(0, MOST_CHOICES).map(choice) : h("p.muted", "Nothing has such a name."));
  };
  const search = searchBox("Find by name", offer);
  offer();
  ask({
    title: "Merge two entities",
    verb: "Merge",
    content: [
      h("p", "Which one is really ", h("strong", said(entity.name)), "? You can split them again."),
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
