// Says on every page that the user's memory is paused or in shadow, since the pages then tell what would happen.
import { memory, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { session } from "../lib/session.js";
import { button } from "./controls.js";
import { changed, live } from "./live.js";

const EFFECTS = {
  learning: "Learning is paused. What is known is still recalled, and nothing new is kept.",
  all: "Memory is paused. Nothing is recalled, and nothing new is kept.",
};
const IN_SHADOW = "The roll-out has not reached this user. What they say is learned, but no model is given any of it.";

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
