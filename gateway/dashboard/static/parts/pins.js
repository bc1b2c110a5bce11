// What a pin has come to, which is not always a place in every block.
import { memory } from "../lib/api.js";

const REASONS = {
  outdated: "it says something that no longer holds",
  policy: "the policy withholds it",
  "no room": "there is no room for it beside the rest of the profile",
};

/** `api` sees the memory as the app that it is pinned for. */
export async function pinned({ id, state, agent_id: agent, project_id: project, visibility }, api = memory) {
  const entry = (await api.all("/priority")).find((each) => each.id === id);
  if (entry?.left_out) return `Pinned, but it stays out of the profile: ${REASONS[entry.left_out]}.`;
  if (entry) return `Pinned. It is now in every block${project ? " in its project" : ""}.`;
  if (["suppressed", "superseded"].includes(state)) return `Pinned, but it is ${state}, and is not recalled.`;
  const places = [agent && visibility === "local" && `the agent ${agent}`, project && `the project ${project}`];
  return `Pinned. It counts only for ${places.filter(Boolean).join(" in ") || "apps that name no agent"}.`;
}
