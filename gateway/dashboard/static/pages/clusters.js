import { memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { count } from "../lib/words.js";
import { empty, memoriesHead, meta, toChat, toggle } from "../parts/controls.js";
import { changed, paged } from "../parts/live.js";
import { sourcesLink } from "../parts/sources.js";

export function clustersPage() {
  const list = paged({
    fetchPage: (page) => memory.get("/clusters", page),
    row,
    whenEmpty: () => empty("No clusters yet", "Talk about one topic for three turns to make one.", toChat()),
  });
  const purpose = "Turns on one topic. An active cluster is recalled together when its topic returns.";
  return h("div.stack", memoriesHead("clusters", purpose), h("div.card", list));
}

function row({ id, label, members, active }) {
  const flip = async (isOn) => {
    await memory.post(`/clusters/${id}/${isOn ? "activate" : "deactivate"}`);
    await changed(isOn ? "The cluster is on." : "The cluster is off.");
  };
  const turns = sourcesLink(count(members.length, "turn"), members, "In this cluster");
  return h("li", h("div.grow", h("p.content", said(label)), meta(turns)), toggle(label, active, flip));
}
