import { memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { count, when } from "../lib/words.js";
import { button, empty, meta, toChat, toggle } from "../parts/controls.js";
import { changed, paged } from "../parts/live.js";
import { showSources } from "../parts/sources.js";
import { memoriesHead } from "../parts/tabs.js";

export function rulesPage() {
  const list = paged({
    fetchPage: (page) => memory.get("/rules", { ...page, include_inactive: true }),
    row,
    whenEmpty: () => empty("No rules yet", "Say “From now on, answer briefly” in any chat to make one.", toChat()),
  });
  return h(
    "div.stack",
    memoriesHead("rules", "Standing instructions. Active ones open every block."),
    h("div.card", list),
  );
}

function row({ id, text, sources, changed_at: changedAt, active }) {
  const flip = async (isOn) => {
    await memory.post(`/rules/${id}/${isOn ? "activate" : "deactivate"}`);
    await changed(isOn ? "The rule is on." : "The rule is off.");
  };
  const origin = button(`from ${count(sources.length, "turn")}`, () => showSources(sources), { style: "link" });
  return h("li", h("div.grow", h("p.content", said(text)), meta(when(changedAt), origin)), toggle(text, active, flip));
}
