// Buttons, fields and the other small things that every page is made of.
import { fill, h } from "../lib/dom.js";
import { keeping, kept, link } from "../lib/routes.js";
import { percent } from "../lib/words.js";
import { icon } from "./icons.js";

const TOAST_MILLISECONDS = 5000;
const TABS = { memories: "Turns and notes", rules: "Rules", clusters: "Clusters", signals: "Signal log" };

export function toast(message) {
  const element = h("div.toast", message);
  document.getElementById("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS);
}

/** An error stays until it is dismissed. In a dialog it is shown there, since all else is then out of reach. */
function report(error, dialog) {
  const home = dialog?.open ? dialog.querySelector(".faults") : document.getElementById("toasts");
  const dismiss = button("Dismiss", () => element.remove(), { icon: "close", style: "bare" });
  const element = h("div.toast.bad", { role: "alert" }, h("span", error.message), dismiss);
  home.replaceChildren(element);
}

/** Runs one action at a time for an element. It is not disabled meanwhile, for that would drop the keyboard's focus. */
async function attempt(element, action) {
  if (element.hasAttribute("data-working")) return;
  element.toggleAttribute("data-working", true);
  const dialog = element.closest("dialog"); // the action may redraw the element away
  try {
    await action();
  } catch (error) {
    report(error, dialog);
  } finally {
    element.toggleAttribute("data-working", false);
  }
}

/** `style` is primary, danger, quiet, link, chip, or bare for the icon alone. */
export function button(label, action, { icon: name, style = "plain", ...properties } = {}) {
  const isBare = style === "bare";
  const element = h(
    `button.button.${style}`,
    { type: "button", ...(isBare && { title: label, "aria-label": label }), ...properties },
    name && icon(name),
    !isBare && h("span", label),
  );
  element.onclick = () => attempt(element, action);
  return element;
}

export function submit(label, style = "primary") {
  return h(`button.button.${style}`, { type: "submit" }, label);
}

export function form(selector, action, ...children) {
  const element = h(selector, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    attempt(element, action);
  };
  return element;
}

export function field(label, control, hint) {
  return h("div.field", h("label", h("span", label), control), hint && h("small", hint));
}

export function searchBox(label, oninput) {
  return keeping(h("input.grow", { type: "search", placeholder: label, "aria-label": label, oninput }));
}

/** `options` maps values to their labels. `offer` adds those that had to be fetched. */
export function select(label, options, onchange) {
  const element = h("select", { "aria-label": label, onchange });
  element.offer = (more, chosen = element.value) => {
    const all = new Map([...Object.entries(options), ...Object.entries(more)]);
    if (!all.has(chosen)) all.set(chosen, chosen);
    fill(
      element,
      [...all].map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
    );
  };
  element.offer({}, kept(label, Object.keys(options)[0]));
  return keeping(element);
}

export function toggle(label, isOn, action) {
  const element = h("button.switch", { type: "button", role: "switch", "aria-checked": isOn, "aria-label": label });
  element.onclick = () => attempt(element, () => action(!isOn));
  return element;
}

export function badge(text, tone = "plain") {
  return h(`span.badge.${tone}`, text);
}

export function meter(share, label, tone = "plain") {
  const bar = h("span");
  bar.style.width = percent(Math.min(1, Math.max(0, share)));
  return h(`span.meter.${tone}`, { role: "img", "aria-label": label, title: label }, bar);
}

export function heading(title, purpose, ...actions) {
  return h("header.heading", h("div", h("h1", title), h("div.purpose", purpose)), h("div.actions", actions));
}

export function card(title, ...children) {
  return h("section.card", { "aria-label": title }, h("h2", title), children);
}

/** Says that there is nothing here, and what to do about it. */
export function empty(title, advice, ...actions) {
  return h("div.empty", h("strong", title), h("p", advice), actions);
}

export function toChat() {
  return h("a.button.primary", { href: link("chat") }, "Open the chat");
}

/** To a page's list. Straight from there it is Back, which keeps the search. */
export function backLink(page) {
  const onclick = (event) => {
    const before = window.navigation?.entries()[navigation.currentEntry.index - 1];
    if (!before?.url.endsWith(link(page))) return;
    event.preventDefault();
    history.back();
  };
  return h("a.back", { href: link(page), onclick }, `← All ${page}`);
}

export function failure(error, retry) {
  return h("div.notice.bad", { role: "alert" }, h("span", error.message), retry && button("Try again", retry));
}

/** Small facts about a row, with dots between them. */
export function meta(...items) {
  return h(
    "div.meta",
    items.filter(Boolean).map((item) => h("span", item)),
  );
}

/** The head that the pages under Memories share. */
export function memoriesHead(current, purpose, ...actions) {
  const tabs = Object.entries(TABS).map(([name, title]) =>
    h("a", { href: link(name), "aria-current": name === current ? "page" : "false" }, title),
  );
  return [heading("Memories", purpose, ...actions), h("nav.tabs", { "aria-label": "Kinds of memory" }, tabs)];
}
