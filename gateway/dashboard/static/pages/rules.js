import { memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { count, date, when } from "../lib/words.js";
import { badge, empty, memoriesHead, meta, toChat, toggle } from "../parts/controls.js";
import { changed, paged } from "../parts/live.js";
import { sourcesLink } from "../parts/sources.js";

export function rulesPage() {
  const list = paged({
    async fetchPage(page) {
      const [{ data, total }, allowed] = await Promise.all([
        memory.get("/rules", { ...page, everywhere: true, include_inactive: true }),
        memory.all("/rules", { everywhere: true }),
      ]);
      const isWithheld = (rule) => rule.active && !allowed.some(({ id }) => id === rule.id);
      return { total, data: data.map((rule) => ({ ...rule, isWithheld: isWithheld(rule) })) };
    },
    row,
    whenEmpty: () => empty("No rules yet", "Say “From now on, answer briefly” in any chat to make one.", toChat()),
  });
  return h(
    "div.stack",
    memoriesHead("rules", "Standing instructions. A block opens with the newest that are on and that fit."),
    h("div.card", list),
  );
}

function row({ id, text, sources, active, until, isWithheld, ...rule }) {
  const flip = async (isOn) => {
    const activeIds = async () => (await memory.all("/rules", { everywhere: true })).map((each) => each.id);
    const before = await activeIds();
    await memory.post(`/rules/${id}/${isOn ? "activate" : "deactivate"}`);
    const after = await activeIds();
    const ended = before.filter((each) => each !== id && !after.includes(each)).length;
    const others = ended ? ` That switched off ${count(ended, "rule")} that opposed it.` : "";
    await changed(`The rule is ${isOn ? "on" : "off"}.${others}`);
  };
  const origin = meta(
    when(rule.changed_at),
    rule.agent_id && ["only for the agent ", said(rule.agent_id)],
    rule.project_id && ["only in ", said(rule.project_id)],
    until && `until ${date(`${until}T12:00`)}`,
    isWithheld && badge("withheld by the policy", "warn"),
    sourcesLink(`from ${count(sources.length, "turn")}`, sources),
  );
  return h("li", h("div.grow", h("p.content", said(text)), origin), toggle(text, active, flip));
}
