// The head that the pages under Memories share.
import { h } from "../lib/dom.js";
import { link } from "../lib/routes.js";
import { heading } from "./controls.js";

const TABS = { memories: "Turns and notes", rules: "Rules", clusters: "Clusters", signals: "Signal log" };

export function memoriesHead(current, purpose, ...actions) {
  const tabs = Object.entries(TABS).map(([name, title]) =>
    h("a", { href: link(name), "aria-current": name === current ? "page" : "false" }, title),
  );
  return [heading("Memories", purpose, ...actions), h("nav.tabs", { "aria-label": "Kinds of memory" }, tabs)];
}
