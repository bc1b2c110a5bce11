// The drawer that leads from anything derived back to what was said.
import { memoriesById } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { live } from "./live.js";
import { memoryRow } from "./memories.js";

const MOST_TURNS = 50;

/** The latest of these turns, each with its actions. */
export async function turnList(ids) {
  const turns = await memoriesById(ids.slice(-MOST_TURNS));
  if (!turns.length) return h("p.muted", "No stored turn is left behind this.");
  return [
    ids.length > MOST_TURNS && h("p.muted", `The latest ${MOST_TURNS} of ${ids.length}.`),
    h(
      "ul.rows",
      turns.map((turn) => memoryRow(turn)),
    ),
  ];
}

export function showSources(ids, title = "Where this came from") {
  openDialog(
    title,
    live(() => turnList(ids), "div.stack"),
    "drawer",
  );
}

export function sourcesLink(label, ids, title) {
  return button(label, () => showSources(ids, title), { style: "link" });
}
