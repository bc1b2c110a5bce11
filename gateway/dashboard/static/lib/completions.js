// A streamed chat completion, through the same path as any app's.
import { eventsOf, send } from "./api.js";

/** Resolves once the provider has accepted the request. `pieces` then yields the reply's text as it comes. */
export async function complete({ model, messages, headers, key, signal }) {
  const body = { model, messages, stream: true };
  const response = await send("POST", "v1/chat/completions", { body, headers, key, signal });
  return {
    recallId: response.headers.get("X-Memory-Recall-Id"),
    status: response.headers.get("X-Memory-Status"),
    pieces: piecesOf(response),
  };
}

async function* piecesOf(response) {
  if (!response.headers.get("Content-Type")?.includes("event-stream")) {
    yield (await response.json()).choices?.[0]?.message?.content ?? "";
    return;
  }
  for await (const chunk of eventsOf(response)) yield chunk.choices?.[0]?.delta?.content ?? "";
}
