// Whether memory is at work: the gateway's health, its queue, the turns that it could not learn, and a user's pause.
import { admin, health, memory, send } from "../lib/api.js";
import { h, said } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { capitalised, count, number, when } from "../lib/words.js";
import { badge, button, card, meta } from "./controls.js";
import { ask, openDialog } from "./dialogs.js";
import { changed, live, paged } from "./live.js";

const POLL_MILLISECONDS = 10_000;
const STATES = { ok: ["healthy", "good"], degraded: ["degraded", "warn"], starting: ["starting", "warn"] };
const EFFECTS = {
  learning: "Learning is paused. What is known is still recalled, and nothing new is kept.",
  all: "Memory is paused. Nothing is recalled, and nothing new is kept.",
};
const IN_SHADOW = "The roll-out has not reached this user. What they say is learned, but no model is given any of it.";

export function healthCard(leaving) {
  const region = live(load, "div.stack.close");
  const timer = setInterval(() => document.hidden || region.reload(), POLL_MILLISECONDS);
  leaving.addEventListener("abort", () => clearInterval(timer));
  return card("Health", region);
}

async function load() {
  const [{ status, faults = {} }, queue] = await Promise.all([
    health().catch((error) => (error.status === 503 ? { status: "starting" } : Promise.reject(error))),
    // A queue that is down must not hide the faults that say so.
    session.identity.admin ? admin.get("/queue").catch((error) => error) : null,
  ]);
  const pair = (name, ...value) => [h("dt", name), h("dd", value)];
  const figures = queue &&
    !(queue instanceof Error) && [
      pair("Waiting to be learned", count(queue.jobs, "job")),
      pair("Queue lag", `${queue.lag_seconds.toFixed(1)} s`),
      pair(
        "Dead letters",
        queue.dead_letters ? button(number(queue.dead_letters), showDeadLetters, { style: "link" }) : "0",
      ),
    ];
  return [
    h("dl.pairs", pair("Gateway", badge(...(STATES[status] ?? [status, "warn"]))), figures),
    Object.entries(faults).map(([part, fault]) => h("p.notice", `${capitalised(part)}: ${fault}`)),
    queue instanceof Error && h("p.notice", queue.message),
    !queue && h("small.muted", "Queue lag needs an admin key."),
  ];
}

function showDeadLetters() {
  const list = paged({
    fetchPage: (page) => admin.get("/dead-letters", page),
    row: letterRow,
    whenEmpty: () => h("p.muted", "None is left."),
  });
  const purpose = h("p.muted", "Turns that could not be learned. Replay them once the cause is gone.");
  openDialog("Dead letters", h("div.stack", purpose, list), "drawer");
}

function letterRow({ id, user, within, turns, cause, at }) {
  const replay = async () => {
    await admin.post("/dead-letters/replay", { ids: [id] });
    await changed("Queued again.");
  };
  const discard = () =>
    ask({
      title: "Discard this dead letter?",
      content: h("p", "Its turns will never be learned. This cannot be undone."),
      verb: "Discard for good",
      isDangerous: true,
      action: () => admin.delete(`/dead-letters/${id}`).then(() => void changed("Discarded.")),
    });
  const origin = meta(user && said(user), within && ["within ", said(within)], count(turns, "turn"), when(at));
  return h("li", h("div.grow", said(cause), origin), button("Replay", replay), button("Discard", discard));
}

/** It stands above every page, since under a pause or in shadow the pages only tell what would happen. */
export function pauseNotice() {
  const resume = async () => {
    await send("PUT", "v1/memory/pause", { body: { pause: "none" } });
    await changed("Resumed.");
  };
  const load = async () => {
    const { pause } = await memory.get("/pause").catch(() => ({})); // the page itself reports a failure
    return [
      pause in EFFECTS && h("div.notice", { role: "status" }, h("span", EFFECTS[pause]), button("Resume", resume)),
      session.identity.is_held_out && h("p.notice", { role: "status" }, IN_SHADOW),
    ];
  };
  return live(load, "div.pause.stack.close");
}
