"""What memory has added to each conversation's prompt, kept so that every later request can carry the same bytes.

These are the only rows beside the memories themselves that hold remembered text. Each line names the memories whose
words it has, and is blanked in the transaction that deletes or rewrites one of them.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from itertools import starmap
from typing import Any, Literal, NamedTuple, TypeAlias

import sqlalchemy as sa

from memory_core.model import Recall, Reference, Viewer
from memory_core.store.schema import blocks, memories, prompts, switches
from memory_core.store.table import IDS, USER, UserTable, newer, select_as

Part: TypeAlias = Literal["change", "rule", "profile", "today", "caution", "fact", "document", "turn"]

MAX_PROMPTS = 5000  # of one user, beyond which those that have gone unused the longest are dropped
MAX_CHARACTERS = 8_000_000  # and the same for the blocks
PER_BLOCK = 1000  # the least that one counts for


class Line(NamedTuple):
    """One line of a block. `keys` name what it tells: its own subject, then each thing that it calls past."""

    part: Part
    text: str
    keys: tuple[Reference, ...] = ()
    sources: tuple[str, ...] = ()


ERASED = Line("turn", "")


class Place(NamedTuple):
    """Which of the user's messages a block follows, from 0, and how long that is. Below 0 are the instructions."""

    message: int
    length: int = 0

    def moved(self, by: int) -> "Place":
        return self if self.message < 0 else Place(self.message + by, self.length)


INSTRUCTIONS_FIELD, INSTRUCTIONS_MESSAGE = Place(-2), Place(-1)


class Thinking(NamedTuple):
    """What it takes to have a rewritten prompt accepted, where a model's thinking is bound to what came before it."""

    is_dropped: bool = False  # the provider is asked to drop what no longer fits
    cut_before: int = 0  # it is left out of so many items of the history


@dataclass(frozen=True, slots=True, kw_only=True)
class SentPrompt:
    """One request. `request` is its question's fingerprint; `conversation`, `history` and `reply` tell twins apart."""

    id: str
    version: int  # of the user's memory, as of which its blocks held
    used_at: datetime
    agent_id: str | None
    project_id: str | None
    request: str | None
    conversation: str
    history: str
    reply: str
    handle: str | None  # by which a later request continues it at the provider
    recall_id: str | None
    gist: str | None
    messages: int  # the user's, so far
    places: Mapping[str, Place]  # by block, oldest first
    thinking: Thinking
    policy: str | None  # the digest of the one under which its blocks were written


_PROMPTS = select_as(SentPrompt, prompts).where(
    prompts.c.user_id == USER, prompts.c.agent_id.is_not_distinct_from(sa.bindparam("agent", type_=sa.Text))
)
_BEST_FOR_REQUEST = (
    _PROMPTS.where(prompts.c.request == sa.bindparam("request"))
    .where(prompts.c.project_id.is_not_distinct_from(sa.bindparam("project", type_=sa.Text)))
    .order_by(
        (prompts.c.conversation == sa.bindparam("conversation")).desc(),
        (prompts.c.history == sa.bindparam("history")).desc(),
        prompts.c.reply.in_(IDS).desc(),
        prompts.c.used_at.desc(),
    )
    .limit(1)
)
_LATEST_FOR_HANDLE = _PROMPTS.where(prompts.c.handle == sa.bindparam("handle")).order_by(prompts.c.used_at.desc())
_AMONG = sa.and_(blocks.c.user_id == USER, blocks.c.id.in_(IDS))
_LINES = sa.select(blocks.c.id, blocks.c.lines)
_SOME_LINES = _LINES.where(_AMONG)
_TOUCH = blocks.update().where(_AMONG)
_IS_ANOTHERS = sa.and_(
    memories.c.visibility == "local", memories.c.agent_id.is_distinct_from(sa.bindparam("agent", type_=sa.Text))
)
_HIDDEN = sa.union_all(
    sa.select(memories.c.id, memories.c.id).where(newer(memories), (memories.c.state == "suppressed") | _IS_ANOTHERS),
    sa.select(switches.c.memory_id, switches.c.target).where(
        newer(switches), ~switches.c.on, switches.c.vector.is_(None)
    ),
)


class Prompts(UserTable):
    table = prompts

    def best_for(self, request: str, viewer: Viewer, replies: Sequence[str], **alike: str) -> SentPrompt | None:
        """Of those with this question, the latest of the most alike in `conversation`, `history` and reply."""
        place = {"agent": viewer.agent_id, "project": viewer.project_id}
        return _sent(self._run(_BEST_FOR_REQUEST, request=request, ids=replies, **place, **alike).first())

    def continued_by(self, handle: str, agent_id: str | None) -> SentPrompt | None:
        return _sent(self._run(_LATEST_FOR_HANDLE.limit(1), handle=handle, agent=agent_id).first())

    def blocks_of(self, recall: Recall) -> list[str] | None:
        """The ids of the blocks that a logged request was sent. None if they were not kept, or no longer are."""
        own = self.mine, prompts.c.request == recall.request, prompts.c.recall_id == recall.id
        places = self._run(sa.select(prompts.c.places).where(*own).order_by(prompts.c.used_at)).scalar()
        return None if places is None else [key for key, _ in places]

    def hidden_since(self, version: int, agent_id: str | None) -> Sequence[tuple[str, str]]:
        """The memories of which all or something has been hidden from the agent, each with the id of what was."""
        return [(memory_id, what) for memory_id, what in self._run(_HIDDEN, since=version, agent=agent_id)]

    def put(self, sent: SentPrompt) -> None:
        self.version = sent.version
        self._upsert([asdict(sent) | {"places": list(sent.places.items())}])

    def prune(self, before: datetime) -> None:
        latest = sa.select(prompts.c.id).where(self.mine).order_by(prompts.c.used_at.desc()).limit(MAX_PROMPTS)
        self._delete((prompts.c.used_at < before) | prompts.c.id.not_in(latest))


class Blocks(UserTable):
    table = blocks

    def get_many(self, ids: Collection[str]) -> dict[str, tuple[Line, ...]]:
        return {key: as_lines(lines) for key, lines in self._run_for(_SOME_LINES, ids)}

    def add(self, new: Mapping[str, Sequence[Line]], at: datetime) -> None:
        self._insert({"id": key, "used_at": at, "size": _size(lines), "lines": lines} for key, lines in new.items())

    def touch(self, ids: Collection[str], at: datetime) -> None:
        if ids:
            self._run(_TOUCH, ids=list(ids), used_at=at)

    def erase_words_of(self, memory_ids: Iterable[str]) -> None:
        if gone := set(memory_ids):
            for key, stored in self.connection.execute(_LINES.where(self.mine)).all():
                if (left := without(lines := as_lines(stored), gone)) != lines:
                    self._run(_TOUCH, ids=[key], lines=left)

    def prune(self, before: datetime) -> None:
        so_far = sa.func.sum(blocks.c.size).over(order_by=(blocks.c.used_at.desc(), blocks.c.id))
        latest_first = sa.select(blocks.c.id, so_far.label("total")).where(self.mine).subquery()
        beyond = sa.select(latest_first.c.id).where(latest_first.c.total > MAX_CHARACTERS)
        self._delete((blocks.c.used_at < before) | blocks.c.id.in_(beyond))


def without(lines: Iterable[Line], memory_ids: set[str]) -> tuple[Line, ...]:
    return tuple(line if memory_ids.isdisjoint(line.sources) else ERASED for line in lines)


def _size(lines: Sequence[Line]) -> int:
    return max(PER_BLOCK, sum(len(line.text) for line in lines))


def as_lines(stored: Sequence[Sequence[Any]]) -> tuple[Line, ...]:
    return tuple(
        Line(part, text, tuple(starmap(Reference, keys)), tuple(sources)) for part, text, keys, sources in stored
    )


def _sent(row: sa.Row[Any] | None) -> SentPrompt | None:
    if row is None:
        return None
    places = {key: Place(*place) for key, place in row.places}
    return replace(SentPrompt(**row._asdict()), places=places, thinking=Thinking(*row.thinking))
