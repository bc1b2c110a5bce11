"""The store's front: users, and a transaction over one user's rows."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from memory_core.errors import DiskFullError, InvalidInputError
from memory_core.model import SECTION, Owner, Viewer, digest
from memory_core.store.accounts import Accounts, Allowance, AuditLog, Tallies, hand_over, pause_of
from memory_core.store.annotations import Firings, Links, Recalls, Receipts, Reports, StoredReadings, StoredSwitches
from memory_core.store.database import Database, Location
from memory_core.store.memories import Memories, Passages
from memory_core.store.pipeline import Activations, Runs, Verdicts
from memory_core.store.projects import ProjectSigns
from memory_core.store.prompts import Blocks, Line, Prompts, as_lines
from memory_core.store.reserve import DELETING
from memory_core.store.schema import blocks, erasures, memories, passages, prompts, readings, snapshots, users
from memory_core.store.snapshots import Briefings, Snapshots
from memory_core.store.table import IDS, USER, in_chunks
from memory_core.store.usage import UsageLog

MIGRATIONS = Path(__file__).parent / "migrations"
SLOW_TO_LOAD = 500_000  # characters that a user holds
SMALL_FILE = 8 * 2**20
NOBODY = -1  # the id of a user who has stored nothing: every query finds no rows

# One row whether or not the user exists, since a pause may come before the first memory.
_ASKED = sa.select(sa.bindparam("owner", type_=sa.Text).label("key")).subquery()
_SHELF, _SHELVES = users.alias(), [sa.bindparam(name, type_=sa.Text) for name in ("tenant", "outer")]
_STAMP = sa.select(
    sa.func.coalesce(users.c.id, NOBODY),
    sa.func.coalesce(users.c.version, 0),
    pause_of(_ASKED.c.key),
    sa.func.coalesce(users.c.held_memories, 0),
    sa.func.coalesce(users.c.held_characters, 0),
    sa.select(sa.func.count())
    .where(sa.or_(*map(_SHELF.c.key.__eq__, _SHELVES)), _SHELF.c.held_memories > 0)
    .scalar_subquery(),
).outerjoin_from(_ASKED, users, users.c.key == _ASKED.c.key)
_VERSION = sa.select(users.c.id, users.c.version).where(users.c.key == sa.bindparam("owner"))
_NEXT_STAMP = (
    users.update()
    .where(users.c.key == sa.bindparam("owner"))
    .values(version=users.c.version + 1)
    .returning(users.c.id, users.c.version)
)
_ANY_PROMPT = (
    sa.select(prompts.c.id)
    .join_from(prompts, users)
    .where(users.c.key == sa.bindparam("owner"), prompts.c.request == sa.bindparam("request"))
)
_OWNERS = sa.select(users.c.name, users.c.namespace, users.c.within)


class Milestones(NamedTuple):
    """When a user last deleted or rewrote something, when maintenance is next due, and how far it has got."""

    deleted_at: datetime | None = None
    maintain_at: datetime | None = None
    maintained_seq: int = 0


_MILESTONES = sa.select(*users.c[*Milestones._fields]).where(users.c.id == USER)
_NOTE = users.update().where(users.c.id == USER)
_ERASURES = erasures.select().where(erasures.c.key.in_(IDS))


class Ledger:
    """Everything stored for one user, within one transaction."""

    now: datetime  # in one of `Engine.editing`

    def __init__(self, connection: sa.Connection, user_id: int, version: int, *, writing: bool = False) -> None:
        self.connection = connection
        self.user_id = user_id
        self.committed = version - writing  # the version before this transaction
        self.once_committed: list[Callable[[], None]] = []
        self.unembedded: list[str] = []  # memories to which `Engine.editing` gives vectors, once it has committed
        self.memories = Memories(connection, user_id, version)
        self.passages = Passages(connection, user_id, version)
        self.recalls = Recalls(connection, user_id, version)
        self.feedback = Reports(connection, user_id, version)
        self.links = Links(connection, user_id, version)
        self.readings = StoredReadings(connection, user_id, version)
        self.switches = StoredSwitches(connection, user_id, version)
        self.firings = Firings(connection, user_id, version)
        self.receipts = Receipts(connection, user_id, version)
        self.prompts = Prompts(connection, user_id, version)
        self.blocks = Blocks(connection, user_id, version)
        self.snapshots = Snapshots(connection, user_id, version)
        self.briefings = Briefings(connection, user_id, version)
        self.projects = ProjectSigns(connection, user_id, version)
        self.verdicts = Verdicts(connection, user_id, version)
        self.runs = Runs(connection, user_id, version)
        self.activations = Activations(connection, user_id, version)
        self._milestones: Milestones | None = None
        self._rewritten: set[str] = set()

    def milestones(self) -> Milestones:
        if self._milestones is None:
            self._milestones = Milestones(*self.connection.execute(_MILESTONES, {"user": self.user_id}).first() or ())
        return self._milestones

    def note(self, **values: Any) -> None:
        """Sets columns of the user's own row."""
        self.connection.execute(_NOTE, {"user": self.user_id, **values})
        self._milestones = None

    def note_rewriting(self, memory_id: str, at: datetime) -> None:
        """The memory keeps its id, so nothing else would show that its old words are as good as deleted."""
        self.mark_erased(digest("rewritten", memory_id), at)
        self.note(deleted_at=at)
        self._rewritten.add(memory_id)

    def rewritten(self, ids: Iterable[str]) -> dict[str, datetime]:
        """When the content of each of these was last replaced, if ever."""
        by_key = {digest("rewritten", memory_id): memory_id for memory_id in ids}
        return {by_key[key]: at for chunk in in_chunks(by_key) for key, at in self.erasures(chunk).items()}

    def has_deleted_since(self, moment: datetime) -> bool:
        return (at := self.milestones().deleted_at) is not None and at >= moment

    def erasures(self, keys: Iterable[str]) -> dict[str, datetime]:
        """When each of these users and conversations was last erased, if ever."""
        return {row.key: row.at for row in self.connection.execute(_ERASURES, {"ids": list(keys)})}

    def was_erased_since(self, owner: Owner, moment: datetime) -> bool:
        return any(at >= moment for at in self.erasures([owner.key, owner.outer_key]).values())

    def mark_erased(self, key: str, at: datetime) -> None:
        """The mark never moves back, whatever a clock does."""
        earlier = self.connection.scalars(erasures.delete().where(erasures.c.key == key).returning(erasures.c.at))
        self.connection.execute(erasures.insert().values(key=key, at=max([at, *earlier])))

    def prune_prompts(self, before: datetime) -> None:
        self.prompts.prune(before)
        self.blocks.prune(before)

    def erase_copies(self) -> None:
        """Of all that this transaction has deleted or rewritten, whatever the reason."""
        self.briefings.drop_lines_of(self.memories.edited | self.switches.switched)
        if self.memories.has_lost_words:
            self.blocks.erase_words_of([*self.memories.removed_since(self.committed), *self._rewritten])
            self.snapshots.erase()

    def drop_if_new(self) -> None:
        """Leaves no row for a user whom this transaction would have created for nothing."""
        self.connection.execute(users.delete().where(users.c.id == self.user_id, users.c.version == 1))


class Store:
    """The memories of any number of users."""

    def __init__(self, location: Location) -> None:
        self.database = Database(location, MIGRATIONS)
        self.accounts = Accounts(self.database)
        self.audit = AuditLog(self.database)
        self.tallies = Tallies(self.database)
        self.usage = UsageLog(self.database)

    def stamp(self, owner: Owner) -> tuple[int, int, Allowance]:
        """The user's id and version, by which a cache knows that it is still true."""
        tenant, outer = (shelf.key for shelf in owner.shelves)
        [(user_id, version, pause, *held)] = self.database.glance(_STAMP, owner=owner.key, tenant=tenant, outer=outer)
        return user_id, version, Allowance(pause, *held)

    def allowance(self, owner: Owner) -> Allowance:
        return self.stamp(owner)[-1]

    def briefing(self, owner: Owner, viewer: Viewer, today: date) -> list[Line]:
        """The rules and the profile as they were last worded, for a request that cannot wait for the index."""
        with self.reading(owner) as ledger:
            lines, last_day = ledger.briefings.get(viewer)
            if not lines:  # a new project has what holds in all
                lines, last_day = ledger.briefings.get(Viewer(viewer.agent_id))
        return list(lines) if today <= last_day else []

    def keep_briefing(
        self, owner: Owner, viewer: Viewer, lines: tuple[Line, ...], last_day: date, stamp: tuple[int | None, int]
    ) -> None:
        """Unless the user's id or version is no longer `stamp`: a later write may have deleted what they say."""
        with self.reading(owner) as ledger:
            if ledger.briefings.get(viewer) == (lines, last_day):
                return
        with suppress(DiskFullError), self.deriving(owner) as ledger:
            if (ledger.user_id, ledger.committed) == stamp:
                ledger.briefings.put(viewer, lines, last_day)

    def has_prompt(self, owner: Owner, request: str) -> bool:
        return bool(self.database.glance(_ANY_PROMPT, owner=owner.key, request=request))

    @contextmanager
    def reading(self, owner: Owner) -> Iterator[Ledger]:
        with self.database.reading() as connection:
            yield _as_it_stands(connection, owner)

    @contextmanager
    def writing(self, owner: Owner, *, create: bool = False, synced: bool = True) -> Iterator[Ledger]:
        """Keeps every other writer of this user out, and raises the user's version."""
        if DELETING.get() and self.database.is_short_of_room:  # to wipe a large snapshot at once would need more
            self.accounts.empty_in_pieces(owner, [snapshots])
        with self._alone_with(owner, synced=synced) as connection:
            yield (ledger := Ledger(connection, *_next_stamp(connection, owner, create), writing=True))
            ledger.erase_copies()
        for call in ledger.once_committed:
            call()

    @contextmanager
    def noting(self, owner: Owner, since: datetime, *, create: bool) -> Iterator[Ledger | None]:
        """For rows that no cache holds, so the version stays. None for a user who is unknown, or was erased `since`."""
        with self._alone_with(owner, synced=False) as connection:
            ledger = _as_it_stands(connection, owner)
            if ledger.was_erased_since(owner, since):
                yield None
            elif ledger.user_id != NOBODY:
                yield ledger
            else:
                yield Ledger(connection, *_next_stamp(connection, owner, create)) if create else None

    @contextmanager
    def deriving(self, owner: Owner) -> Iterator[Ledger]:
        """For what can be made again. The version stays, and the caller checks that it is not past its own."""
        with self._alone_with(owner, synced=False) as connection:
            yield _as_it_stands(connection, owner)

    def erase(self, owner: Owner, at: datetime) -> list[str]:
        """Deletes a user and those within, and returns their keys."""
        try:
            return self._erase(owner, at)
        except DiskFullError:
            with self.database.using_reserve():
                self.accounts.empty_in_pieces(owner)
                return self._erase(owner, at)

    def _erase(self, owner: Owner, at: datetime) -> list[str]:
        # Locking the family also holds back a writer who is about to make a new user within it.
        with self._alone_with(owner) if owner.within else self.database.writing(exclusive=[_family(owner)]) as db:
            Ledger(db, NOBODY, 0).mark_erased(owner.key, at)
            family = sa.or_(users.c.key == owner.key, users.c.outer_key == owner.key)
            keys = list(db.scalars(users.delete().where(family).returning(users.c.key)))
        self.usage.anonymise(owner.namespace, [owner.key, *keys])
        self.scrub()
        return keys

    def merge(self, guest: Owner, account: Owner, at: datetime) -> int:
        """Moves all of a guest's rows to an account, and returns how many memories that was."""
        if guest == account:
            raise InvalidInputError("guest: must be another user than the account")
        with self._alone_with(guest, account) as connection:
            moved = hand_over(connection, guest, *_next_stamp(connection, account, create=True), at)
            Ledger(connection, NOBODY, 0).mark_erased(guest.key, at)
        self.usage.anonymise(guest.namespace, [guest.key])
        return moved

    def erase_passages(self, tenant: str, sections: set[str]) -> None:
        """Blanks the lines that rest on these sections of a document, in the blocks that are kept for any user."""
        quoting = _OWNERS.add_columns(blocks.c.lines).join_from(users, blocks, users.c.id == blocks.c.user_id)
        quoting = quoting.where(users.c.namespace == tenant, sa.cast(blocks.c.lines, sa.Text).contains(SECTION))
        with self.database.reading() as connection:
            rows = connection.execute(quoting.execution_options(yield_per=100))
            owners = {Owner(*name) for *name, lines in rows for line in as_lines(lines) if sections & {*line.sources}}
        for owner in owners:
            with self.deriving(owner) as ledger:
                ledger.blocks.erase_words_of(sections)

    def recently_active(self, limit: int | None) -> list[Owner]:
        query = _OWNERS.where(users.c.learned_at.is_not(None)).order_by(users.c.learned_at.desc()).limit(limit)
        with self.database.reading() as connection:
            return [Owner(*row) for row in connection.execute(query)]

    def claim_maintenance(self, now: datetime, retry_at: datetime) -> Owner | None:
        """The user whose maintenance is most overdue. Nobody else is given that user before `retry_at`."""
        due = users.c.maintain_at <= now
        with self.database.reading() as connection:
            row = connection.execute(_OWNERS.where(due).order_by(users.c.maintain_at).limit(1)).first()
        if row is None:
            return None
        owner = Owner(*row)
        with self.database.writing() as connection:
            claim = users.update().where(due, users.c.key == owner.key).values(maintain_at=retry_at)
            return owner if connection.execute(claim).rowcount else None

    def schedule_expiry(self, said_before: datetime, now: datetime) -> None:
        """Makes maintenance due for every user who holds something that old."""
        self._schedule(users.c.id.in_(sa.select(memories.c.user_id).where(memories.c.created_at < said_before)), now)

    def schedule_upgrades(self, reader: int, layout: str, now: datetime) -> None:
        """The same for those with turns that an older reader has read, and for large ones with no usable snapshot."""
        is_stale = users.c.id.in_(sa.select(readings.c.user_id).where(readings.c.reader < reader))
        has_snapshot = sa.exists().where(snapshots.c.user_id == users.c.id, snapshots.c.layout == layout)
        self._schedule(is_stale | ((users.c.held_characters >= SLOW_TO_LOAD) & ~has_snapshot), now)

    def not_embedded_by(self, model: str, limit: int, without: Collection[str] = ()) -> dict[Owner, set[str]]:
        """Some of the memories whose vectors are missing or another model's."""
        found: dict[Owner, set[str]] = defaultdict(set)
        query = _OWNERS.add_columns(passages.c.memory_id).join_from(passages, users).limit(limit)
        query = query.where(passages.c.memory_id.not_in(without))
        with self.database.reading() as connection:
            # Three ranges of the index on `model`, where "is not" would read the whole table.
            for stale in (passages.c.model.is_(None), passages.c.model < model, passages.c.model > model):
                for *owner, memory_id in connection.execute(query.where(stale)):
                    found[Owner(*owner)].add(memory_id)
        return found

    def scrub(self) -> None:
        """A small file is also compacted at once, and a larger one in the background."""
        self.database.scrub()
        self.database.compact(SMALL_FILE)

    def close(self) -> None:
        self.database.close()

    def _schedule(self, condition: sa.ColumnElement[bool], now: datetime) -> None:
        """Not for the nameless holders of documents, which neither fade nor expire."""
        with self.database.reading() as connection:  # the search is slow, and must hold up no writer
            waiting = connection.scalars(sa.select(users.c.id).where(condition, users.c.name != "")).all()
        for chunk in in_chunks(waiting):
            with self.database.writing() as connection:
                connection.execute(users.update().where(users.c.id.in_(chunk)).values(maintain_at=now))

    def _alone_with(self, *owners: Owner, synced: bool = True) -> AbstractContextManager[sa.Connection]:
        """Locks go by name, not by row, so that they also hold for a user who has no row yet."""
        families, keys = list(map(_family, owners)), [owner.key for owner in owners]
        return self.database.writing(shared=families, exclusive=keys, synced=synced)


def _family(owner: Owner) -> str:
    return f"family:{owner.outer_key}"


def _as_it_stands(connection: sa.Connection, owner: Owner) -> Ledger:
    return Ledger(connection, *connection.execute(_VERSION, {"owner": owner.key}).first() or (NOBODY, 0))


def _next_stamp(connection: sa.Connection, owner: Owner, create: bool) -> tuple[int, int]:
    stamp = connection.execute(_NEXT_STAMP, {"owner": owner.key}).first()
    if stamp is None and create:
        names = {"namespace": owner.namespace, "name": owner.user, "within": owner.within}
        created = users.insert().values(key=owner.key, outer_key=owner.outer_key, version=1, **names)
        stamp = connection.execute(created.returning(users.c.id, users.c.version)).one()
    return (stamp.id, stamp.version) if stamp else (NOBODY, 1)
