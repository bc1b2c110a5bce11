// A fact as a row, and the drawer that tells where it came from.
import { memory, orElse } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { date, percent, sentence, standingOf } from "../lib/words.js";
import { badge, button, meta } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { changed, live } from "./live.js";
import { turnList } from "./sources.js";

export async function listSuggestions() {
  const found = await memory.all("/graph/suggestions").catch(orElse([]));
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

/** When a fact held, in words. */
export function period({ state, valid_from: from, valid_until: until }) {
  if (!from) return "";
  if (state === "past") return `told as past on ${date(from)}`;
  if (until && date(from) === date(until)) return `on ${date(from)} only`;
  return until ? `${date(from)} to ${date(until)}` : `since ${date(from)}`;
}

export function showFact(fact) {
  const act = (path, message) => async () => {
    await memory.post(path);
    drawer.close();
    await changed(message);
  };
  const summary = [
    h("p.lead", said(sentence(fact))),
    meta(factBadge(fact), period(fact), fact.confidence < 1 && `confidence ${percent(fact.confidence)}`),
    fact.alternatives?.length > 0 && h("p.muted", "Or perhaps: ", said(fact.alternatives.join(", "))),
  ];
  const turns = async () => [
    fact.path?.length > 0 && [
      h("h3", "It follows from"),
      h(
        "ol",
        fact.path.map((step) => h("li", said(step))),
      ),
    ],
    h("h3", fact.confirmed ? "Confirmed by hand, about what was said in" : "Said in"),
    await turnList(fact.sources),
    fact.retired_by && [h("h3", "Retired by"), await turnList([fact.retired_by])],
  ];
  const suppress = act(
    `/facts/${fact.id}/suppress`,
    fact.confirmed ? "Rejected." : "Suppressed. You can restore it under Entities.",
  );
  const content = fact.suggested
    ? [
        h("p", "Nobody has said this. It is a guess from the shape of the graph, and no fact until you confirm it."),
        h(
          "div.actions",
          button("Confirm", act(`/graph/suggestions/${fact.id}/confirm`, "Confirmed."), { style: "primary" }),
          button("Reject", act(`/graph/suggestions/${fact.id}/reject`, "Rejected.")),
        ),
      ]
    : [
        live(turns, "div.stack"),
        !fact.inferred && h("div.actions", button("This fact was misread", suppress, { icon: "hide" })),
      ];
  const drawer = openDialog("Where this came from", h("div.stack", summary, content), "drawer");
}
