"""Documents that are recalled for all of a tenant's users, or for one user and all those within.

Each section is a note of an owner whom no request can name, so it has the same store, index and ranking as any memory.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from markdown_it import MarkdownIt
from pydantic import TypeAdapter

from memory_core.arguments import Name, checked, require
from memory_core.engine import Engine
from memory_core.errors import NotFoundError
from memory_core.language.redaction import redact
from memory_core.language.text import one_line
from memory_core.language.words import words
from memory_core.learning.admission import require_room_to_change
from memory_core.model import SECTION, MemoryRecord, Owner, new_id

MAX_HEADING = 80

_NAME = TypeAdapter[str](Name)
_MARKDOWN = MarkdownIt("commonmark").disable(["inline", "html_block"])
_FRONT_MATTER = re.compile(r"--- *\n\w[\w-]*:.*?\n--- *\n", re.DOTALL)
_NO_TEXT = re.compile(r"\A(?:%PDF|\{\\rtf)|\x00")


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    characters: int
    stored_at: datetime


class Documents:
    """Those of a tenant; with a `user`, those of that user."""

    def __init__(self, engine: Engine, tenant: str, user: str | None = None) -> None:
        self._engine, self._shelf = engine, Owner("", tenant, user)

    def put(self, name: str, content: str | bytes) -> Document:
        """Stores plain text or Markdown, less its secrets, in the place of any document of that name."""
        with checked("name"):
            _NAME.validate_python(name)
        engine, text, old = self._engine, redact(_as_text(content)), self._sections(name)
        if text == "".join(section.content for section in old):  # so that conversations keep the provider's cache
            return _described(old)
        require_room_to_change(engine, self._shelf, 1, len(text) - sum(len(section.content) for section in old))
        fields = {"created_at": (now := engine.clock()), "stored_at": now, "source": name, "conversation_id": name}
        fields |= {"role": "note", "kind": "document"}
        sections = [
            MemoryRecord(id=SECTION + new_id(), content=part, provenance=path or None, tags=(path,), **fields)  # type: ignore[arg-type]
            for path, part in sections_of(text)
        ]
        passages = engine.encoder.passages(sections, engine.speakers(self._shelf))
        with engine.indexes.writing(self._shelf, create=True) as ledger:
            ledger.memories.remove(section.id for section in ledger.memories.in_conversation(name))
            ledger.memories.add(sections)
            ledger.passages.add(passage for own in passages.values() for passage in own)
        if old:
            self._wipe(old)
        return _described(sections)

    def all(self) -> list[Document]:
        with self._engine.indexes.open(self._shelf) as index:
            sections = sorted(index.memories.values(), key=lambda section: section.source)
        return [_described(list(own)) for _, own in groupby(sections, lambda section: section.source)]

    def text(self, name: str) -> str:
        return "".join(section.content for section in self._found(name))

    def remove(self, name: str) -> None:
        old = self._found(name)
        with self._engine.indexes.writing(self._shelf) as ledger:
            ledger.memories.remove(section.id for section in ledger.memories.in_conversation(name))
        self._wipe(old)

    def _wipe(self, sections: list[MemoryRecord]) -> None:
        self._engine.store.erase_passages(self._shelf.namespace, {section.id for section in sections})
        self._engine.finish_deletion()

    def _sections(self, name: str) -> list[MemoryRecord]:
        with self._engine.store.reading(self._shelf) as ledger:
            return ledger.memories.in_conversation(name)

    def _found(self, name: str) -> list[MemoryRecord]:
        if not (sections := self._sections(name)):
            raise NotFoundError(f"no document {name[:64]!r}")
        return sections


def sections_of(text: str) -> Iterator[tuple[str, str]]:
    """They cover the text without gaps, each with the headings above it. A heading alone stays with what follows."""
    lines, front = text.split("\n"), _FRONT_MATTER.match(text)
    tokens = _MARKDOWN.parse("\n" * front[0].count("\n") + text[front.end() :] if front else text)
    path: dict[str, str] = {}
    start, has_body = 0, False
    for at, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        if token.type == "heading_open":
            if has_body:
                yield " > ".join(path.values()), "\n".join([*lines[start : token.map[0]], ""])
                start = token.map[0]
            path = {tag: title for tag, title in path.items() if tag < token.tag}
            path[token.tag] = one_line(tokens[at + 1].content)[:MAX_HEADING]
        has_body = token.type != "heading_open"
    yield " > ".join(path.values()), "\n".join(lines[start:])


def _as_text(content: str | bytes) -> str:
    try:
        text = content if isinstance(content, str) else content.decode(json.detect_encoding(content))
    except UnicodeError:
        text = "\x00"
    require(not _NO_TEXT.search(text), "the document", "plain text or Markdown, saved as UTF-8 or UTF-16")
    require(bool(words(text)), "the document", "some text, and is empty")
    return re.sub(r"\r\n?", "\n", text)


def _described(sections: list[MemoryRecord]) -> Document:
    return Document(sections[0].source, sum(len(section.content) for section in sections), sections[0].stored_at)
