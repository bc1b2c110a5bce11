import { memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { link } from "../lib/routes.js";
import { capitalised, count, date, percent, sentence, standingOf } from "../lib/words.js";
import { backLink, button, card, heading, meta, meter } from "../parts/controls.js";
import { signalBadge } from "../parts/explanations.js";
import { factBadge, factRow, period, showFact } from "../parts/facts.js";
import { icon } from "../parts/icons.js";
import { growing, live } from "../parts/live.js";
import { askToMerge, listEntities, mergeRow } from "../parts/merges.js";
import { showSources, sourcesLink } from "../parts/sources.js";

const MAX_SENSITIVITY = 2;

export function entityPage(id) {
  return h(
    "div.stack",
    backLink("entities"),
    live(() => load(id), "div.stack"),
  );
}

async function load(id) {
  const [{ entity, facts, history }, states, sentinels, merges] = await Promise.all([
    memory.get(`/graph/entities/${encodeURIComponent(id)}`),
    listEntities(),
    memory.all("/sentinels"),
    memory.all("/graph/merges"),
  ]);
  const state = states.find((each) => each.id === entity.id);
  const inferred = facts.filter((fact) => fact.inferred);
  const watched = sentinels.filter(({ wrong }) => [wrong.subject_id, wrong.object_id].includes(entity.id));
  const merged = merges.filter(({ kept }) => kept === entity.id);
  const aliases = entity.aliases.filter((alias) => alias.toLowerCase() !== entity.name.toLowerCase());
  const mentions = () => showSources(entity.mentions, "Mentioned in");
  return [
    heading(
      said(entity.name),
      [capitalised(entity.kind), aliases.length > 0 && [", also known as ", said(aliases.join(", "))]],
      button(count(entity.mentions.length, "mention"), mentions, { icon: "chat" }),
      h("a.button", { href: link("graph", { id: entity.id }) }, icon("graph"), "Show in the graph"),
      state && entity.kind !== "user" && button("Merge…", () => askToMerge(state, states)),
    ),
    h(
      "div.columns",
      h(
        "div.stack",
        card("Facts over time", timeline([...facts.filter((fact) => !fact.inferred), ...history])),
        inferred.length > 0 && card("Inferred", growing(inferred, factRow)),
      ),
      h(
        "div.stack",
        state && stateCards(state, entity),
        card(
          "Sentinels",
          watched.length ? growing(watched, sentinelRow) : h("p.muted", "None: nothing was corrected."),
        ),
        merged.length > 0 && card("Merged into this", growing(merged, mergeRow)),
      ),
    ),
  ];
}

/** Each fact with a bar for the time in which it held, from the first fact until now. */
function timeline(facts) {
  if (!facts.length) return h("p.muted", "Nothing has been stated.");
  const startOf = (fact) => (fact.valid_from ? Date.parse(fact.valid_from) : Date.now());
  const ordered = facts.toSorted((first, second) => startOf(first) - startOf(second));
  const [start, end] = [startOf(ordered[0]), Math.max(Date.now(), startOf(ordered.at(-1)))];
  const share = (moment) => (moment - start) / (end - start || 1);
  const row = (fact) => {
    const stop = fact.state === "current" ? end : Date.parse(fact.valid_until) || startOf(fact);
    const bar = h(`span.${standingOf(fact)}`);
    bar.style.left = `min(${percent(share(startOf(fact)))}, 100% - 6px)`;
    bar.style.width = percent(share(stop) - share(startOf(fact)));
    const words = h("div.line", h(`span.fact.${standingOf(fact)}`, said(sentence(fact))), factBadge(fact));
    const content = h("div.grow", words, fact.state !== "past" && h("div.span", bar), h("small", period(fact)));
    return h("li", h("button.pick", { type: "button", onclick: () => showFact(fact) }, content));
  };
  return [h("div.axis", h("small", date(start)), h("small", "now")), growing(ordered, row)];
}

function stateCards({ activation, sensitivity, corrections }, entity) {
  const bar = ([signal, value]) => [
    signalBadge(signal),
    meter(value / MAX_SENSITIVITY, `${signal} ×${value.toFixed(2)}`),
    h("span.score", `×${value.toFixed(2)}`),
  ];
  return [
    card(
      "Activation",
      h("div.bars", h("span", "now"), meter(activation, "activation"), h("span.score", percent(activation))),
      h("small.why", "It rises with each mention, and fades in the weeks after."),
    ),
    card(
      "Sensitivities",
      h("div.bars", Object.entries(sensitivity).map(bar)),
      h("small.why", "Each firing makes the next one of its kind act more strongly."),
      corrections > 0 &&
        h(
          "small.why",
          `After ${count(corrections, "correction")}, a doubtful claim counts ${percent(entity.sensitivity)} more.`,
        ),
    ),
  ];
}

function sentinelRow({ wrong, right, flags }) {
  const returns = flags.length
    ? sourcesLink(`mentioned again in ${count(flags.length, "turn")}`, flags, "Mentioned again")
    : "not mentioned since";
  return h(
    "li",
    h("div.grow", h("p.fact.retired", said(sentence(wrong))), right && h("p", said(sentence(right))), meta(returns)),
  );
}
