// What stands beside one message of the chat: its recall, its lesson and its signals.
import { memory, nullIfGone } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { otherMemories } from "./effects.js";
import { fired, learned, recalled, thumbs } from "./explanations.js";

const LOG_ATTEMPTS = 5;
const LOG_PAUSE_MILLISECONDS = 300;

export async function insight(exchange) {
  if (exchange.state === "asking") return h("p.muted", "Recalling…");
  // The log's entry for a request goes with its words.
  const { wasChanged, fate, id } = exchange.question;
  if (wasChanged) return taught(fate ? null : await lessonOf(id));
  return exchange.state === "answered" ? ofRequest(exchange) : ofPreview(exchange);
}

function section(title, content, tools) {
  return h("section.stack.close", { "aria-label": title }, h("header", h("h3", title), tools), content);
}

async function ofRequest({ recallId, verdict }) {
  if (!recallId) return h("p.muted", "This request went on without recall.");
  const request = await logged(recallId);
  const [recall, lesson] = await Promise.all([memory.get(`/recalls/${recallId}`), lessonOf(request.question?.id)]);
  const rating = thumbs({ recall_id: recallId }, verdict);
  return [taught(lesson, request.alert), section("Recalled", recalled(recall), rating)];
}

/** A request that was stopped reaches the log a moment after the browser has hung up. */
export async function logged(recallId) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await memory.get(`/requests/${recallId}`);
    } catch (error) {
      if (error.status !== 404 || attempt === LOG_ATTEMPTS) throw error;
      await new Promise((resolve) => setTimeout(resolve, LOG_PAUSE_MILLISECONDS));
    }
  }
}

async function ofPreview({ state, question: { text: question, id: turnId }, messages, chat, verdict }) {
  const preview = await memory.post("/preview", { messages: messages() }, { headers: chat.headers });
  const ids = preview.lines.filter((line) => line.part === "turn").map((line) => line.id);
  const rating = ids.length > 0 && thumbs({ ids, query: question }, verdict);
  const recall = section("Would be recalled", recalled(preview, "The block that would be sent"), rating);
  if (state === "taught") return [taught(await lessonOf(turnId), preview.alert), recall];
  const redaction = preview.stored_as !== question && h("small.why", "Stored as: ", said(preview.stored_as));
  return [
    section("Would be learned", [learned(preview.lesson, false), redaction]),
    otherMemories(preview.hides, "Would be hidden"),
    section("Would fire", fired(preview.lesson.signals, preview.alert)),
    recall,
  ];
}

function lessonOf(turnId) {
  return turnId ? memory.get(`/memories/${turnId}/lesson`).catch(nullIfGone) : null;
}

function taught(lesson, alert) {
  return [
    section("Learned", lesson ? learned(lesson, true) : h("p.muted", "This turn is not in the memory.")),
    section("Signals", fired(lesson?.signals ?? [], alert)),
  ];
}
