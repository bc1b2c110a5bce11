// Every call to the gateway's public API.
import { restart, session } from "./session.js";

const ROOT = new URL("..", location.href).href; // whatever prefix /ui/ is served under
const LARGEST_PAGE = 5000;

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.status = status;
  }
}

/** A name as a part of a path. A browser would take dots for steps, and so make another call than was meant. */
export function segment(name) {
  if (name === "." || name === "..") throw new ApiError(`a browser cannot put the name “${name}” in a path`);
  return encodeURIComponent(name);
}

/** The base URL that reaches the target; the user's own name goes in a header. */
function baseOf({ within }) {
  return within ? `${ROOT}u/${segment(within)}/` : ROOT;
}

/** `fetch` takes a header's value as bytes, one to a character. */
function asBytes(text) {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

/** Makes a call as `target`, and returns its response if that is a success. */
export async function send(method, path, { body, headers, target = session.target, key = session.key, signal } = {}) {
  const url = baseOf(target) + path;
  const all = {
    ...(body?.constructor === Object && { "Content-Type": "application/json" }),
    ...(key && { Authorization: `Bearer ${asBytes(key)}` }),
    ...(target.user && { "X-User-Id-Encoded": encodeURIComponent(target.user) }),
    ...(target.agent && { "X-Agent-Id": asBytes(target.agent) }),
    ...(target.project && { "X-Project-Id": asBytes(target.project) }),
    ...headers,
  };
  const payload = body instanceof Blob ? body : JSON.stringify(body);
  let response;
  try {
    response = await fetch(url, { method, headers: all, body: payload, signal, cache: "no-store" });
  } catch (error) {
    throw signal?.aborted ? error : new ApiError("the gateway cannot be reached. Is it still running?");
  }
  if (response.ok) return response;
  const message = (await response.json().catch(() => null))?.error?.message;
  throw new ApiError(String(message ?? `the answer was HTTP ${response.status}`), response.status);
}

async function json(method, path, options) {
  return (await send(method, path, options)).json();
}

/** What the events of a streamed response hold. One that reports an error is thrown. */
export async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part = {}; !part.done;) {
    part = await reader.read();
    const lines = (rest + (part.value ?? "\n")).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      const data = line.startsWith("data:") ? line.slice(5).trim() : "";
      if (!data || data === "[DONE]") continue;
      const event = JSON.parse(data);
      if (event.error) throw new ApiError(String(event.error.message ?? event.error));
      yield event;
    }
  }
}

export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** The calls under one prefix. If the key has been withdrawn meanwhile, the sign-in page comes back. */
function client(prefix, fixed = {}) {
  const call = (method, path, options) =>
    json(method, prefix + path, { ...options, ...fixed }).catch((error) => {
      if (error.status === 401) restart();
      throw error;
    });
  return {
    get: (path, query) => call("GET", withQuery(path, query)),
    post: (path, body, { query, headers } = {}) => call("POST", withQuery(path, query), { body, headers }),
    patch: (path, body) => call("PATCH", path, { body }),
    delete: (path, options) => call("DELETE", path, options),
    /** Every item of a paged list; with a `body`, of one that is asked for by POST. */
    async all(path, query, body) {
      const items = [];
      for (;;) {
        const part = withQuery(path, { ...query, limit: LARGEST_PAGE, offset: items.length });
        const page = await call(body ? "POST" : "GET", part, { body });
        items.push(...page.data);
        if (!page.has_more) return items;
      }
    },
  };
}

export const memory = client("v1/memory");
const memoryAs = (changes) => client("v1/memory", { target: { ...session.target, ...changes } });
export const inProject = (project) => (project ? memoryAs({ project }) : memory);
/** The calls as the app that stored this memory would make them, for facts and rules differ by agent and project. */
export const asSeenBy = ({ agent_id: agent, project_id: project }) => memoryAs({ agent, project });
export const admin = client("v1/admin", { target: {} });

export const identify = (options) => json("GET", "v1/memory/whoami", options);
export const listModels = (key) => json("GET", "v1/models", { key });
export const health = () => json("GET", "health/ready", { target: {} });

/** For a call about something that may have gone meanwhile. */
export function nullIfGone(error) {
  if (error.status === 404) return null;
  throw error;
}

/** The memories with these ids that still exist, oldest first. In a project, a fact may come from outside it. */
export async function memoriesById(ids) {
  return ids.length ? memoryAs({ project: "" }).all("/browse", {}, { ids, oldest_first: true }) : [];
}

/** What an app gives as its base URL in order to be the current user, or the one whom that user is within. */
export function appBaseUrl() {
  const { outer, user } = session.identity;
  return `${ROOT}${outer && !session.target.within ? "" : `u/${encodeURIComponent(outer ?? user)}/`}v1`;
}

/** A chat, by the same path as any app's. It resolves once the provider accepts, and `pieces` then yields the reply. */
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
