import { appBaseUrl, memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { count, shortened, when } from "../lib/words.js";
import { badge, button, empty, heading, meta } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { recalled, signalBadge, thumbs } from "../parts/explanations.js";
import { live, paged } from "../parts/live.js";
import { CONVERSATION_PREFIX } from "./chat.js";

const verdicts = new Map(); // by request, so that opening one again does not invite a second vote

/** `?id=ID` opens that request. */
export function requestsPage(params) {
  const address = () => h("pre.block", appBaseUrl());
  const list = paged({
    fetchPage: (page) => memory.get("/requests", page),
    row,
    whenEmpty: () => empty("No requests yet", "Give an app this base URL and chat with it.", address()),
  });
  if (params.has("id")) showRequest(encodeURIComponent(params.get("id")));
  const refresh = button("Refresh", list.rewind, { icon: "restore" });
  return h(
    "div.stack",
    heading("Requests", "What apps have asked, and what each was given.", refresh),
    h("div.card", list),
  );
}

function questionOf({ question }) {
  return question
    ? said(shortened(question.content, 240))
    : h("em.muted", "Its words were not learned, or are deleted");
}

function origin({ at, agent_id: agent, conversation_id: conversation, alert, is_shadow: isShadow }) {
  const place = conversation?.startsWith(CONVERSATION_PREFIX)
    ? "from this dashboard"
    : conversation && shortened(conversation, 20);
  const signal = alert && [signalBadge("norepinephrine"), ` ${alert}`];
  return meta(when(at), agent && `agent ${agent}`, place, signal, isShadow && "in shadow: nothing was sent");
}

function row(request) {
  const given = badge(request.lines ? count(request.lines, "line") : "no block", request.lines ? "good" : "plain");
  const summary = h("div.grow", h("p.content", questionOf(request)), origin(request));
  return h("li", h("button.pick", { type: "button", onclick: () => showRequest(request.id) }, summary, given));
}

function showRequest(id) {
  if (!verdicts.has(id)) verdicts.set(id, {});
  const load = async () => {
    const [request, recall] = await Promise.all([memory.get(`/requests/${id}`), memory.get(`/recalls/${id}`)]);
    const head = request.is_shadow
      ? h("header", h("h3", "It would have been given"))
      : h("header", h("h3", "It was given"), thumbs({ recall_id: id }, verdicts.get(id)));
    return [h("p.lead", questionOf(request)), origin(request), h("section.stack.close", head, recalled(recall))];
  };
  openDialog("Request", live(load, "div.stack.insight"), "drawer");
}
