"""Turns other products' conversations and memories into entries, in the order in which they were said."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from cachetools import LRUCache
from pydantic import ValidationError

from memory_core.arguments import MAX_NAME_LENGTH, describe
from memory_core.dialogue import Dialogue
from memory_core.importing.batch import Entry, ImportReport, plain
from memory_core.importing.formats import Chat, Json, Spoken, mem0_note
from memory_core.importing.moments import DateOrder, moment_of
from memory_core.language.spoken import spoken
from memory_core.learning.observation import TICK
from memory_core.model import Message, digest
from memory_core.store.spool import Spool

OPENING = 2  # a conversation with no id is known by this many of its first messages
INTERLEAVED = 16  # conversations whose lines may take turns in a file


class Foreign:
    """Oldest first, so that a fact gives way to a later one, and a request to forget finds what it concerns."""

    def __init__(self, spool: Spool, report: ImportReport, dates: DateOrder | None, now: datetime) -> None:
        self._spool = spool
        self._report = report
        self._dates = dates
        self._now = now
        self._unnamed: str | None = None  # the conversation of the lines that name none
        self._last_read = LRUCache[str, Dialogue](INTERLEAVED)
        self.count = 0

    def add_chat(self, chat: Chat, position: str) -> None:
        lines = list(self._spoken(chat, position))
        if not lines:
            return
        messages = [Message(said.role, said.text) for _, said, _ in lines]
        opening = Dialogue(messages[:OPENING])
        conversation = self._conversation_id(
            chat, [(said.role, opening.redacted(at), date) for at, (_, said, date) in enumerate(lines[:OPENING])]
        )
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
            self._add(fields | {"created_at": moment, "provenance": chat.format}, bool(date), rank, where)
        if chat.is_fragment:
            self._spool.put(f"latest {conversation}", moment.isoformat())

    def add_mem0(self, record: Json, position: str) -> None:
        if (note := mem0_note(record)) is None:
            self._report.skipped += 1
            return
        date = moment_of(record.get("created_at"), self._dates)
        self._add(
            note | {"created_at": date or self._now, "provenance": "mem0"}, bool(date), date or self._now, position
        )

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
                entry |= {
                    "follows": follows,
                    "fingerprint": fingerprint(Message(role, entry["content"], speaker), before),
                }
                self._spool.put(f"last {conversation}", (entry["id"], entry["content"]))
            yield entry

    def _spoken(self, chat: Chat, position: str) -> Iterator[tuple[str, Spoken, datetime | None]]:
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

    def _conversation_id(self, chat: Chat, opening: list[tuple[str, str, datetime | None]]) -> str:
        if chat.id not in (None, ""):
            named = str(chat.id)
            return named if len(named) <= MAX_NAME_LENGTH and named.isprintable() else digest(named)
        made = digest(*((role, text, str(date)) for role, text, date in opening))
        if chat.is_fragment:
            made = self._unnamed = self._unnamed or made
        return made

    def _start_of(self, chat: Chat) -> datetime:
        return moment_of(chat.date, self._dates) or self._now + self.count * TICK

    def _add(self, fields: dict[str, Any], is_dated: bool, rank: datetime, position: str) -> None:
        try:
            entry = Entry.model_validate({"id": "0"} | fields)
        except ValidationError as error:
            self._report.fault(position, reason_of(error))
            return
        self._spool.add("foreign", (plain(entry), is_dated), rank.timestamp())
        self.count += 1


def fingerprint(message: Message, before: str) -> str:
    """As a chat request would give it, so that the conversation is known again if it goes on through the gateway."""
    return Dialogue([Message("user", before), message]).fingerprint(1)


def reason_of(error: ValueError) -> str:
    return describe(error.errors()) if isinstance(error, ValidationError) else str(error)
