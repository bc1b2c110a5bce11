import { memoriesById, memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { link } from "../lib/routes.js";
import { capitalised, shortened, when } from "../lib/words.js";
import { badge, button, empty, memoriesHead, meta, select, toChat } from "../parts/controls.js";
import { SIGNALS, signalBadge } from "../parts/explanations.js";
import { changed, paged } from "../parts/live.js";
import { sourcesLink } from "../parts/sources.js";

export function signalsPage() {
  const names = Object.entries(SIGNALS).map(([name, job]) => [
    name,
    `${name === "gaba" ? "GABA" : capitalised(name)} ${job}`,
  ]);
  const signal = select("Signal", { "": "All five signals", ...Object.fromEntries(names) }, () => list.rewind());
  const list = paged({
    fetchPage: async (page) => withTurns(await memory.get("/signals", { ...page, signal: signal.value })),
    row,
    whenEmpty: () => empty("Nothing has fired", "State a fact about yourself, correct one, or give a rule.", toChat()),
  });
  return h(
    "div.stack",
    memoriesHead("signals", "Each time that a signal fired: what set it off, and what it did."),
    h("div.toolbar", signal),
    h("div.card", list),
  );
}

async function withTurns({ data, total }) {
  const turns = await memoriesById(data.map((firing) => firing.memory_id).filter(Boolean));
  return { total, data: data.map((firing) => ({ ...firing, turn: turns.find(({ id }) => id === firing.memory_id) })) };
}

function row({ id, signal, trigger, effect, at, turn, undone, is_redoable: isRedoable }) {
  const flip = async () => {
    await memory.post(`/signals/${id}/${undone ? "redo" : "undo"}`);
    await changed(undone ? "Redone." : "Undone.");
  };
  const isOfRequest = signal === "norepinephrine"; // its effect ended with its request, so there is nothing to undo
  const origin = isOfRequest
    ? h("a", { href: link("requests", { id }) }, "request")
    : turn && sourcesLink("source", [turn.id]);
  return h(
    "li",
    h(
      "div.grow",
      h(
        "div.line",
        signalBadge(signal),
        h("span", `${capitalised(trigger)}: ${effect}`),
        undone && badge("undone", "warn"),
      ),
      turn && h("blockquote", said(shortened(turn.content, 200))),
      meta(when(at), origin),
    ),
    !isOfRequest && (isRedoable || !undone) && button(undone ? "Redo" : "Undo", flip),
  );
}
