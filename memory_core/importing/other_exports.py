"""Other products' exports: which of their messages the user really saw, as entries in the order they were said."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, TypeAlias

from cachetools import LRUCache
from pydantic import ValidationError

from memory_core.arguments import MAX_NAME_LENGTH, MAX_TAGS, describe, text_of
from memory_core.dialogue import Dialogue
from memory_core.importing.batch import ImportedMemory, ImportReport, plain
from memory_core.importing.dates import DateOrder, moment_of
from memory_core.language.spoken import spoken
from memory_core.learning.observation import TICK
from memory_core.model import DAY, EXPIRES_AT, Message, digest
from memory_core.store.sqlite import Spool

Json: TypeAlias = Mapping[str, Any]

_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "ai": "assistant", "model": "assistant"}
_UNSPOKEN_ROLES = ("system", "developer", "tool", "function")
_UNSPOKEN_PARTS = ("thinking", "reasoning", "tool_use", "tool_result", "document")
_DATE_KEYS = ("created_at", "timestamp", "create_time", "createdAt", "date", "time")
_CONVERSATION_KEYS = ("conversation_id", "conversationId", "session_id", "chat_id", "thread_id")
# How exports mark a chat that was never meant to be remembered.
TEMPORARY_FLAGS = ("is_do_not_remember", "is_temporary_chat", "is_temporary", "isTemporary")
TEMPORARY_IDS = ("temporary:", "local:")  # Open WebUI
_CITATION = re.compile("\ue200[^\ue200\ue201]*\ue201|【\\d+(?::\\d+)?†[^【】]*】")
_ENTITY = re.compile('\ue200entity\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_WORKINGS = re.compile(r'<details\s+type="(?:reasoning|tool_calls|code_interpreter)".*?(?:</details>|\Z)', re.DOTALL)

OPENING = 2  # a conversation with no id is known by this many of its first messages
INTERLEAVED = 16  # conversations whose lines may take turns in a file


@dataclass(frozen=True, slots=True)
class ForeignMessage:
    role: str
    text: str
    date: object = None  # as the file has it
    name: object = None


@dataclass(frozen=True, slots=True)
class ForeignChat:
    """`read` gives None for a message that is not to be learned, and raises `ValueError` for an unreadable one."""

    format: str
    id: object
    date: object
    messages: Sequence[Any]
    read: Callable[[Json], ForeignMessage | None]
    user: object = None
    is_fragment: bool = False  # one line of a conversation, whose others may be anywhere in the file


def chat_in(record: Json) -> ForeignChat | None:
    """The conversation that a record is, if it is one."""
    if "mapping" in record:
        return _chatgpt(record)
    if "chat_messages" in record:
        return _claude(record)
    if isinstance(record.get("chat"), dict) or isinstance(record.get("history"), dict):
        return _open_webui(record)
    conversation, user = _first(record, _CONVERSATION_KEYS), record.get("user_id")
    if "messages" in record:
        messages, date = _list(record["messages"], "messages"), _first(record, _DATE_KEYS)
        return ForeignChat("messages", conversation or record.get("id"), date, messages, _message, user)
    if "role" in record and "memory" not in record:
        return ForeignChat("messages", conversation, None, [record], _message, user, is_fragment=True)
    return None


def is_temporary(record: Json, chat: ForeignChat) -> bool:
    inner = record["chat"] if isinstance(record.get("chat"), dict) else {}
    ids = (chat.id, inner.get("id"), *map(record.get, _CONVERSATION_KEYS))
    is_flagged = any(record.get(flag) in (True, "true") for flag in TEMPORARY_FLAGS)
    return is_flagged or any(isinstance(key, str) and key.startswith(TEMPORARY_IDS) for key in ids)


def mem0_note(record: Json, beside: Json, now: datetime) -> dict[str, Any] | None:
    """The fields of a memory from mem0's `get_all()` or an OpenMemory backup. None for one that was deleted there."""
    state = record.get("state")
    if state == "deleted":
        return None
    # Our agents keep memories from each other, so mem0's would hide these from the user's own chats.
    origin = {key: record[key] for key in ("agent_id", "app_id", "run_id", "expiration_date") if record.get(key)}
    by_assistant = "assistant" in (record.get("role"), record.get("attributed_to"))
    metadata = origin | dict(_object(record.get("metadata"), "metadata"))
    last_day = moment_of(metadata.get("expiration_date"), "day-first")
    end = last_day and last_day.replace(hour=0, minute=0, second=0, microsecond=0) + DAY
    if end and end > now:
        metadata[EXPIRES_AT] = end.timestamp()
    # A backup gives the categories' names once, before its memories.
    own, listed = _list(record.get("category_ids"), "category_ids"), _list(beside.get("categories"), "categories")
    named = [each.get("name") for each in listed if isinstance(each, dict) and each.get("id") in own]
    return {
        "content": record.get("memory", record.get("content")),
        "role": "assistant" if by_assistant else "note",
        "kind": "note",
        "speaker": record.get("actor_id") or None,
        "tags": record.get("categories") or named[:MAX_TAGS] or None,
        "metadata": metadata,
        "state": "suppressed" if (end and end <= now) or state in ("paused", "archived") else "active",
    }


def _chatgpt(record: Json) -> ForeignChat:
    nodes = _object(record["mapping"], "mapping")
    messages = [node["message"] for node in _branch(nodes, record.get("current_node"), "parent") if node.get("message")]
    key = record.get("conversation_id") or record.get("id")
    return ForeignChat("chatgpt", key, record.get("create_time"), messages, _chatgpt_message)


def _chatgpt_message(message: Json) -> ForeignMessage | None:
    role = _object(message.get("author"), "author").get("role")
    content, marks = _object(message.get("content"), "content"), _object(message.get("metadata"), "metadata")
    if role is None:
        raise ValueError("has no author")
    if (
        role not in ("user", "assistant")
        or content.get("content_type", "text") not in ("text", "multimodal_text")
        or message.get("recipient") not in (None, "all")
        or marks.get("is_visually_hidden_from_conversation")
        or marks.get("is_user_system_message")
        or marks.get("is_thinking_preamble_message")
    ):
        return None
    text = _text(_list(content.get("parts"), "parts"))
    if role == "assistant":
        text = _CITATION.sub("", _ENTITY.sub(r"\1", text))
    return ForeignMessage(role, text, message.get("create_time"))


def _claude(record: Json) -> ForeignChat:
    messages = _list(record["chat_messages"], "chat_messages")
    nodes = {str(each.get("uuid")): each for each in messages if isinstance(each, dict)}
    # Newer exports keep edited and retried messages too, as a tree.
    if len(nodes) == len(messages) and all(each.get("parent_message_uuid") for each in messages[1:]):
        leaf = record.get("current_leaf_message_uuid")
        if any(str(each["parent_message_uuid"]) in nodes for each in messages[1:]):
            messages = _branch(nodes, leaf, "parent_message_uuid")
    user = _object(record.get("account"), "account").get("uuid")
    return ForeignChat("claude", record.get("uuid"), record.get("created_at"), messages, _claude_message, user)


def _claude_message(message: Json) -> ForeignMessage | None:
    role = _role(message.get("sender"))
    # `text` repeats the blocks, with thinking and notices of tool use mixed in.
    text = _text(message.get("content") or message.get("text"))
    return ForeignMessage(role, text, message.get("created_at")) if role else None


def _open_webui(record: Json) -> ForeignChat:
    chat = _object(record.get("chat", record), "chat")
    history = _object(chat.get("history"), "history")
    nodes = _object(history.get("messages"), "history.messages")
    messages = _branch(nodes, history.get("currentId"), "parentId") or _list(chat.get("messages"), "messages")
    key, date = record.get("id") or chat.get("id"), record.get("created_at") or chat.get("timestamp")
    return ForeignChat("open-webui", key, date, messages, _open_webui_message, record.get("user_id"))


def _open_webui_message(message: Json) -> ForeignMessage | None:
    said = _message(message)
    if said is None or said.role == "user":
        return said
    # Newer releases keep a reply as items of the Responses API, and may leave its `content` empty.
    items = (item for item in _list(message.get("output"), "output") if isinstance(item, dict))
    parts = (_text(item.get("content")) for item in items if item.get("type") == "message")
    text = _WORKINGS.sub("", said.text).strip() or "\n\n".join(filter(None, map(str.strip, parts)))
    return ForeignMessage(said.role, text, said.date)


def _message(message: Json) -> ForeignMessage | None:
    if (role := _role(message.get("role"))) is None:
        return None
    if role == "user" and message.keys().isdisjoint(("content", "text")):
        raise ValueError("has no content")
    text = _text(message.get("content", message.get("text")))
    return ForeignMessage(role, text, _first(message, _DATE_KEYS), message.get("name") or None)


def _branch(nodes: Json, leaf: object, parent_key: str) -> list[Json]:
    """From the root to the leaf that was on screen. Where the file names none, that is the last leaf in it."""
    sound = {key: node for key, node in nodes.items() if isinstance(node, dict)}
    if str(leaf) not in sound:
        parents = {str(node.get(parent_key)) for node in sound.values()}
        leaf = next((key for key in reversed(sound) if key not in parents), next(iter(nodes), None))
    path: dict[str, Json] = {}
    while (key := str(leaf)) in nodes:
        if key in path or key not in sound:
            raise ValueError("its messages do not form a tree")
        path[key] = sound[key]
        leaf = sound[key].get(parent_key)
    return list(reversed(path.values()))


def _role(role: object) -> str | None:
    name = str(role).strip().lower()
    if name not in _ROLES and name not in _UNSPOKEN_ROLES:
        raise ValueError("its role is not user, assistant, system or tool")
    return _ROLES.get(name)


def _text(content: object) -> str:
    if isinstance(content, list):
        content = [part for part in content if not (isinstance(part, dict) and part.get("type") in _UNSPOKEN_PARTS)]
    if not isinstance(text := text_of(content), str):
        raise ValueError("its content is not text")
    return text


def _first(record: Json, keys: Sequence[str]) -> object:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), None)


def _object(value: object, name: str) -> Json:
    if not isinstance(value, dict | None):
        raise ValueError(f"its {name} is not an object")
    return value or {}


def _list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list | None):
        raise ValueError(f"its {name} are not a list")
    return value or []


class ForeignReader:
    """Oldest first, so that a fact gives way to a later one, and a request to forget finds what it concerns."""

    def __init__(self, spool: Spool, report: ImportReport, dates: DateOrder | None, now: datetime) -> None:
        self._spool = spool
        self._report = report
        self._dates = dates
        self._now = now
        self._unnamed: str | None = None  # the conversation of the lines that name none
        self._last_read = LRUCache[str, Dialogue](INTERLEAVED)
        self.count = 0

    def add_chat(self, chat: ForeignChat, position: str) -> None:
        lines = list(self._spoken(chat, position))
        if not lines:
            return
        messages = [Message(said.role, said.text) for _, said, _ in lines]
        opening = Dialogue(messages[:OPENING])
        first = [(said.role, opening.redacted(at), date) for at, (_, said, date) in enumerate(lines[:OPENING])]
        conversation = self._conversation_id(chat, first)
        latest = self._spool.get(f"latest {conversation}") if chat.is_fragment else None
        began = latest and datetime.fromisoformat(latest)
        moment = began or next((date for _, _, date in lines if date), None) or self._start_of(chat)
        rank = moment
        texts = self._redacted(conversation, messages)
        if not chat.is_fragment:
            del self._last_read[conversation]
        for (where, said, date), text in zip(lines, texts, strict=True):
            moment = date or moment + TICK
            # Clocks differ, so the file's order holds within a conversation, unless that came line by line.
            rank = moment if chat.is_fragment else max(rank, moment)
            fields = {"role": said.role, "content": text, "speaker": said.name, "conversation_id": conversation}
            self._add(fields | {"provenance": chat.format}, moment, bool(date), rank, where, text)
        if chat.is_fragment:
            self._spool.put(f"latest {conversation}", moment.isoformat())

    def add_mem0(self, record: Json, beside: Json, position: str) -> None:
        if (note := mem0_note(record, beside, self._now)) is None:
            self._report.skipped += 1
            return
        date = moment_of(record.get("created_at"), self._dates)
        self._add(note | {"provenance": "mem0"}, date or self._now, bool(date), date or self._now, position)

    def entries(self) -> Iterator[dict[str, Any]]:
        """An entry's id comes from what was said, where and when, so it is the same in a later, longer export."""
        for entry, is_dated in self._spool.pile("foreign"):
            conversation, role, speaker = entry.get("conversation_id"), entry.get("role", "note"), entry.get("speaker")
            follows, before = self._spool.get(f"last {conversation}") or (None, "")
            saying = digest(conversation, role, speaker, entry["content"], entry["created_at"] if is_dated else before)
            times = (self._spool.get(saying) or 0) + 1
            self._spool.put(saying, times)
            entry["id"] = digest(saying, times)
            if conversation:
                message = Message(role, entry["content"], speaker)
                entry |= {"follows": follows, "fingerprint": fingerprint(message, before)}
                self._spool.put(f"last {conversation}", (entry["id"], entry["content"]))
            yield entry

    def _spoken(self, chat: ForeignChat, position: str) -> Iterator[tuple[str, ForeignMessage, datetime | None]]:
        for number, message in enumerate(chat.messages, 1):
            where = position if chat.is_fragment else f"{position}, message {number}"
            try:
                if not isinstance(message, dict):
                    raise ValueError("is not an object")
                if (said := chat.read(message)) and (text := spoken(said.text, said.role)).strip():
                    yield where, replace(said, text=text), moment_of(said.date, self._dates)
                else:
                    self._report.skipped += 1
            except ValueError as error:
                self._report.fault(where, reason_of(error))

    def _redacted(self, conversation: str, messages: list[Message]) -> list[str]:
        """A message may repeat a secret of those before it, which may have come on earlier lines."""
        dialogue = self._last_read.pop(conversation, Dialogue([])).going_on(messages)
        self._last_read[conversation] = dialogue
        return [dialogue.redacted(position) for position in range(len(dialogue.messages))[-len(messages) :]]

    def _conversation_id(self, chat: ForeignChat, opening: list[tuple[str, str, datetime | None]]) -> str:
        if chat.id not in (None, ""):
            named = str(chat.id)
            return named if len(named) <= MAX_NAME_LENGTH and named.isprintable() else digest(named)
        made = digest(*((role, text, str(date)) for role, text, date in opening))
        if chat.is_fragment:
            made = self._unnamed = self._unnamed or made
        return made

    def _start_of(self, chat: ForeignChat) -> datetime:
        return moment_of(chat.date, self._dates) or self._now + self.count * TICK

    def _add(
        self, fields: Json, at: datetime, is_dated: bool, rank: datetime, position: str, redacted: str | None = None
    ) -> None:
        try:
            entry = ImportedMemory.model_validate({"id": "0", "created_at": at, **fields}, context=redacted)
        except ValidationError as error:
            self._report.fault(position, reason_of(error))
            return
        self._spool.add("foreign", (plain(entry), is_dated), rank.timestamp())
        self.count += 1


def fingerprint(message: Message, before: str) -> str:
    """As a chat request would give it, so that the conversation is known again if it goes on through the gateway."""
    return Dialogue.of_redacted([Message("user", before), message]).fingerprint(1)


def reason_of(error: ValueError) -> str:
    return describe(error.errors()) if isinstance(error, ValidationError) else str(error)
