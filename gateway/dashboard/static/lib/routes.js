// Addresses such as `#/entities?id=e_12`. They hold ids only: never a key, a user's name or remembered words.
// What was typed, paged to or selected is kept in the history's entry instead, where Back and Reload find it.
import { session } from "./session.js";

export function link(page, params = {}) {
  const query = String(new URLSearchParams(params));
  return `#/${page}${query && `?${query}`}`;
}

export function currentRoute() {
  const [name, query] = location.hash.replace(/^#\/?/, "").split("?");
  return { name, params: new URLSearchParams(query) };
}

/** What was kept while another user was open is not this one's. */
function keptValues() {
  return history.state?.whose === JSON.stringify(session.target) ? history.state.values : {};
}

export function kept(name, fallback) {
  const values = keptValues();
  return Object.hasOwn(values, name) ? values[name] : fallback;
}

export function keep(name, value) {
  if (kept(name) === value) return; // browsers limit how often an entry may be replaced
  history.replaceState({ whose: JSON.stringify(session.target), values: { ...keptValues(), [name]: value } }, "");
}

/** Has a control of the page keep its value, under its label. One in a dialog starts empty each time. */
export function keeping(control) {
  const label = control.getAttribute("aria-label");
  control.value = kept(label, control.value);
  control.addEventListener("input", () => control.closest("main") && keep(label, control.value));
  return control;
}
