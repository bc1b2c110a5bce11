import { complete, listModels, memoriesById, memory } from "../lib/api.js";
import { fill, h, said } from "../lib/dom.js";
import { markdown } from "../lib/markdown.js";
import { onRestart, session } from "../lib/session.js";
import { button, empty, heading, submit } from "../parts/controls.js";
import { insight, logged } from "../parts/insight.js";
import { live, onChange } from "../parts/live.js";

export const CONVERSATION_PREFIX = "dashboard-";
const MODEL_STORED_AS = "mnemogate-model";
const GONE = "[deleted]"; // holds a place in the history, whose roles must alternate
const OPENERS = ["I moved to Vienna last week.", "From now on, answer in one sentence.", "What should I cook tonight?"];

// The conversation outlasts a visit to another page, but not a change of user. The provider's key is never stored.
let chat = newChat();
let providerKey = "";
onRestart(() => {
  chat.answering?.abort();
  chat = newChat();
  providerKey = "";
});

onChange(() => followMemory(chat));
addEventListener("focus", () => followMemory(chat).catch(() => {})); // a message is not sent without trying again

function newConversationId() {
  return CONVERSATION_PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("");
}

function newChat() {
  const headers = {
    "X-Conversation-Id": newConversationId(),
    "X-Timezone": Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
  };
  return { headers, exchanges: [], answering: null, following: Promise.resolve() };
}

export function chatPage() {
  const log = h("div.log", { role: "log", "aria-label": "Conversation" });
  const text = h("textarea.grow", { rows: 1, dir: "auto", placeholder: "Say something…", "aria-label": "Message" });
  const model = modelInput();
  const stop = button("Stop", () => chat.answering?.abort(), { hidden: !chat.answering });

  const say = async (words) => {
    if (!words.trim() || chat.answering) return;
    const exchange = newExchange(words);
    if (!chat.exchanges.length) log.replaceChildren();
    chat.exchanges.push(exchange);
    log.append(exchange.element);
    exchange.element.scrollIntoView();
    text.value = "";
    text.focus({ preventScroll: true });
    stop.hidden = false;
    await answer(chat, exchange, session.identity.has_provider ? model.value.trim() : "");
    stop.hidden = !chat.answering;
    if (exchange.element.isConnected) exchange.element.scrollIntoView();
  };
  const draw = () => {
    const openers = h(
      "div.chips",
      OPENERS.map((words) => button(words, () => say(words), { style: "chip" })),
    );
    const advice = "Beside each message you will see what was recalled for it, why, and what was learned from it.";
    const rows = chat.exchanges.map((exchange) => exchange.element);
    fill(log, rows.length ? rows : empty("Talk, and watch it learn", advice, openers));
    // Something may have been deleted since.
    for (const exchange of chat.exchanges) exchange.insight.replaceChildren();
    const explain = () => explainAnew(chat);
    followMemory(chat).then(explain, explain);
  };
  const startAfresh = () => {
    chat.answering?.abort();
    chat = newChat();
    draw();
  };

  const composer = h("form.composer", text, stop, submit("Send"));
  composer.onsubmit = (event) => (event.preventDefault(), say(text.value));
  text.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    composer.requestSubmit();
  };
  draw();
  return h(
    "div.stack.chat",
    heading(
      "Chat",
      session.identity.has_provider
        ? "Messages take the same path as an app's. With no model, you get a preview."
        : "No provider is set up, so each message gets a preview in place of a reply.",
      session.identity.needs_provider_key && providerKeyInput(model),
      session.identity.has_provider && [model, model.choices],
      button("New conversation", startAfresh, { icon: "plus" }),
    ),
    log,
    composer,
  );
}

function modelInput() {
  const input = h("input", { placeholder: "Model", "aria-label": "Model", list: "models", autocomplete: "off" });
  input.value = localStorage.getItem(MODEL_STORED_AS) ?? "";
  input.onchange = () => localStorage.setItem(MODEL_STORED_AS, input.value);
  input.choices = h("datalist", { id: "models" });
  input.offerModels = async () => {
    // A provider that lists nothing may still serve a name that is typed in.
    const { data = [] } = await listModels(providerKey || session.key).catch(() => ({}));
    fill(
      input.choices,
      data.map(({ id }) => h("option", { value: id })),
    );
    if (data.length === 1) input.value ||= data[0].id;
  };
  if (session.identity.has_provider) input.offerModels();
  return input;
}

function providerKeyInput(model) {
  const label = "Provider key, if it needs one";
  const input = h("input", { type: "password", placeholder: "Provider key", "aria-label": label, autocomplete: "off" });
  input.value = providerKey;
  input.oninput = () => (providerKey = input.value.trim());
  input.onchange = model.offerModels;
  return input;
}

/** `state` goes from `asking` to `answered`, or to `previewed` and then, on request, `taught`. */
function newExchange(words) {
  const exchange = { state: "asking", verdict: {}, chat };
  exchange.question = newMessage(words, h("div.bubble.mine"), said);
  exchange.reply = newMessage("", h("div.bubble.theirs"), markdown);
  exchange.messages = () => {
    const earlier = exchange.chat.exchanges.slice(0, exchange.chat.exchanges.indexOf(exchange));
    return [...earlier.flatMap(asHistory), { role: "user", content: exchange.question.text }];
  };
  exchange.talk = h("div.talk", exchange.question.bubble);
  exchange.insight = live(() => insight(exchange), "aside.card.insight");
  exchange.element = h("article.exchange", exchange.talk, exchange.insight);
  return exchange;
}

/** Once it is stored, it has the `id` of its turn, and what that turn last said as `stored`. */
function newMessage(text, bubble, render) {
  const message = { text, bubble, fate: "" };
  message.draw = () => {
    bubble.classList.toggle("gone", Boolean(message.fate));
    fill(bubble, message.fate || render(message.text));
  };
  message.draw();
  return message;
}

/** Takes out of the screen and the history whatever has been deleted, edited or hidden, here or anywhere else. */
function followMemory(chat) {
  const look = () => followTurns(chat);
  return (chat.following = chat.following.then(look, look)); // in turn, so that no older answer has the last word
}

async function followTurns(chat) {
  const exchanges = chat.exchanges.filter(({ state }) => state === "answered" || state === "taught");
  if (!exchanges.length) return;
  const [own, taught] = await Promise.all([
    memory.all("/browse", {}, { conversation_id: chat.headers["X-Conversation-Id"] }),
    memoriesById(exchanges.filter(({ state }) => state === "taught").flatMap(({ question }) => question.id ?? [])),
  ]);
  const turns = new Map([...own, ...taught].map((turn) => [turn.id, turn]));
  const before = wordsOf(exchanges);
  for (const { question, reply } of exchanges) {
    question.id ??= own.find((turn) => turn.role === "user" && turn.content === question.text)?.id;
    reply.id ??= question.id && own.find((turn) => turn.role === "assistant" && turn.follows === question.id)?.id;
    for (const message of [question, reply]) if (message.id) follow(message, turns.get(message.id));
    // A reply that was never stored may well repeat what has just gone.
    if (!reply.id && question.wasChanged) follow(reply, null);
  }
  if (wordsOf(exchanges) !== before) explainAnew(chat);
}

function wordsOf(exchanges) {
  return JSON.stringify(exchanges.map(asHistory));
}

function explainAnew({ exchanges }) {
  for (const exchange of exchanges) if (exchange.element.isConnected) exchange.insight.reload();
}

function follow(message, turn) {
  const { text, fate } = message;
  // Not the words as first stored: those lack the secrets, which the model may still need.
  if (!turn || turn.content !== (message.stored ?? turn.content)) message.text = turn?.content ?? "";
  message.stored = turn?.content;
  message.fate = !turn ? "Deleted." : turn.state === "suppressed" ? "Hidden from the model." : "";
  if (message.text === text && message.fate === fate) return;
  message.wasChanged = true;
  message.draw();
}

/** A preview is left out: the gateway would learn it along with the next message. */
function asHistory({ state, question, reply }) {
  if (state !== "answered" || (question.fate && (reply.fate || !reply.text))) return [];
  const words = ({ fate, text }) => (fate ? GONE : text);
  const replies = words(reply) ? [{ role: "assistant", content: words(reply) }] : [];
  return [{ role: "user", content: words(question) }, ...replies];
}

async function answer(chat, exchange, model) {
  const { signal } = (chat.answering = new AbortController());
  const note = (text) => exchange.talk.append(h("p.notice", text));
  const { reply } = exchange;
  let frame;
  try {
    if (model) {
      reply.bubble.setAttribute("aria-busy", true);
      exchange.talk.append(reply.bubble);
      await followMemory(chat);
      const request = { model, messages: exchange.messages(), headers: chat.headers, key: providerKey || session.key };
      const { recallId, status, pieces } = await complete({ ...request, signal });
      exchange.recallId = recallId;
      exchange.wasAccepted = true;
      if (status && status !== "ok") note(`Memory's status: ${status}.`);
      for await (const piece of pieces) {
        reply.text += piece;
        cancelAnimationFrame(frame);
        frame = requestAnimationFrame(reply.draw);
      }
    }
  } catch (error) {
    note(
      signal.aborted ? "Stopped." : `${exchange.wasAccepted ? "The reply broke off" : "No reply"}: ${error.message}`,
    );
  }
  reply.draw();
  reply.bubble.setAttribute("aria-busy", false);
  if (!reply.text) reply.bubble.remove();
  exchange.state = exchange.wasAccepted ? "answered" : "previewed";
  if (!exchange.wasAccepted) exchange.talk.append(teachOffer(exchange));
  chat.answering = null;
  await noteTurns(exchange).catch(() => {}); // the insight reports a failure
  await exchange.insight.reload();
}

async function noteTurns({ recallId, question, chat }) {
  if (recallId) question.id = (await logged(recallId)).question?.id;
  await followMemory(chat);
}

function teachOffer(exchange) {
  // A conversation of its own: the chat's history lacks this message, which would look as if it had been edited away.
  const id = newConversationId();
  const teach = async () => {
    const { headers } = exchange.chat;
    const messages = [{ role: "user", content: exchange.question.text }];
    await memory.post("/conversations", { conversation_id: id, messages }, { headers });
    await memory.post("/flush");
    const { data } = await memory.post("/browse", { conversation_id: id, role: "user" }, { query: { limit: 1 } });
    exchange.state = "taught";
    Object.assign(exchange.question, { id: data[0]?.id, stored: data[0]?.content });
    fill(offer, h("span", "Learned. Ask about it, or find it in the graph."));
    await exchange.insight.reload();
  };
  const offer = h("div.offer", h("span", "This is a preview, and nothing was stored."), button("Learn this", teach));
  return offer;
}
