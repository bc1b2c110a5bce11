"""Reads a whole export, of whatever kind, before any of it is stored: a wrong file then changes nothing."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, Self

from memory_core.errors import InvalidInputError
from memory_core.export import FORMAT
from memory_core.importing.batch import ImportReport
from memory_core.importing.dates import DateOrder
from memory_core.importing.other_exports import ForeignChat, ForeignReader, Json, chat_in, is_temporary, reason_of
from memory_core.importing.own_export import MEMORY_SECTIONS, OwnReader
from memory_core.importing.sources import Progress, Record, Source, records_of
from memory_core.language.redaction import redact
from memory_core.model import utc_now
from memory_core.store.sqlite import Spool

MEMORIES_AT_ONCE = 50
OTHERS_AT_ONCE = 200
BYTES_AT_ONCE = 2**19
GIVE_UP_AFTER = 200  # records, if none of them is of any known kind
USERS_NAMED = 5

KNOWN_KINDS = "a ChatGPT, Claude, Open WebUI, mem0 or mnemogate export, or JSON Lines with `role` and `content`"
_LINK_TO_AN_EXPORT = re.compile(r'"https://[^"]{0,2000}(?:\.zip|export|download)|\.zip".{0,500}"https://')
_HISTORY_SECTIONS = ("", "conversations", "chats", "data", "results", *MEMORY_SECTIONS)


class History:
    """What has been read, on disk unless `in_ram`. `from_user` picks one person out of a file that holds several."""

    def __init__(
        self,
        dates: DateOrder | None = None,
        from_user: str | None = None,
        now: datetime | None = None,
        *,
        in_ram: bool = False,
    ) -> None:
        self.report = ImportReport()
        self._spool = Spool(in_ram=in_ram)
        self._foreign = ForeignReader(self._spool, self.report, dates, now or utc_now())
        self._own = OwnReader(self._spool, dates)
        self._from_user = from_user
        self._users: set[str] = set()
        self._temporary: set[str] = set()
        self._mem0_seen, self._mem0_total, self._has_next_page = 0, 0, False
        self._formats: dict[str, None] = {}
        self._faults_if_own = ImportReport()  # other products have `links` and `feedback` too

    def __len__(self) -> int:
        return self._foreign.count + self._own.memories + (self._own.others if "mnemogate" in self._formats else 0)

    def read(self, source: Source, progress: Progress = lambda *_: None, max_unpacked: int | None = None) -> None:
        """Raises `InvalidInputError`, naming the cause, unless something in the source can be imported."""
        seen = 0
        for seen, record in enumerate(records_of(source, progress, max_unpacked), 1):  # noqa: B007
            try:
                self._take(record)
            except InvalidInputError:
                raise
            except ValueError as error:
                is_history = record.section in _HISTORY_SECTIONS or record.fault
                (self.report if is_history else self._faults_if_own).fault(record.position, reason_of(error))
            except RecursionError:
                self.report.fault(record.position, "nests too deeply")
            if self.report.unreadable >= GIVE_UP_AFTER and not self._formats:
                break
        if "mnemogate" in self._formats:
            for fault in self._faults_if_own.errors:
                self.report.fault(fault.position, fault.reason)
        if self._mem0_seen and (self._has_next_page or self._mem0_seen < self._mem0_total):
            total = f" of {self._mem0_total:,}" * (self._mem0_seen < self._mem0_total)
            warning = f"the file is part of a paged list, with {self._mem0_seen:,}{total} memories; import each page"
            self.report.warnings.append(warning)
        self.report.format = ", ".join(self._formats)
        self._require_something(seen)

    def batches(self) -> Iterator[dict[str, list[dict[str, Any]]]]:
        """Each is a `Batch` as JSON. They are to be taken in in this order."""
        for entries in (self._own.entries("memories"), self._foreign.entries(), self._own.entries("summaries")):
            yield from ({"memories": part} for part in _in_parts(entries, MEMORIES_AT_ONCE))
        for kind, items in self._own.others_by_kind() if "mnemogate" in self._formats else ():
            yield from ({kind: part} for part in _in_parts(items, OTHERS_AT_ONCE))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def _take(self, record: Record) -> None:
        value, section = record.value, record.section
        if record.fault:
            raise ValueError(record.fault)
        if not isinstance(value, dict):
            raise ValueError("is not a JSON object")
        if record.is_wrapper:
            self._take_head(value)
        elif section not in _HISTORY_SECTIONS:
            self._own.add(section, value)
        elif "memory" in value or ("content" in value and not value.keys().isdisjoint(("category_ids", "app"))):
            self._mem0_seen += 1
            if self._is_wanted("mem0", value.get("user_id")):
                self._foreign.add_mem0(value, record.beside or {}, record.position)
        elif section in MEMORY_SECTIONS or "stored_at" in value:
            self._formats["mnemogate"] = None
            self._own.add(section if section in MEMORY_SECTIONS else "memories", value)
        elif chat := chat_in(value):
            if self._is_wanted(chat.format, chat.user):
                self._take_chat(chat, value, record.position)
        elif "turns" not in value or section != "conversations":  # our own list of conversations is derived
            if _LINK_TO_AN_EXPORT.search(json.dumps(value)):
                raise ValueError(
                    "holds only links, as the manifest of a Claude export does; "
                    "download the zip of conversations that it links to, and import that"
                )
            keys = ", ".join(key[:30] for key in list(value)[:6])
            raise ValueError(f"is no conversation, message or memory (its keys: {keys or 'none'})")

    def _take_chat(self, chat: ForeignChat, record: Json, position: str) -> None:
        if not is_temporary(record, chat):
            self._foreign.add_chat(chat, position)
        else:
            self._temporary.add(str(chat.id) if chat.id or chat.is_fragment else position)  # it may have many lines
            self.report.temporary = len(self._temporary)

    def _take_head(self, head: Json) -> None:
        total = head.get("count")
        self._mem0_total = max(self._mem0_total, total if isinstance(total, int) else 0)
        self._has_next_page = bool(head.get("next")) and not total
        if "format" in head and ("exported_at" in head or "mnemogate" in self._formats):
            if head["format"] not in (FORMAT, str(FORMAT)):
                raise InvalidInputError(f"the export is not in format {FORMAT}; upgrade mnemogate to import it")
            if head.get("memories") is not None:
                raise InvalidInputError("the export's `memories` is not a list")
            self._formats["mnemogate"] = None

    def _is_wanted(self, kind: str, user: object) -> bool:
        self._formats[kind] = None
        if user in (None, ""):
            return True
        if len(self._users) <= USERS_NAMED or str(user) == self._from_user:
            self._users.add(str(user))
        return self._from_user in (None, str(user))

    def _require_something(self, seen: int) -> None:
        users = ", ".join(redact(user)[:64] for user in sorted(self._users)[:USERS_NAMED])
        users += ", …" * (len(self._users) > USERS_NAMED)
        if self._from_user is None and len(self._users) > 1:
            raise InvalidInputError(f"the file holds several people's history ({users}); choose one with `from-user`")
        if self._from_user is not None and self._from_user not in self._users:
            raise InvalidInputError(f"the file holds nothing of that user; it names {users or 'nobody'}")
        if not seen:
            raise InvalidInputError("the file is empty")
        if self.report.errors and not len(self):
            first, expected = self.report.errors[0], "" if self._formats else f". Give {KNOWN_KINDS}"
            raise InvalidInputError(f"nothing in the file can be imported: {first.position}: {first.reason}{expected}")


def _in_parts(items: Iterable[dict[str, Any]], most: int) -> Iterator[list[dict[str, Any]]]:
    part: list[dict[str, Any]] = []
    size = 0
    for item in items:
        own_size = len(json.dumps(item))
        if part and (len(part) == most or size + own_size > BYTES_AT_ONCE):
            yield part
            part, size = [], 0
        part.append(item)
        size += own_size
    if part:
        yield part
