// What a pin has come to, which is not always a place in every block.
import { inProject } from "../lib/api.js";

const REASONS = {
  outdated: "it says something that no longer holds",
  policy: "the policy withholds it",
  "no room": "there is no room for it beside the rest of the profile",
};

export async function pinned({ id, state, agent_id: agent, project_id: project }) {
  const entry = (await inProject(project).all("/priority")).find((each) => each.id === id);
  if (entry?.left_out) return `Pinned, but it stays out of the profile: ${REASONS[entry.left_out]}.`;
  if (entry) return `Pinned. It is now in every block${project ? " in its project" : ""}.`;
  if (["suppressed", "superseded"].includes(state)) return `Pinned, but it is ${state}, and is not recalled.`;
  return `Pinned. It counts only for ${agent ? `the agent ${agent}` : "apps that name no agent"}.`;
}
