// Says on every page that the user's memory is paused, since nothing that the pages tell of then takes place.
import { memory, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button } from "./controls.js";
import { changed, live } from "./live.js";

const EFFECTS = {
  learning: "Learning is paused. What is known is still recalled, and nothing new is kept.",
  all: "Memory is paused. Nothing is recalled, and nothing new is kept.",
};

export function pauseNotice() {
  const resume = async () => {
    await send("PUT", "v1/memory/pause", { body: { pause: "none" } });
    await changed("Resumed.");
  };
  const load = async () => {
    const { pause } = await memory.get("/pause").catch(() => ({})); // the page itself reports a failure
    return pause in EFFECTS && h("div.notice", { role: "status" }, h("span", EFFECTS[pause]), button("Resume", resume));
  };
  return live(load, "div.pause");
}
