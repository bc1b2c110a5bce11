// Modal dialogs. The browser keeps the focus within them, closes them on Escape, and hands the focus back.
import { h } from "../lib/dom.js";
import { button, form, submit } from "./controls.js";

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

/** Asks before doing `action`, and stays open if that fails. The focus starts on a field, or else on Cancel. */
export function ask({ title, content, verb, action, isDangerous = false }) {
  const cancel = button("Cancel", () => dialog.close());
  const carryOut = async () => {
    await action();
    dialog.close();
  };
  const buttons = h("div.actions.end", cancel, submit(verb, isDangerous ? "danger" : "primary"));
  const dialog = openDialog(title, form("form.stack", carryOut, content, buttons));
  (dialog.querySelector("input, textarea") ?? cancel).focus();
}
