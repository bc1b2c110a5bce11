"""Reads our own export. Derived records are not imported, but they show what was done to the memories."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from typing import Any

from memory_core.arguments import Name
from memory_core.importing import batch
from memory_core.importing.batch import Count, Id, ImportedMemory, InnerRecord, Item, StatedFact, plain
from memory_core.importing.dates import DateOrder, moment_of
from memory_core.importing.other_exports import Json, fingerprint
from memory_core.intent import Intent
from memory_core.model import Message, digest
from memory_core.store.sqlite import Spool

# The firings that changed stored rows. All others are folded from the turns again.
STORED_FIRINGS = {
    ("dopamine", "pin"),
    ("dopamine", "correct"),
    *(("gaba", trigger) for trigger in ("correct", "suppress", "staleness", "forget request")),
}
MEMORY_SECTIONS = ("memories", "summaries")
QUEUED_AT_MOST = timedelta(minutes=10)

_AS_THEY_ARE: dict[str, type[Item]] = {
    "feedback": batch.ExportedReport,
    "links": batch.ExportedLink,
    "verdicts": batch.ExportedVerdict,
    "recalls": batch.ExportedRecall,
}
_DATES = ("created_at", "stored_at", "used_at", "at")
_INTENTS = {intent.value for intent in Intent}


class _Fact(Item):
    id: str = ""
    subject: str = ""
    predicate: str
    object: str
    claims: tuple[tuple[Id, Count], ...] = ()
    retired_by: Id | None = None
    source: Id | None = None  # of a suppressed fact
    inferred: bool = False


class _Rule(Item):
    id: Id
    text: str


class _Cluster(Item):
    id: Id
    members: tuple[Id, ...]


class _Exported(Item):
    user: Name


class OwnReader:
    def __init__(self, spool: Spool, dates: DateOrder | None) -> None:
        self._spool = spool
        self._dates = dates
        self.memories = 0
        self.others = 0

    def add(self, section: str, record: Json) -> None:
        """Raises `ValueError` for a record that cannot be read. Sections may come in any order."""
        record = {**record, **{key: moment_of(record[key], self._dates) for key in _DATES if key in record}}
        if section in MEMORY_SECTIONS:
            self._add_memory(section, record)
        elif section in _AS_THEY_ARE:
            self._keep(section, _AS_THEY_ARE[section].model_validate(record))
        elif section == "within":
            self._add_inner(record)
        elif section == "switches":
            self._add_switch(batch.ExportedSwitch.model_validate(record))
        elif section == "signals" and record.get("memory_id"):
            self._add_firing(batch.ExportedFiring.model_validate(record))
        elif section == "clusters":
            self._add_cluster(_Cluster.model_validate(record))
        elif section == "rules":
            rule = _Rule.model_validate(record)
            self._spool.put(f"rule {rule.id}", rule.text)
        elif section in ("facts", "fact_history", "suppressed_facts"):
            self._add_fact(_Fact.model_validate(record))

    def entries(self, section: str) -> Iterator[dict[str, Any]]:
        for entry in self._spool.pile(section):
            key = entry["id"]
            if entry.get("role") in ("user", "assistant"):
                message = Message(entry["role"], entry["content"], entry.get("speaker"), _stated_date(entry))
                entry["fingerprint"] = fingerprint(message, self._spool.get(f"text {entry.get('follows')}") or "")
            verdicts = list(self._spool.pile(f"verdicts {key}"))
            yield entry | {"restored": True, "topic": self._spool.get(f"topic {key}"), "verdicts": verdicts}

    def others_by_kind(self) -> Iterator[tuple[str, Iterator[dict[str, Any]]]]:
        yield "spared", self._spared()
        yield "firings", self._spool.pile("firings")
        yield "switches", self._switches()
        yield from ((section, self._spool.pile(section)) for section in _AS_THEY_ARE)
        yield "within", self._spool.pile("within")

    def _add_inner(self, export: Json) -> None:
        """A user within has an export of their own. One record that cannot be read keeps out no other."""
        user, faults = _Exported.model_validate(export.get("user")).user, []
        with closing(Spool(in_ram=True)) as spool:
            inner = OwnReader(spool, self._dates)
            for section, record in _records_of(export):
                try:
                    inner.add(section, record)
                except ValueError as error:
                    faults.append(error)
            memories = (("memories", inner.entries(section)) for section in MEMORY_SECTIONS)
            for kind, items in (*memories, *inner.others_by_kind()):
                for item in items:
                    self._keep("within", InnerRecord(user=user, kind=kind, item=item))
        if faults:
            raise faults[0]

    def _add_memory(self, section: str, record: Json) -> None:
        named = {"id": digest(str(record.get("content")), str(record.get("created_at")))}
        given = {key: value for key, value in record.items() if value is not None}
        entry = ImportedMemory.model_validate(named | given)
        if (earlier := self._spool.get(f"text {entry.id}")) not in (None, entry.content):
            raise ValueError("has the id of an earlier, different memory")
        self._spool.put(f"text {entry.id}", entry.content)
        self._spool.add("summaries" if entry.role == "summary" else section, plain(entry))
        self.memories += 1
        if entry.state == "suppressed" and entry.replaced_by and earlier is None:
            self._spool.add("hidden", {"request": entry.replaced_by, "memory_id": entry.id})

    def _add_switch(self, switch: batch.ExportedSwitch) -> None:
        if switch.target in _INTENTS:
            self._spool.add(f"verdicts {switch.memory_id}", plain(switch), switch.at.timestamp())
        else:
            self._keep("switches", switch, switch.at.timestamp())

    def _add_firing(self, firing: batch.ExportedFiring) -> None:
        self._spool.put(f"turn of {firing.id}", firing.memory_id)
        if (firing.signal, firing.trigger) in STORED_FIRINGS:
            self._keep("firings", firing, -self.others)  # the log lists the newest first

    def _add_cluster(self, cluster: _Cluster) -> None:
        """A topic is only a name, so it keeps the old id of its first turn, and the cluster keeps its own id."""
        names = [name for member in cluster.members for name in (member, member.partition(".")[0])]
        topic = next((name for name in names if digest("cluster", name) == cluster.id), cluster.id)
        self._spool.put(f"renamed {cluster.id}", digest("cluster", topic))
        for member in cluster.members:
            self._spool.put(f"topic {member}", topic)

    def _add_fact(self, fact: _Fact) -> None:
        if fact.inferred:
            return
        told = plain(StatedFact(predicate=fact.predicate, words=f"{fact.subject} {fact.object}"))
        for turn, position in fact.claims:
            self._spool.add(f"facts {turn}", told | {"position": position})
        if fact.source:
            for target in (fact.id, digest(fact.source, fact.predicate, fact.object)):
                self._spool.put(f"value {target}", fact.object)
            self._spool.add(f"facts {fact.source}", told)
        if fact.retired_by:
            self._spool.add(f"facts {fact.retired_by}", told | {"ended": True})

    def _keep(self, pile: str, item: Item, rank: float = 0) -> None:
        self._spool.add(pile, plain(item), rank)
        self.others += 1

    def _spared(self) -> Iterator[dict[str, Any]]:
        for hidden in self._spool.pile("hidden"):
            if facts := list(self._spool.pile(f"facts {hidden['memory_id']}")):
                yield hidden | {"facts": facts}

    def _switches(self) -> Iterator[dict[str, Any]]:
        for switch in self._spool.pile("switches"):
            target, turn = switch["target"], self._spool.get(f"turn of {switch['target']}")
            words = {name: self._spool.get(f"{name} {target}") or "" for name in ("rule", "value")}
            renamed = self._spool.get(f"renamed {target}") or target
            yield switch | words | {"target": renamed, "turns": [turn] if turn else []}


def _records_of(export: Json) -> Iterator[tuple[str, Json]]:
    """Each with its section, those of agents and projects included. Users within go one level deep."""
    views = (each for each in (export.get("agents"), export.get("projects")) if isinstance(each, dict))
    for part in (export, *(part for each in views for part in each.values())):
        for section, records in part.items() if isinstance(part, dict) else ():
            if isinstance(records, list) and section != "within":
                yield from ((section, record) for record in records if isinstance(record, dict))


def _stated_date(entry: Json) -> datetime | None:
    """A transcript's own dates are part of its fingerprints. Without any, it was dated as it came."""
    if entry.get("source") != "transcript" or not {"created_at", "stored_at"} <= entry.keys():
        return None
    said, stored = datetime.fromisoformat(entry["created_at"]), datetime.fromisoformat(entry["stored_at"])
    return None if said.microsecond and abs(stored - said) < QUEUED_AT_MOST else said
