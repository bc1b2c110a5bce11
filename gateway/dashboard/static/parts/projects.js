// A user's projects: the filter that the lists share, and their own list.
import { inProject, memory, segment } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { count, when } from "../lib/words.js";
import { button, card, meta, select } from "./controls.js";
import { changed, growing, live, onChange } from "./live.js";
import { askToErase } from "./memories.js";

/** It shows only where there is a choice. `api()` gives the calls as the chosen project makes them. */
export function projectFilter(whenNone, onchange, leaving) {
  const filter = select("Project", { "": whenNone }, onchange);
  const offer = async () => {
    const projects = await memory.all("/projects").catch(() => []); // the list beside it reports a failure
    filter.offer(Object.fromEntries(projects.map(({ id }) => [id, id])));
    filter.hidden = filter.options.length < 2;
  };
  filter.hidden = !filter.value;
  filter.api = () => inProject(filter.value);
  filter.choose = (id) => {
    filter.offer({}, id);
    for (const name of ["input", "change"]) filter.dispatchEvent(new Event(name));
    return offer();
  };
  if (!session.target.project) {
    offer();
    onChange(offer, leaving);
  }
  return filter;
}

export function projectsCard(filter) {
  const row = ({ id, memories, last_at: lastAt }) => {
    const erase = () =>
      askToErase({
        title: "Erase this project?",
        summary: [h("strong", said(id)), ", with what you told of yourself only there."],
        path: `/projects/${segment(id)}`,
        api: inProject(id),
        selection: {},
        async done() {
          if (filter.value === id) await filter.choose("");
          await changed("The project is erased.");
        },
      });
    const name = session.target.project ? said(id) : button(said(id), () => filter.choose(id), { style: "link" });
    const origin = meta(count(memories, "memory", "memories"), when(lastAt));
    return h("li", h("div.grow", name, origin), button("Erase the project", erase, { icon: "delete", style: "bare" }));
  };
  return live(async () => {
    const projects = (await memory.all("/projects")).toSorted((one, other) => other.last_at.localeCompare(one.last_at));
    return projects.length > 0 && card("Projects", growing(projects, row, 10));
  }, "aside.optional");
}
