"""The tables as they are today. A change here needs a migration; a test compares the two."""

from collections.abc import Container, Iterator
from datetime import datetime
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import sqlalchemy as sa
from sqlalchemy.schema import SchemaItem

from memory_core.model import Firing, Link, MemoryRecord, Recall, Report, Switch, moment_at
from memory_core.store.table import HELPED


class Moment(sa.TypeDecorator[datetime]):
    """An aware datetime, kept as seconds since 1970 so that every database treats it alike."""

    impl = sa.Double
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> float | None:
        return None if value is None else value.timestamp()

    def process_result_value(self, value: float | None, dialect: sa.Dialect) -> datetime | None:
        return None if value is None else moment_at(value)


Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")  # SQLite numbers only INTEGER keys

_TYPES = {str: sa.Text, int: sa.Integer, float: sa.Double, bool: sa.Boolean, bytes: sa.LargeBinary, datetime: Moment}

metadata = sa.MetaData()


def _user(*, primary_key: bool = False) -> sa.Column[int]:
    return sa.Column("user_id", sa.ForeignKey("users.id", ondelete="CASCADE"), nullable=False, primary_key=primary_key)


def _memory(name: str = "memory_id", *, primary_key: bool = False, index: bool = False) -> sa.Column[str]:
    reference = sa.ForeignKey("memories.id", ondelete="CASCADE")
    return sa.Column(name, reference, nullable=False, primary_key=primary_key, index=index)


def _columns_of(record: type, but: Container[str] = ()) -> Iterator[sa.Column[Any]]:
    """One for each field of a dataclass. A choice of words is text, and what has parts is JSON."""
    for name, annotation in get_type_hints(record).items():
        kind, *or_none = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
        if name not in but:
            stored_as: Any = sa.Text if get_origin(kind) is Literal else _TYPES.get(kind, sa.JSON)
            yield sa.Column(name, stored_as, nullable=bool(or_none))


def _table(name: str, *parts: SchemaItem, **options: Any) -> sa.Table:
    return sa.Table(name, metadata, *parts, **options)


def _numbered(name: str, *parts: SchemaItem, **options: Any) -> sa.Table:
    return _table(name, sa.Column("seq", Serial, primary_key=True), *parts, **options)


def _keyed_by_user(name: str, *parts: SchemaItem) -> sa.Table:
    """A table whose primary key begins with the user."""
    return _table(name, _user(primary_key=True), *parts)


def _versioned(name: str, *parts: SchemaItem, **options: Any) -> sa.Table:
    """A table of numbered rows, each stamped with the version of its user that wrote it."""
    version = sa.Column("version", sa.BigInteger, nullable=False)
    return _numbered(name, _user(), version, sa.Index(f"{name}_by_version", "user_id", "version"), *parts, **options)


# `version` rises with every write, and stamps the rows written, so a cache can ask for what it lacks.
# Ids are never reused: an erased user who comes back must not match a stale cache.
users = _table(
    "users",
    sa.Column("id", Serial, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("outer_key", sa.Text, nullable=False, index=True),
    sa.Column("namespace", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("within", sa.Text),
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("learned_at", Moment, index=True),
    sa.Column("deleted_at", Moment),
    sa.Column("maintain_at", Moment, index=True),
    sa.Column("maintained_seq", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("held_memories", sa.BigInteger, nullable=False, server_default="0"),
    sa.Column("held_characters", sa.BigInteger, nullable=False, server_default="0"),
    sa.Index("users_by_name", "namespace", "name"),
    sqlite_autoincrement=True,
)

memories = _versioned(
    "memories",
    sa.Column("fingerprint", sa.Text),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("review_at", Moment),
    *_columns_of(MemoryRecord, but=["id"]),
    sa.Index("memories_in_order", "user_id", "seq"),
    sa.Index("memories_by_review", "user_id", "review_at"),
    sa.Index("memories_by_fingerprint", "user_id", "fingerprint"),
    sa.Index("memories_by_conversation", "user_id", "conversation_id", "seq"),
    sqlite_autoincrement=True,
)

# One row for all the passages of a memory.
passages = _versioned(
    "passages",
    _memory(index=True),
    sa.Column("model", sa.Text, index=True),
    # For each passage: its start, its stop, and the size of its vector. That is negative for a byte a dimension,
    # and positive for the half-precision floats that release 0.1.0 stored.
    sa.Column("spans", sa.LargeBinary),
    sa.Column("vectors", sa.LargeBinary),
)

# Each stretch of time for which a user paused memory. It is kept by hash, so that an erasure does not end it.
pauses = _numbered(
    "pauses",
    sa.Column("key", sa.Text, nullable=False, index=True),
    sa.Column("what", sa.Text, nullable=False),
    sa.Column("since", Moment, nullable=False),
    sa.Column("until", Moment),
)

# A guest, by hash, whose turns of this stretch of time belong to the user, should any still be on their way.
merges = _numbered(
    "merges",
    _user(),
    sa.Column("key", sa.Text, nullable=False, index=True),
    sa.Column("since", Moment),
    sa.Column("until", Moment, nullable=False),
    sa.Index("merges_by_user", "user_id"),
)

audit = _numbered(
    "audit",
    sa.Column("at", Moment, nullable=False, index=True),
    sa.Column("namespace", sa.Text, nullable=False),
    sa.Column("action", sa.Text, nullable=False),
    sa.Column("actor", sa.Text, nullable=False),
    sa.Column("key", sa.Text, index=True),
    sa.Column("request_id", sa.Text),
    sa.Index("audit_in_order", "namespace", "seq"),
)

tallies = _table(
    "tallies", sa.Column("name", sa.Text, primary_key=True), sa.Column("total", sa.BigInteger, nullable=False)
)

# `key` is the user's hash, or once they are erased a random one. `helped` is the sum of the ratings, each from 0 to 1.
daily_usage = _table(
    "daily_usage",
    *(sa.Column(name, sa.Text, primary_key=True) for name in ("tenant", "key", "day", "model", "answered_by")),
    sa.Column("rollout", sa.Double, primary_key=True),
    sa.Column("is_held_out", sa.Boolean, primary_key=True),
    *(
        sa.Column(name, sa.BigInteger, nullable=False)
        for name in (
            *("requests", "requests_without_usage", "tokens_added", "tokens_withheld", "prompt_tokens"),
            *("cached_tokens", "cache_write_tokens", "completion_tokens", "ratings"),
        )
    ),
    sa.Column("helped", sa.Double, nullable=False),
)

# Tells caches what to drop.
removals = _keyed_by_user(
    "removals", sa.Column("version", sa.BigInteger, primary_key=True), sa.Column("memory_id", sa.Text, primary_key=True)
)

recalls = _keyed_by_user(
    "recalls",
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("briefing", sa.JSON, nullable=False, server_default="{}"),
    *_columns_of(Recall, but=["id", "briefing"]),
    sa.Index("recalls_by_request", "user_id", "request", "at"),
    sa.Index("recalls_by_time", "user_id", "at"),
)

# What each chat request was sent: its blocks by id, each with its place.
prompts = _keyed_by_user(
    "prompts",
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("used_at", Moment, nullable=False),
    sa.Column("agent_id", sa.Text),
    sa.Column("request", sa.Text),
    sa.Column("conversation", sa.Text, nullable=False),
    sa.Column("history", sa.Text, nullable=False),
    sa.Column("reply", sa.Text, nullable=False),
    sa.Column("handle", sa.Text),
    sa.Column("recall_id", sa.Text),
    sa.Column("gist", sa.Text),
    sa.Column("messages", sa.Integer, nullable=False),
    sa.Column("places", sa.JSON, nullable=False),
    sa.Column("thinking", sa.JSON, nullable=False),
    sa.Column("project_id", sa.Text),
    sa.Column("policy", sa.Text),
    sa.Index("prompts_by_request", "user_id", "request"),
    sa.Index("prompts_by_handle", "user_id", "handle"),
)

blocks = _keyed_by_user(
    "blocks",
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("used_at", Moment, nullable=False),
    sa.Column("size", sa.Integer, nullable=False),
    sa.Column("lines", sa.JSON, nullable=False),
)

snapshots = _keyed_by_user(
    "snapshots",
    sa.Column("piece", sa.Integer, primary_key=True),
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("layout", sa.Text, nullable=False),
    sa.Column("row_count", sa.Integer, nullable=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

briefings = _keyed_by_user(
    "briefings",
    sa.Column("agent", sa.Text, primary_key=True),
    sa.Column("project", sa.Text, primary_key=True),
    sa.Column("last_day", sa.Integer, nullable=False),
    sa.Column("lines", sa.JSON, nullable=False),
)

# Digests of what requests have shown of each project, such as its folders and its remote.
project_signs = _keyed_by_user(
    "project_signs", sa.Column("sign", sa.Text, primary_key=True), sa.Column("project_id", sa.Text, primary_key=True)
)

# `vector` is the question's, so that a report counts for like questions only.
feedback = _versioned("feedback", _memory(index=True), *_columns_of(Report, but=["memory_id"]))

links = _table(
    "links",
    _user(),
    _memory("first", primary_key=True),
    _memory("second", primary_key=True, index=True),
    sa.Column("version", sa.BigInteger, nullable=False),
    *_columns_of(Link, but=["first", "second"]),
    sa.Index("links_by_version", "user_id", "version"),
    sa.Index("links_that_helped", "user_id", "version", sqlite_where=HELPED, postgresql_where=HELPED),
)

# The graph, rules, clusters and most of the signal log are folded from these, and are not stored themselves.
readings = _table(
    "readings",
    _user(),
    _memory(primary_key=True),
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("reader", sa.Integer, nullable=False, server_default="0"),
    sa.Column("reading", sa.Text, nullable=False),
    sa.Index("readings_by_version", "user_id", "version"),
)

switches = _versioned(
    "switches",
    sa.Column("memory_id", sa.ForeignKey("memories.id", ondelete="CASCADE"), index=True),
    *_columns_of(Switch, but=["memory_id"]),
)

firings = _numbered(
    "firings",
    _user(),
    _memory(index=True),
    *_columns_of(Firing, but=["memory_id"]),
    sa.Index("firings_in_order", "user_id", "seq"),
)

provider_objects = _keyed_by_user(
    "provider_objects",
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("created_at", Moment, nullable=False),
    sa.Column("agent_id", sa.Text),
    sa.Column("conversation_id", sa.Text),
    sa.Column("thread", sa.Text),
    sa.Column("previous", sa.Text),
    sa.Column("turns", sa.JSON, nullable=False),
    sa.Column("details", sa.JSON, nullable=False),
    sa.Index("provider_objects_by_kind", "user_id", "kind"),
    sa.Index("provider_objects_by_thread", "user_id", "thread", "created_at"),
)

pipeline_runs = _versioned(
    "pipeline_runs",
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("phase", sa.Text, nullable=False),
    sa.Column("agent_id", sa.Text),
    sa.Column("at", Moment, nullable=False),
    sa.Column("changes", sa.JSON, nullable=False),
    sa.Column("undone", sa.Boolean, nullable=False),
)

activations = _table(
    "activations",
    _user(),
    sa.Column("run_id", sa.ForeignKey("pipeline_runs.id", ondelete="CASCADE"), primary_key=True),
    _memory(primary_key=True, index=True),
    sa.Column("level", sa.Double, nullable=False),
    sa.Index("activations_by_user", "user_id"),
)

# One row for each pair of anchors, so that a verdict lasts exactly as long as some turn names each of its entities.
verdicts = _versioned(
    "verdicts",
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("ruling", sa.Text, nullable=False),
    _memory("first_memory", index=True),
    sa.Column("first_mark", sa.Text, nullable=False),
    _memory("second_memory", index=True),
    sa.Column("second_mark", sa.Text, nullable=False),
    sa.Column("predicate", sa.Text),
    sa.Column("confidence", sa.Double, nullable=False),
    sa.Column("agent_id", sa.Text),
    sa.Column("run_id", sa.Text),
    sa.Column("holds_from", Moment, nullable=False),
)

# An observation's id commits with its effects, so delivering it twice does nothing.
receipts = _keyed_by_user(
    "receipts", sa.Column("id", sa.Text, primary_key=True), sa.Column("at", Moment, nullable=False)
)

# Outlives an erased user or conversation, as a hash alone, to turn away what was queued before the erasure.
erasures = _table("erasures", sa.Column("key", sa.Text, primary_key=True), sa.Column("at", Moment, nullable=False))
