"""Earlier responses: their conversation, rebuilt from stored turns, and calls on them. No other copy is kept."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from gateway.access.identity import Visit
from gateway.chat.turn import RememberedTurn
from gateway.errors import ApiError
from gateway.objects.holdings import Holdings, not_found
from gateway.protocols.responses import Responses, is_finished
from gateway.providers.base import Call, not_bridged
from gateway.runtime.services import Services
from gateway.wire import Json
from memory_core import Message, Owner
from memory_core.service import Thread

REBUILD_SECONDS = 10  # how long a request that cannot go without its history waits for the queue


@dataclass(frozen=True, slots=True)
class Lead:
    """What a request says of its past: the response or conversation that it continues, and the items that it cites."""

    previous: str | None = None
    conversation: str | None = None
    item_ids: Sequence[str] = ()

    async def follow(self, services: Services, holdings: Holdings, owner: Owner, patience: float) -> Thread:
        read = partial(holdings.registry.thread, self.previous, self.conversation, self.item_ids)
        thread = await asyncio.to_thread(read)
        if all(map(thread.has, (*thread.responses[-1:], *thread.items.values()))):
            return thread
        await services.inbox.flush_within(owner, patience)  # its last turns may still be in the queue
        return await asyncio.to_thread(read)


async def answer_for_bridged(services: Services, visit: Visit, call: Call, response_id: str) -> Json:
    """No provider holds a bridged response, so the gateway answers for it, from the stored reply."""
    holdings = Holdings(services, visit)
    if (record := (await holdings.find([response_id])).get(response_id)) is None:
        raise not_found(response_id)
    action = (call.method, call.path.removeprefix(f"/responses/{response_id}"))
    if action == ("DELETE", ""):
        await holdings.release([response_id, record.details.get("message") or ""])
        return {"id": response_id, "object": "response", "deleted": True}
    if action == ("POST", "/cancel"):
        raise ApiError(400, "this response has ended; only a background response can be cancelled", "invalid_value")
    if action != ("GET", "") or "stream=true" in call.query or visit.owner is None or "response" not in record.details:
        raise not_bridged(f"{call.method} {call.path[:200]}", "only a reply that memory has stored can be fetched")
    thread = await Lead(response_id).follow(services, holdings, visit.owner, REBUILD_SECONDS)
    if (reply := thread.said.get(record.turns[-1])) is None:
        raise not_found(response_id)
    content = [{"type": "output_text", "text": reply.content, "annotations": []}]
    message = {"id": record.details["message"], "type": "message", "role": "assistant", "status": "completed"}
    head: Json = {"id": response_id, "object": "response", "parallel_tool_calls": True, "tool_choice": "auto"}
    return head | dict(record.details["response"]) | {"tools": [], "output": [message | {"content": content}]}


async def learn_background_reply(services: Services, visit: Visit, response: Json, response_id: str) -> None:
    """The reply of a background response first passes through the gateway when the app fetches it."""
    reply = Responses().reply(response)
    if visit.owner is None or not visit.writes or not reply or not is_finished(response):
        return
    holdings = Holdings(services, visit)
    record = (await holdings.find([response_id])).get(response_id)
    if record is None or not record.details.get("pending") or not record.turns:
        return
    thread = await Lead(response_id).follow(services, holdings, visit.owner, REBUILD_SECONDS)
    if not thread.has(record):  # its question has been deleted
        return
    names = {"agent_id": record.agent_id, "conversation_id": record.conversation_id}
    names["project_id"] = record.details.get("project")
    as_asked = replace(visit, occasion=visit.occasion.model_copy(update=names))
    # As in the last step of a tool loop, only the reply is new.
    messages = [*thread.messages, Message("tool", "")]
    turn = RememberedTurn(services, as_asked, visit.owner, messages)
    await turn.answered(reply)
    turns = await asyncio.to_thread(turn.fingerprints, reply, len(messages))
    details = {"project": names["project_id"]}
    await holdings.keep([replace(record, turns=[*record.turns, *(turns or ())], details=details)])
