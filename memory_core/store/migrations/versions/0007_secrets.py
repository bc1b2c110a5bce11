"""Takes out the secrets that release 0.1.0 did not know, and all that was derived from them.

It calls the redaction of the release that runs it. What changes is embedded and read again in the background.
"""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import regex
import sqlalchemy as sa
from alembic import op

from memory_core.language.redaction import redact, redact_values, take_secrets
from memory_core.language.secrets import MARK
from memory_core.language.secrets.labels import asks_for_one
from memory_core.language.segments import passage_spans
from memory_core.language.spoken import spoken
from memory_core.language.words import terms
from memory_core.model import digest

revision = "0007"
down_revision = "0006"

DISTINCT_LENGTH = 6  # a shorter secret, such as a PIN, could be another number in another message
MAX_REPEATS = 5  # of one exchange in a chat, as its fingerprints count them
# The fields of a reading that hold words of its turn, or their stems.
WORDED = ("choice", "keeps", "name", "object", "qualifier", "slot", "subject", "text", "wording")

_WORD = re.compile(r"\w+")


def _table(name: str, columns: str, as_json: str = "") -> sa.TableClause:
    return sa.table(name, *map(sa.column, columns.split()), *(sa.column(key, sa.JSON) for key in as_json.split()))


users = _table("users", "id held_characters")
memories = _table(
    "memories", "user_id id role speaker content provenance created_at follows fingerprint", as_json="tags metadata"
)
passages = _table("passages", "user_id memory_id version start stop")
readings = _table("readings", "user_id memory_id is_parsed reading")
feedback = _table("feedback", "user_id seq reason", as_json="metadata")
recalls = _table("recalls", "user_id request")
objects = _table("provider_objects", "user_id id", as_json="turns")

Rows = Mapping[str, sa.Row[Any]]


def upgrade() -> None:
    db = op.get_bind()
    for user_id in db.scalars(sa.select(users.c.id)).all():
        rows = {row.id: row for row in db.execute(memories.select().where(memories.c.user_id == user_id))}
        texts = _redacted(rows)
        gone = {key: _words(row.content) - _words(texts[key]) for key, row in rows.items() if texts[key] != row.content}
        fingerprints = dict(_fingerprints(rows, texts))
        for row in rows.values():
            _rewrite(db, row, texts[row.id], gone.get(row.id, set()), fingerprints.get(row.fingerprint))
        _rewrite_readings(db, user_id, gone)
        _rewrite_references(db, user_id, fingerprints)
    for row in db.execute(feedback.select()).all():
        _update(
            db, feedback, "seq", row, reason=row.reason and redact(row.reason), metadata=redact_values(row.metadata)
        )


def _redacted(rows: Rows) -> dict[str, str]:
    """A secret was open to recall, so a reply or a summary anywhere may repeat it with no label."""
    each = {
        key: take_secrets(row.content, was_asked_for=row.follows in rows and asks_for_one(rows[row.follows].content))
        for key, row in rows.items()
    }
    known = {secret for own in each.values() for secret in own.secrets if len(secret) >= DISTINCT_LENGTH}
    repeat = regex.compile(r"(?<![^\W_])\L<known>(?![^\W_])", known=known) if known else None
    return {key: repeat.sub(MARK, own.text) if repeat else own.text for key, own in each.items()}


def _fingerprints(rows: Rows, texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each old one, from which a secret could be guessed, with the one that the same message is given today.

    What else went into a fingerprint was not stored, so that is found by trying.
    """
    old = {key: row.content.strip() for key, row in rows.items()}
    new = {key: spoken(texts[key], row.role).strip() for key, row in rows.items()}
    for key, row in rows.items():
        if row.fingerprint and (old[key], old.get(row.follows)) != (new[key], new.get(row.follows)):
            for before, *place in product((row.follows, None), range(1, MAX_REPEATS + 1), (None, row.created_at)):
                if digest(row.role, row.speaker, old[key], old.get(before, ""), *place) == row.fingerprint:
                    yield row.fingerprint, digest(row.role, row.speaker, new[key], new.get(before, ""), *place)
                    break


def _rewrite(db: sa.Connection, row: sa.Row[Any], text: str, gone: set[str], fingerprint: str | None) -> None:
    labels = {
        "tags": [redact(tag) for tag in row.tags if gone.isdisjoint(_words(tag))],
        "metadata": redact_values(row.metadata),
        "provenance": row.provenance and redact(row.provenance),
    }
    _update(db, memories, "id", row, content=text, fingerprint=fingerprint or row.fingerprint, **labels)
    if text == row.content:
        return
    deleted = db.scalars(passages.delete().where(passages.c.memory_id == row.id).returning(passages.c.version))
    place = {"user_id": row.user_id, "memory_id": row.id, "version": max(deleted, default=1)}
    db.execute(passages.insert(), [place | {"start": start, "stop": stop} for start, stop in passage_spans(text)])
    if row.role != "summary":
        held = users.c.held_characters + len(text) - len(row.content)
        db.execute(users.update().where(users.c.id == row.user_id).values(held_characters=held))


def _rewrite_readings(db: sa.Connection, user_id: int, gone: Mapping[str, set[str]]) -> None:
    """A claim may also have borrowed words from the turns that it names as its premises."""
    for row in db.execute(readings.select().where(readings.c.user_id == user_id)).all() if gone else ():
        reading = json.loads(row.reading)
        sources = {row.memory_id, *(key for claim in reading.get("claims", ()) for key in claim.get("premises", ()))}
        if words := {word for key in sources for word in gone.get(key, ())}:
            words.update(terms(" ".join(words)))
            _update(db, readings, "memory_id", row, reading=json.dumps(_without(reading, words)), is_parsed=False)


def _without(value: Any, words: set[str], field: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _without(item, words, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_without(item, words, field) for item in value]
    if not isinstance(value, str) or field not in WORDED:
        return value
    return _WORD.sub(lambda word: MARK if word[0].lower() in words else word[0], redact(value))


def _rewrite_references(db: sa.Connection, user_id: int, fingerprints: Mapping[str, str]) -> None:
    for old, new in fingerprints.items():
        db.execute(recalls.update().where(recalls.c.user_id == user_id, recalls.c.request == old).values(request=new))
    for row in db.execute(objects.select().where(objects.c.user_id == user_id)).all() if fingerprints else ():
        turns = [fingerprints.get(turn, turn) for turn in row.turns]
        _update(db, objects, "id", row, turns=turns)


def _update(db: sa.Connection, table: sa.TableClause, key: str, row: sa.Row[Any], **values: object) -> None:
    if changed := {name: value for name, value in values.items() if value != getattr(row, name)}:
        db.execute(table.update().where(table.c.user_id == row.user_id, table.c[key] == getattr(row, key)), changed)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
