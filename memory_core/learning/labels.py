"""Makes the records of notes and summaries, and works out any memory's category, tags and importance."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from memory_core.arguments import Labels, Note
from memory_core.engine import Engine
from memory_core.language.redaction import redact, redact_values
from memory_core.language.traits import traits
from memory_core.language.words import STOP_WORDS, data, terms, words
from memory_core.model import GIVEN_READING, MemoryRecord, Role, Viewer

EXCERPT = 2000
MAX_TAGS = 5
RATED_AT_ONCE = 20

CATEGORIES = {name: frozenset(terms(cues)) for name, cues in data("words")["categories"].items()}
_WEIGHTY = frozenset(terms(data("words")["weighty"]))
_ABOUT_SELF = re.compile(r"\b(?:I|my|we|our)\b", re.IGNORECASE)
_NAME = re.compile(r"#(\w{2,40})|(?<=[\w,] )([A-Z]\w{2,40})\b")
_AS_ITS_SOURCES = ("created_at", "timezone", "speaker", "agent_id", "project_id", "visibility")  # a summary's fields
_BASE_IMPORTANCE: dict[Role, float] = {"note": 0.5, "user": 0.4, "summary": 0.4, "assistant": 0.25}


class Estimate(NamedTuple):
    category: str
    tags: tuple[str, ...]
    importance: float


def estimate(text: str, role: Role, context: str = "") -> Estimate:
    text, context = text[:EXCERPT], context[:EXCERPT]
    kind, own, around = traits(text), set(terms(text)), set(terms(context))
    votes = Counter({name: 2 * len(cues & own) + len(cues & around) for name, cues in CATEGORIES.items()})
    votes["preference"] += 3 * kind.states_preference
    category, support = votes.most_common(1)[0]

    importance = _BASE_IMPORTANCE[role] - 0.15 * kind.asking - 0.15 * (len(own) < 2)
    if role != "assistant":
        is_about_self = bool(_ABOUT_SELF.search(text)) and kind.asking < 1
        importance += 0.1 * is_about_self + 0.15 * (is_about_self and bool(votes["personal"] + votes["health"]))
        importance += 0.15 * kind.states_preference + 0.2 * bool(_WEIGHTY & (own | around))
    return Estimate(category if support else "general", _tags(text, context), round(min(max(importance, 0.1), 1), 2))


def _tags(text: str, context: str) -> tuple[str, ...]:
    """Hashtags and names first, then the longest words, which tend to be the most particular."""
    names = [(hashtag or name).lower() for hashtag, name in _NAME.findall(text)]

    def longest(source: str) -> list[str]:
        return sorted((word for word in words(source) if 4 <= len(word) <= 30), key=len, reverse=True)

    own = longest(text)
    ranked = dict.fromkeys([*names, *own[:3], *longest(context)[:2], *own])
    return tuple(tag for tag in ranked if tag not in STOP_WORDS and tag != "redacted")[:MAX_TAGS]


def labelled(draft: MemoryRecord, context: str = "") -> MemoryRecord:
    """With the category, tags and importance that its words suggest. Nothing of that importance has decayed yet."""
    category, tags, importance = estimate(draft.content, draft.role, context)
    return replace(draft, category=category, tags=tags, importance=importance, full_importance=importance)


def summary_of(sources: Sequence[MemoryRecord], text: str, kind: str, made_by: str, now: datetime) -> MemoryRecord:
    latest = max(sources, key=lambda source: source.created_at)
    shared = {name: getattr(latest, name) for name in _AS_ITS_SOURCES}
    draft = MemoryRecord(content=text, role="summary", kind=kind, source=made_by, stored_at=now, **shared)
    return labelled(replace(draft, sources=tuple(source.id for source in sources)))


def as_records(engine: Engine, viewer: Viewer, notes: Sequence[Note]) -> list[MemoryRecord]:
    now, records = engine.clock(), []
    contexts = [_context_text(note) for note in notes]
    for note, context in zip(notes, contexts, strict=True):
        draft = MemoryRecord(
            content=redact(note.content),
            role="note",
            kind="note",
            source="note",
            created_at=note.created_at or now,
            stored_at=now,
            timezone=note.timezone,
            conversation_id=note.conversation_id,
            **viewer._asdict(),
        )
        records.append(replace(labelled(draft, context), **given_labels(note)))
    unrated = [record for record in records if record.rated_by == "rule"]
    if engine.helper and unrated:
        ratings = engine.helper.rate([record.content for record in unrated], " ".join(dict.fromkeys(contexts)))
        rated = {record.id: rating(value, "helper") for record, value in zip(unrated, ratings or (), strict=False)}
        records = [replace(record, **rated.get(record.id, {})) for record in records]
    return records


def rating(importance: float, by: str) -> dict[str, Any]:
    return {"importance": importance, "full_importance": importance, "rated_by": by}


def given_labels(labels: Labels) -> dict[str, Any]:
    """The labels that the caller set, as fields of a record."""
    given = {name: value for name in Labels.model_fields if (value := getattr(labels, name)) is not None}
    given = {name: redact_values(value) for name, value in given.items()}
    given.get("metadata", {}).pop(GIVEN_READING, None)  # or a model's `remember` could make a rule
    if labels.tags is not None:
        given["tags"] = tuple(given["tags"])
    return given | ({} if labels.importance is None else rating(labels.importance, "caller"))


def _context_text(note: Note) -> str:
    if isinstance(note.context, dict):
        return json.dumps(list(redact_values(note.context).values()), ensure_ascii=False)
    return redact(note.context or "")


def labels_after(memory: MemoryRecord, content: str) -> dict[str, Any]:
    """The category and tags for new words, where they had been worked out from the old ones; and no given reading."""
    before, after = estimate(memory.content, memory.role), estimate(content, memory.role)
    derived = (name for name in ("category", "tags") if getattr(memory, name) == getattr(before, name))
    return {name: getattr(after, name) for name in derived} | {"metadata": own_metadata(memory)}


def own_metadata(memory: MemoryRecord) -> dict[str, Any]:
    """Less what holds only of its present words."""
    return {name: value for name, value in memory.metadata.items() if name != GIVEN_READING}
