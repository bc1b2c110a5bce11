"""What a model call takes from the objects before it, and what it leaves for those after.

The conversation of an earlier response is rebuilt from stored turns. No other copy is kept.
"""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gateway.access.identity import Visit
from gateway.chat.turn import RememberedTurn, Turn
from gateway.errors import ApiError, not_bridged
from gateway.objects.ownership import OwnedObjects, is_storable, not_found
from gateway.objects.references import IN_MODEL_CALLS, left_by, made_with, used_by
from gateway.protocols.base import ChatProtocol
from gateway.protocols.messages import Messages
from gateway.protocols.responses import Responses, conversation_of, is_finished, items_of, kind_of
from gateway.providers.base import Call
from gateway.providers.translator import BRIDGED
from gateway.runtime.logs import cause_of
from gateway.runtime.services import Services
from gateway.wire import Json, object_in, objects_in, string_in
from memory_core import Message, StoreError
from memory_core.arguments import MAX_NAME_LENGTH
from memory_core.dialogue import SPEAKING_ROLES, spoken
from memory_core.records import ProviderObject, Thread

log = logging.getLogger(__name__)

_TEXTLESS_FIELDS = ("created_at", "incomplete_details", "model", "previous_response_id", "status", "usage")

REBUILD_SECONDS = 10  # how long a request that cannot go without its history waits for the queue


class ObjectTracker:
    """A request that holds its whole conversation. After `follow`, `body` is for the provider and `messages` for us.

    It `is_guarded` if it goes out under the gateway's key, and so may use only the objects that its caller owns.
    """

    def __init__(self, services: Services, visit: Visit, body: Json, messages: list[Message], is_guarded: bool) -> None:
        self.visit, self.body, self.messages = visit, body, messages
        self.continues: str | None = None
        self._services = services
        self._owned = OwnedObjects(services, visit)
        self._is_guarded = is_guarded

    async def follow(self) -> None:
        if self._is_guarded:
            await self._owned.require(used_by(self.body, IN_MODEL_CALLS))

    async def leave(self, answer: Json, reply: str, turn: Turn) -> None:
        if self._is_guarded:
            await self._owned.claim(self._kept_of(answer))

    def _kept_of(self, answer: Json) -> dict[str, str]:
        return left_by(answer) | ({string_in(answer.get("id")): "chat/completions"} if self.body.get("store") else {})


class MessageTracker(ObjectTracker):
    """Anthropic keeps a message for a while if the request asks for a thread, or for diagnostics of its cache."""

    async def follow(self) -> None:
        if self._is_guarded:
            continued, compared = (self._previous(field) for field in ("thread", "diagnostics"))
            if continued and not await self._is_own(continued):
                message = 'thread_not_found: this user has no such thread; send the whole conversation with "create"'
                raise ApiError(404, message, "thread_not_found")
            if compared and not await self._is_own(compared):  # only a report depends on it, so the chat goes on
                self.body = self.body | {"diagnostics": self.body["diagnostics"] | {"previous_message_id": None}}
        await super().follow()

    def _kept_of(self, answer: Json) -> dict[str, str]:
        is_kept = any(self.body.get(field) is not None for field in ("thread", "diagnostics"))
        return left_by(answer) | ({string_in(answer.get("id")): "messages"} if is_kept else {})

    def _previous(self, field: str) -> str:
        return string_in(object_in(self.body.get(field)).get("previous_message_id"))

    async def _is_own(self, message_id: str) -> bool:
        """A client can do without either id, so a store that is down need not fail its chat."""
        try:
            return bool(await self._owned.find([message_id]))
        except StoreError:
            return False


class ResponseTracker(ObjectTracker):
    """A request whose conversation may lie with earlier responses."""

    _thread = Thread()
    _earlier: Sequence[Message] = ()
    _conversation: str | None = None
    _is_plain = False

    async def follow(self) -> None:
        previous, self._conversation = self.body.get("previous_response_id"), _storable(conversation_of(self.body))
        is_ours = bool(previous and previous.startswith(BRIDGED))
        cited = [item["id"] for item in items_of(self.body) if kind_of(item) == "item_reference"]
        if previous or self._conversation or cited:
            self._thread = await self._find_thread(previous, cited, is_ours)
        if is_ours and not self._thread.is_whole:
            raise self._cannot_continue()
        await super().follow()

        items = [known for item in items_of(self.body) for known in self._looked_up(item)]
        self._is_plain = all(map(_is_plain_message, items))
        self._earlier = self._thread.messages
        if cited and items:
            self.messages = Responses().messages(self.body | {"input": items})
        if self._earlier:
            # With nothing new said, the model's last reply must not pass for the start of its next.
            self.messages = [*self._earlier, *(self.messages if items else [Message("tool", "")])]
        if is_ours or any(item.details.get("bridged") for item in self._thread.items.values()):
            self._write_out(items, previous if is_ours else None)
        inherited = self._thread.responses[-1].conversation_id if self._thread.responses else None
        if self.visit.occasion.conversation_id is None and (name := inherited or self._conversation):
            self.visit = self.visit.with_occasion(conversation_id=name[:MAX_NAME_LENGTH])
        last = self._thread.responses[-1].details if self._thread.responses else {}
        if self.visit.occasion.project_id is None and (project := last.get("project")):
            self.visit = self.visit.with_occasion(project_id=project)
        if last.get("temporary"):
            self.visit = replace(self.visit, writes=False, is_temporary=True)

    async def leave(self, answer: Json, reply: str, turn: Turn) -> None:
        if self.body.get("store") is False and not self.body.get("background"):
            # An app that resends its history resends reasoning too, of which it may have been given only the id.
            made = made_with(answer)
            if self._is_guarded and (set(made.values()) - {"items"} or used_by({"input": answer.get("output")})):
                await self._owned.claim(made)
        elif self._is_guarded or self.visit.owner:
            turns = await asyncio.to_thread(turn.fingerprints, reply, len(self._earlier))
            has_reply = bool(spoken(reply, "assistant").strip())
            response = self._record(answer, turns, has_reply=has_reply, is_verbatim=turn.is_verbatim)
            await self._owned.keep([response, *_made_with(response, answer)])

    def _record(self, answer: Json, turns: list[str] | None, *, has_reply: bool, is_verbatim: bool) -> ProviderObject:
        response_id, output = string_in(answer.get("id")), objects_in(answer.get("output"))
        is_text = turns is not None and all(item.get("type") in ("message", "reasoning") for item in output)
        messages = (string_in(item.get("id")) for item in output if item.get("type") == "message")
        details: Json = {
            "whole": is_text and is_verbatim and self._is_plain,
            "temporary": self.visit.is_temporary,
            "project": self.visit.occasion.project_id,
            "pending": not is_finished(answer),
            "message": next(messages, None) if turns and has_reply else None,
        }
        if response_id.startswith(BRIDGED) and is_text and details["message"]:
            details["response"] = {name: answer.get(name) for name in _TEXTLESS_FIELDS}
        before = next(reversed(self._thread.responses), None)
        return ProviderObject(
            response_id,
            "responses",
            self._owned.arrived_at,
            agent_id=self.visit.occasion.agent_id,
            conversation_id=self.visit.occasion.conversation_id,
            thread=(before.thread if before else self._conversation) or response_id,
            previous=before.id if before else None,
            turns=turns or (),
            details=details,
        )

    async def _find_thread(self, previous: str | None, cited: list[str], is_ours: bool) -> Thread:
        if self.visit.owner is None:
            return Thread()
        patience = REBUILD_SECONDS if is_ours else self._services.settings.recall_deadline_ms / 1000
        try:
            return await self._owned.thread(_storable(previous), self._conversation, cited, patience=patience)
        except StoreError as error:
            if is_ours:
                raise
            log.warning("a response went on without its conversation: %s", cause_of(error))
            return Thread()

    def _looked_up(self, item: Json) -> list[Json]:
        """An item for which a reference stands, where it can be rebuilt. Reasoning is no part of what was said."""
        known = self._thread.items.get(item["id"]) if kind_of(item) == "item_reference" else None
        if known and known.details.get("type") == "reasoning":
            return []
        if known and known.turns and self._thread.has(known):
            return [{"role": "assistant", "content": self._thread.said[known.turns[0]].content}]
        return [item]

    def _write_out(self, items: list[Json], previous: str | None) -> None:
        """No provider holds a bridged response, so what the request takes from one goes into its body."""
        earlier = [{"role": message.role, "content": message.content} for message in self._earlier if previous]
        self.body = self.body | {"input": [*earlier, *items]}
        if previous:
            self.continues = self.body.pop("previous_response_id")

    def _cannot_continue(self) -> ApiError:
        message = (
            "previous_response_id: this model's provider keeps no responses, so one is continued from its user's "
            "stored turns, and those do not hold all of this one (tool calls, attachments and system messages are "
            "never stored); send the whole conversation as `input`"
        )
        return ApiError(400 if self._thread.responses else 404, message, "previous_response_not_found")


def tracker_for(protocol: ChatProtocol) -> type[ObjectTracker]:
    if isinstance(protocol, Responses):
        return ResponseTracker
    return MessageTracker if isinstance(protocol, Messages) else ObjectTracker


def _is_plain_message(item: Json) -> bool:
    has_only_text = all("text" in part for part in objects_in(item.get("content")))
    return kind_of(item) == "message" and item["role"] in SPEAKING_ROLES and has_only_text


def _made_with(response: ProviderObject, answer: Json) -> Iterator[ProviderObject]:
    """A later request may refer to the reply by its id alone."""
    types = {string_in(item.get("id")): item.get("type") for item in objects_in(answer.get("output"))}
    for key, kind in made_with(answer).items():
        turns = response.turns[-1:] if key == response.details["message"] else ()
        details = {"bridged": response.id.startswith(BRIDGED), "type": types.get(key)}
        yield ProviderObject(key, kind, response.created_at, response.agent_id, turns=turns, details=details)


def _storable(object_id: str | None) -> str | None:
    return object_id if object_id and is_storable(object_id) else None


async def answer_for_bridged(services: Services, visit: Visit, call: Call, response_id: str) -> Json:
    """No provider holds a bridged response, so the gateway answers for it, from the stored reply."""
    owned = OwnedObjects(services, visit)
    if (record := (await owned.find([response_id])).get(response_id)) is None:
        raise not_found(response_id)
    action = (call.method, call.path.removeprefix(f"/responses/{response_id}"))
    if action == ("DELETE", ""):
        await owned.release([response_id, record.details.get("message") or ""])
        return {"id": response_id, "object": "response", "deleted": True}
    if action == ("POST", "/cancel"):
        raise ApiError(400, "this response has ended; only a background response can be cancelled", "invalid_value")
    if action != ("GET", "") or "stream=true" in call.query or visit.owner is None or "response" not in record.details:
        raise not_bridged(f"{call.method} {call.path[:200]}", "only a reply that memory has stored can be fetched")
    thread = await owned.thread(response_id, patience=REBUILD_SECONDS)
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
    owned = OwnedObjects(services, visit)
    record = (await owned.find([response_id])).get(response_id)
    if record is None or not record.details.get("pending") or not record.turns:
        return
    thread = await owned.thread(response_id, patience=REBUILD_SECONDS)
    if not thread.has(record):  # its question has been deleted
        return
    project = record.details.get("project")
    as_asked = visit.with_occasion(agent_id=record.agent_id, conversation_id=record.conversation_id, project_id=project)
    # As in the last step of a tool loop, only the reply is new.
    messages = [*thread.messages, Message("tool", "")]
    turn = RememberedTurn(services, as_asked, visit.owner, messages)
    await turn.answered(reply)
    turns = await asyncio.to_thread(turn.fingerprints, reply, len(messages))
    await owned.keep([replace(record, turns=[*record.turns, *(turns or ())], details={"project": project})])
