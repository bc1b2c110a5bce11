// Numbers, times and records, in words.
import { h } from "./dom.js";

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const number = (value) => value.toLocaleString("en");
export const percent = (share) => `${Math.round(share * 100)}%`;
export const date = (iso) => DATE.format(new Date(iso));
export const spaced = (name) => name.replaceAll("_", " ");
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function count(amount, one, many = `${one}s`) {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

export function shortened(text, length) {
  const letters = [...text.slice(0, 2 * length + 1)];
  return letters.length > length
    ? `${letters
        .slice(0, length - 1)
        .join("")
        .trimEnd()}…`
    : text;
}

/** "3 days ago" for what is recent, and otherwise the date. */
export function when(iso) {
  return h("time", { dateTime: iso, title: MOMENT.format(new Date(iso)) }, ago(iso));
}

function ago(iso) {
  const minutes = (Date.now() - new Date(iso)) / 60_000;
  if (Math.abs(minutes) < 1) return "just now";
  if (minutes < 0 || minutes > 7 * 24 * 60) return date(iso);
  if (minutes < 60) return RELATIVE.format(-Math.floor(minutes), "minute");
  if (minutes < 24 * 60) return RELATIVE.format(-Math.floor(minutes / 60), "hour");
  return RELATIVE.format(-Math.round(minutes / (24 * 60)), "day");
}

/** "Hedda lives in Hamburg", "User's sister is Sunniva". A suggestion has no phrase, and reads as its three parts. */
export function sentence({ subject, predicate, object, phrase }) {
  const name = subject.replace(/^user\b/, "User");
  if (!phrase) return `${name} · ${spaced(predicate)} · ${object}`;
  const isPossessive = phrase.replace(/[- ]/g, "_").startsWith(`${predicate}_is_`);
  return `${name}${isPossessive ? "'s" : ""} ${phrase}`;
}

/** Stated, inferred, suggested or retired. */
export function standingOf(fact) {
  if (fact.suggested) return "suggested";
  if (fact.state !== "current") return "retired";
  return fact.inferred ? "inferred" : "stated";
}

/** Whether an entity's name, or any that it also goes by, has this text. */
export function isCalled({ name, aliases = [] }, text) {
  return [name, ...aliases].some((each) => each.toLowerCase().includes(text.trim().toLowerCase()));
}
