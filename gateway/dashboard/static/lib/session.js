// Who is looking, and at whom. The key and the chosen user last as long as the tab does.

const STORED_AS = "mnemogate";
const events = new EventTarget();

export const session = {
  key: "",
  /** What the dashboard asks for: `{user, within, agent, project}`. */
  target: {},
  /** What the gateway makes of that: the answer of `/whoami`. */
  identity: null,
  ...JSON.parse(sessionStorage.getItem(STORED_AS)),
};

/** Applies a change of key or user, and draws everything anew. */
export function restart(changes = {}) {
  Object.assign(session, changes);
  sessionStorage.setItem(STORED_AS, JSON.stringify({ key: session.key, target: session.target }));
  events.dispatchEvent(new Event("restart"));
}

export function signOut() {
  restart({ key: "", target: {} });
}

export function onRestart(listener) {
  events.addEventListener("restart", listener);
}
