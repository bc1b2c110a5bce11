import { appBaseUrl, memory } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { count, shortened, when } from "../lib/words.js";
import { badge, button, empty, heading, meta } from "../parts/controls.js";
import { openDialog } from "../parts/dialogs.js";
import { recalled, signalBadge, thumbs } from "../parts/explanations.js";
import { live, paged } from "../parts/live.js";
import { projectFilter } from "../parts/projects.js";
import { CONVERSATION_PREFIX } from "./chat.js";

const UNAIDED = "sent without memory";
const LAPSES = {
  "degraded; timeout": ["recall came too late", "Recall passed its deadline, so the model got only what is below."],
  "degraded; error": ["recall failed", "Recall failed, so the model got only what is below. The log says why."],
  "degraded; no room": [UNAIDED, "Its blocks made it too long for the model, so it was sent again without them."],
  "degraded; refused": [UNAIDED, "The provider took it only without its blocks."],
};

/** `?id=ID` opens that request. */
export function requestsPage(params, leaving) {
  const project = projectFilter("Any project", () => list.rewind(), leaving);
  const address = () => h("pre.block", appBaseUrl());
  const list = paged({
    fetchPage: (page) => project.api().get("/requests", page),
    row,
    whenEmpty: () => empty("No requests yet", "Give an app this base URL and chat with it.", address()),
  });
  if (params.has("id")) showRequest(encodeURIComponent(params.get("id")));
  const refresh = button("Refresh", list.rewind, { icon: "restore" });
  return h(
    "div.stack",
    heading("Requests", "The chat requests for which memory was consulted, and what each was given.", project, refresh),
    h("div.card", list),
  );
}

function questionOf({ question }) {
  return question
    ? said(shortened(question.content, 240))
    : h("em.muted", "Its words were not learned, or are deleted");
}

function origin({ at, agent_id: agent, project_id: project, conversation_id: conversation, alert }) {
  const place = conversation?.startsWith(CONVERSATION_PREFIX)
    ? "from this dashboard"
    : conversation && shortened(conversation, 20);
  const signal = alert && [signalBadge("norepinephrine"), ` ${alert}`];
  return meta(when(at), agent && `agent ${agent}`, project && `in ${project}`, place, signal);
}

function outcome({ lines, failure, is_shadow: isShadow }) {
  if (failure in LAPSES) return badge(LAPSES[failure][0], "warn");
  if (failure) return badge(failure.startsWith("HTTP") ? `refused: ${failure}` : failure, "retired");
  if (isShadow) return badge("shadow: not sent", "warn");
  return lines ? badge(count(lines, "line"), "good") : badge("no block");
}

function row(request) {
  const summary = h("div.grow", h("p.content", questionOf(request)), origin(request));
  const open = () => showRequest(request.id);
  return h("li", h("button.pick", { type: "button", onclick: open }, summary, outcome(request)));
}

function head({ id, failure, helped, is_shadow: isShadow }) {
  if (failure in LAPSES) return h("p.notice", LAPSES[failure][1]);
  if (failure) {
    const notice = h("p.notice.bad", `The provider did not take it (${failure}), so nothing was learned from it.`);
    return [notice, h("h3", "Memory had this for it")];
  }
  const rating = thumbs({ recall_id: id }, helped === null ? {} : { helped: helped > 0.5 });
  return [
    isShadow && h("p.notice", "The roll-out had not reached this user, so the model got none of this."),
    h("header", h("h3", isShadow ? "It would have been given" : "It was given"), rating),
  ];
}

function showRequest(id) {
  const load = async () => {
    const [request, recall] = await Promise.all([memory.get(`/requests/${id}`), memory.get(`/recalls/${id}`)]);
    return [
      h("p.lead", questionOf(request)),
      origin(request),
      h("section.stack.close", head(recall), recalled(recall)),
    ];
  };
  openDialog("Request", live(load, "div.stack.insight"), "drawer");
}
