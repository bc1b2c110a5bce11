// Regions that load their own content, and load it again whenever the memory is changed.
import { fill, h } from "../lib/dom.js";
import { keep, kept } from "../lib/routes.js";
import { number } from "../lib/words.js";
import { button, failure, toast } from "./controls.js";

const FOCUSABLE = "a[href], button:not(:disabled), input, select, textarea, summary";
const listeners = new Set();

/** An element filled with what `load` resolves to. Regions do not nest. */
export function live(load, selector = "div") {
  const region = h(`${selector}.live`, { tabIndex: -1 });
  let latest = 0;
  region.reload = async () => {
    const turn = ++latest;
    region.setAttribute("aria-busy", true);
    const content = await load().catch((error) => failure(error, region.reload));
    if (turn !== latest) return; // a slow answer must not replace a later one
    keepingFocus(region, () => fill(region, content));
    region.setAttribute("aria-busy", false);
    region.dispatchEvent(new Event("loaded", { bubbles: true }));
  };
  queueMicrotask(region.reload);
  return region;
}

/** Call it after any change, which may show anywhere on the page. */
export async function changed(message) {
  if (message) toast(message);
  await Promise.allSettled([...listeners].map((listener) => listener()));
  const regions = document.querySelectorAll(":is(main, dialog[open]) .live"); // a closed dialog lingers for a moment
  await Promise.all([...regions].map((region) => region.reload()));
}

/** For what is kept outside any region. The listener runs before the regions load, until `signal` is aborted. */
export function onChange(listener, signal) {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
}

function keepingFocus(region, replace) {
  const place = [...region.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  replace();
  if (place >= 0) (region.querySelectorAll(FOCUSABLE)[place] ?? region).focus({ preventScroll: true });
}

/**
 * A live list, a page at a time. `fetchPage({limit, offset})` resolves to `{data, total}`.
 * Back returns to the page that was left. Where one page has several lists, each needs its own `name` for that.
 * `start` resolves to the first offset.
 */
export function paged({ fetchPage, row, whenEmpty, limit = 25, name = "offset", start = () => 0 }) {
  let offset;
  const turnTo = async (wanted) => {
    offset = wanted;
    if (region.closest("main")) keep(name, offset);
    await region.reload();
    if (region.getBoundingClientRect().top < 0) region.scrollIntoView();
  };
  const load = async () => {
    offset ??= region.closest("dialog") ? 0 : (kept(name) ?? (await start()));
    const { data, total } = await fetchPage({ limit, offset });
    if (!total) return whenEmpty();
    if (!data.length && offset) {
      offset = Math.max(0, offset - limit); // the last page has been emptied
      return load();
    }
    const pager = h(
      "nav.pager",
      { "aria-label": "More results" },
      h("span", `${number(offset + 1)}–${number(offset + data.length)} of ${number(total)}`),
      button("Previous", () => turnTo(offset - limit), { disabled: !offset }),
      button("Next", () => turnTo(offset + limit), { disabled: offset + limit >= total }),
    );
    return [h("ul.rows", data.map(row)), total > limit && pager];
  };
  const region = live(load);
  region.rewind = () => turnTo(0);
  return region;
}

/** One page of a list that is already at hand. */
export function pageOf(items, { limit, offset }) {
  return { data: items.slice(offset, offset + limit), total: items.length };
}

/** A list that shows its first items, and more on request. */
export function growing(items, row, step = 30) {
  const list = h("ul.rows.tight", items.slice(0, step).map(row));
  const more = button(
    "Show more",
    () => {
      list.append(...items.slice(list.children.length, list.children.length + step).map(row));
      more.hidden = list.children.length === items.length;
    },
    { style: "link" },
  );
  return [list, items.length > step && more];
}
