// Choosing whose memory to look at.
import { ApiError, admin, identify } from "../lib/api.js";
import { debounced, h, said } from "../lib/dom.js";
import { currentRoute, link } from "../lib/routes.js";
import { restart, session } from "../lib/session.js";
import { count } from "../lib/words.js";
import { field, searchBox } from "./controls.js";
import { ask } from "./dialogs.js";
import { icon } from "./icons.js";
import { paged } from "./live.js";

const USUAL_USER = "me"; // as in the base URL that `mnemogate serve` prints

/** Whom to show when nothing names a user. */
export async function firstUser() {
  const { data } = session.identity.admin ? await admin.get("/users", { limit: 100 }) : { data: [] };
  const { user, within } = data.find((each) => each.user === USUAL_USER && !each.within) ?? data[0] ?? {};
  return { user: user ?? USUAL_USER, within };
}

export function userButton() {
  const { user, within, tenant } = session.identity;
  const { agent, project } = session.target;
  const place = [within ? `within ${within}` : `tenant ${tenant}`, agent && `agent ${agent}`, project].filter(Boolean);
  return h(
    "button.who",
    { onclick: chooseUser, title: "Choose a user" },
    h("span.avatar", { "aria-hidden": true }, [...user.trim()][0]),
    h("span.names", h("strong", { dir: "auto" }, user), h("small", place.join(" · "))),
    icon("choose"),
  );
}

function chooseUser() {
  const { identity, target } = session;
  const fixedOuter = target.within ? null : identity.outer;
  const user = h("input", { value: identity.user, required: true, maxLength: 256, autocomplete: "off" });
  const within = h("input", { value: target.within ?? "", maxLength: 256, autocomplete: "off" });
  const agent = h("input", { value: target.agent ?? "", maxLength: 256, autocomplete: "off" });
  const project = h("input", { value: target.project ?? "", maxLength: 256, autocomplete: "off" });
  ask({
    title: "Choose a user",
    verb: "Open",
    action: () =>
      open({ user: user.value, within: within.value, agent: agent.value.trim(), project: project.value.trim() }),
    content: [
      identity.admin && !fixedOuter && directory(user, within),
      field("User", user, fixedOuter && `This key opens ${fixedOuter}. Any other name is a user within them.`),
      !fixedOuter && field("Within", within, "Only if an app named this user under another user's URL or key."),
      field("Agent", agent, "Facts and rules differ by agent. Leave it empty for apps that send no X-Agent-Id."),
      field("Project", project, "Shows that project's memories and rules. Each memory names its project."),
    ],
  });
}

/** What is typed here goes into the fields too, so that Enter opens that user and not the one who was open. */
function directory(userField, withinField) {
  const rewind = debounced(() => list.rewind());
  const search = searchBox("Find by the start of a name", () => {
    [userField.value, withinField.value] = [search.value, ""];
    rewind();
  });
  const row = ({ user, within, memories }) =>
    h(
      "li",
      h(
        "button.pick",
        { type: "button", onclick: () => show({ user, within }) },
        h("span.grow", said(user), within && h("small", " within ", said(within))),
        h("small", count(memories, "memory", "memories")),
      ),
    );
  const list = paged({
    fetchPage: (page) => admin.get("/users", { ...page, prefix: search.value }),
    row,
    whenEmpty: () => h("p.muted", "Nobody of that name has anything stored."),
    limit: 6,
  });
  return [search, list];
}

/** The gateway takes a blank name or a `{{TEMPLATE}}` for none, and would quietly show somebody else. */
async function open(target) {
  const { user, outer } = await identify({ target });
  if (user !== target.user || (target.within && (outer !== target.within || !outer.trim()))) {
    throw new ApiError("the gateway does not take that as a user's name.");
  }
  show(target);
}

function show(target) {
  history.replaceState(null, "", link(currentRoute().name)); // any ids in the address were the last user's
  restart({ target });
}
