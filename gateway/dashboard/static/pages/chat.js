import { listModels, memory } from "../lib/api.js";
import { complete } from "../lib/completions.js";
import { fill, h, said } from "../lib/dom.js";
import { onRestart, session } from "../lib/session.js";
import { button, empty, heading, submit } from "../parts/controls.js";
import { insight } from "../parts/insight.js";
import { live } from "../parts/live.js";

export const CONVERSATION_PREFIX = "dashboard-";
const MODEL_STORED_AS = "mnemogate-model";
const OPENERS = ["I moved to Vienna last week.", "From now on, answer in one sentence.", "What should I cook tonight?"];

// The conversation outlasts a visit to another page, but not a change of user. The provider's key is never stored.
let chat = newChat();
let providerKey = "";
onRestart(() => {
  chat.answering?.abort();
  chat = newChat();
  providerKey = "";
});

function newConversationId() {
  return CONVERSATION_PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("");
}

function newChat() {
  const headers = {
    "X-Conversation-Id": newConversationId(),
    "X-Timezone": Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC",
  };
  return { headers, exchanges: [], answering: null };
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
    stop.hidden = true;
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
    for (const exchange of chat.exchanges) exchange.insight.reload(); // something may have been deleted since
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
  const input = h("input", { type: "password", placeholder: label, "aria-label": label, autocomplete: "off" });
  input.value = providerKey;
  input.oninput = () => (providerKey = input.value.trim());
  input.onchange = model.offerModels;
  return input;
}

/** `state` goes from `asking` to `answered`, or to `previewed` and then, on request, `taught`. */
function newExchange(question) {
  const exchange = { question, state: "asking", reply: said(""), verdict: {}, chat };
  exchange.messages = [...chat.exchanges.flatMap(asHistory), { role: "user", content: question }];
  exchange.talk = h("div.talk", h("p.bubble.mine", said(question)));
  exchange.insight = live(() => insight(exchange), "aside.card.insight");
  exchange.element = h("article.exchange", exchange.talk, exchange.insight);
  return exchange;
}

/** A preview is left out: the gateway would learn it along with the next message. */
function asHistory({ state, question, reply }) {
  if (state !== "answered") return [];
  const replies = reply.textContent ? [{ role: "assistant", content: reply.textContent }] : [];
  return [{ role: "user", content: question }, ...replies];
}

async function answer(chat, exchange, model) {
  const { signal } = (chat.answering = new AbortController());
  const note = (text) => exchange.talk.append(h("p.notice", text));
  const bubble = h("p.bubble.theirs", { "aria-busy": true }, exchange.reply);
  try {
    if (model) {
      exchange.talk.append(bubble);
      const request = { model, messages: exchange.messages, headers: chat.headers, key: providerKey || session.key };
      const { recallId, status, pieces } = await complete({ ...request, signal });
      exchange.recallId = recallId;
      exchange.wasAccepted = true;
      if (status && status !== "ok") note(`Memory's status: ${status}.`);
      for await (const piece of pieces) exchange.reply.append(piece);
    }
  } catch (error) {
    note(
      signal.aborted ? "Stopped." : `${exchange.wasAccepted ? "The reply broke off" : "No reply"}: ${error.message}`,
    );
  }
  bubble.setAttribute("aria-busy", false);
  if (!exchange.reply.textContent) bubble.remove();
  exchange.state = exchange.wasAccepted ? "answered" : "previewed";
  if (!exchange.wasAccepted) exchange.talk.append(teachOffer(exchange));
  chat.answering = null;
  await exchange.insight.reload();
}

function teachOffer(exchange) {
  // A conversation of its own: the chat's history lacks this message, which would look as if it had been edited away.
  const id = newConversationId();
  const teach = async () => {
    const { headers } = exchange.chat;
    const messages = [{ role: "user", content: exchange.question }];
    await memory.post("/conversations", { conversation_id: id, messages }, { headers });
    await memory.post("/flush");
    const { data } = await memory.post("/browse", { conversation_id: id, role: "user" }, { query: { limit: 1 } });
    Object.assign(exchange, { state: "taught", turnId: data[0]?.id });
    fill(offer, h("span", "Learned. Ask about it, or find it in the graph."));
    await exchange.insight.reload();
  };
  const offer = h("div.offer", h("span", "This is a preview, and nothing was stored."), button("Learn this", teach));
  return offer;
}
