import { ApiError, identify } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { restart, session } from "../lib/session.js";
import { field, form, submit } from "../parts/controls.js";

export function signInPage() {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const fault = h("p.fault", { role: "alert" }, session.key && "The key that you were using is no longer accepted.");
  const signIn = async () => {
    const key = input.value.trim();
    try {
      await identify({ key, target: {} });
      restart({ key, target: {} });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      fault.textContent = error.status === 401 ? "This gateway does not know that key." : error.message;
    }
  };
  queueMicrotask(() => input.focus());
  return h(
    "main.gate",
    form(
      "form.card.stack",
      signIn,
      h("h1.brand", h("img", { src: "logo.svg", alt: "" }), "mnemogate"),
      field("Gateway key", input, "One of the keys in the gateway's configuration. It is kept until this tab closes."),
      fault,
      submit("Sign in"),
    ),
  );
}
