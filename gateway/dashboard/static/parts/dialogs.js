// Modal dialogs. The browser keeps the focus within them, closes them on Escape, and hands the focus back.
import { debounced, fill, h } from "../lib/dom.js";
import { button, failure, form, submit } from "./controls.js";

/** `kind` is modal, or drawer for one at the side. */
export function openDialog(title, content, kind = "modal") {
  const close = button("Close", () => dialog.close(), { icon: "close", style: "bare" });
  const body = h("div.body", h("header", h("h2", title), close), h("div.faults"), content);
  const dialog = h(`dialog.${kind}`, { "aria-label": title, onclose: () => dialog.remove() }, body);
  if (kind === "drawer") dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Shows a closed drawer again, with what holds now. */
export function reopen(dialog) {
  for (const region of dialog.querySelectorAll(".live")) {
    region.replaceChildren();
    region.reload();
  }
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * Asks before doing `action`, and stays open if that fails. The focus starts on a field, or else on Cancel.
 * `foresee` resolves to what else will be touched, and nothing can be done until that is shown. It is asked again
 * whenever the field that it `dependsOn` changes.
 */
export function ask({ title, content, verb, action, foresee, dependsOn, isDangerous = false }) {
  const cancel = button("Cancel", () => dialog.close());
  const confirm = submit(verb, isDangerous ? "danger" : "primary");
  const effects = foresee && h("div.effects", { "aria-live": "polite" });
  const carryOut = async () => {
    await action(dialog);
    dialog.close();
  };
  const dialog = openDialog(
    title,
    form("form.stack", carryOut, content, effects, h("div.actions.end", cancel, confirm)),
  );
  (dialog.querySelector("input, textarea") ?? cancel).focus();
  if (foresee) showBeforehand(effects, foresee, confirm, dependsOn);
}

function showBeforehand(effects, foresee, confirm, dependsOn) {
  let latest = 0;
  const hold = () => {
    confirm.disabled = true;
    effects.setAttribute("aria-busy", true);
    return ++latest;
  };
  const look = async () => {
    const turn = hold();
    const { found, error } = await foresee().then(
      (found) => ({ found }),
      (error) => ({ error }),
    );
    if (turn !== latest) return;
    fill(effects, error ? failure(error, look) : found);
    effects.setAttribute("aria-busy", false);
    confirm.disabled = Boolean(error);
  };
  const lookSoon = debounced(look, 300);
  dependsOn?.addEventListener("input", () => (hold(), lookSoon()));
  look();
}
