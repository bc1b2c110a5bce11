"""Restores what our own export holds beside its memories, under the ids that those have been given here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import TypeVar

import numpy as np

from memory_core.errors import InvalidInputError
from memory_core.graph import Claim
from memory_core.graph.records import claimed_fact_id, stable_id
from memory_core.importing.batch import (
    Batch,
    ExportedFiring,
    ExportedLink,
    ExportedRecall,
    ExportedReport,
    ExportedSwitch,
    ExportedVerdict,
    Item,
    SparedFacts,
    StatedFact,
)
from memory_core.index import UserIndex
from memory_core.language.encoder import unpack_vector
from memory_core.language.relations import table
from memory_core.language.words import name_key, terms
from memory_core.memory import Memory
from memory_core.model import (
    Briefing,
    Firing,
    Owner,
    Recall,
    Reference,
    Report,
    Shown,
    Switch,
    Viewer,
    digest,
    firing_id,
)
from memory_core.reading.record import VERSION, Reading
from memory_core.signals.suppression import claim_id, claims_like, rule_id, wish_like
from memory_core.store import Ledger
from memory_core.store.pipeline import Verdict
from memory_core.views.signals import EFFECTS

# The date of an import's receipts, which are never pruned: what was deleted must not come back with the next import.
FOR_GOOD = datetime(9000, 1, 1, tzinfo=UTC)

_COPY_MARK = re.compile(r"\.[0-9a-f]{8}$")
_CAUSES = (*EFFECTS, ("gaba", "forget request"))

T = TypeVar("T", bound=Item)


def place_ids(ledger: Ledger, owner: Owner, ids: Iterable[str | None]) -> dict[str, str]:
    """Each memory keeps its id unless another user has it. A copy's id is the original's with a mark of its user.

    So every batch finds the same answer, and a copy that returns to the original's user is known there.
    """
    choices = {key: (key, f"{stem_of(key)}.{owner.key[:8]}", digest(owner.key, key)) for key in ids if key}
    is_own = ledger.memories.ids_in_use({name for key, names in choices.items() for name in (*names, stem_of(key))})
    return {
        key: next((name for name in (*names, stem_of(key)) if is_own.get(name)), None)
        or next((name for name in names if name not in is_own), names[-1])
        for key, names in choices.items()
    }


def stem_of(memory_id: str) -> str:
    return _COPY_MARK.sub("", memory_id)


def receipt_for(memory_id: str) -> str:
    return digest("import", stem_of(memory_id))


def ids_derived_from(turn_id: str, reading: Reading) -> Iterator[str]:
    """Every id that a turn's firings, claims, facts and rules can have. Under two turn ids they pair up in order."""
    yield from (firing_id(signal, cause, turn_id) for signal, cause in _CAUSES)  # type: ignore[arg-type]
    for claim in reading.claims:
        yield claim_id(turn_id, claim)
        yield firing_id("gaba", claim.predicate, turn_id)
        yield claimed_fact_id(turn_id, claim)
    yield from (rule_id(turn_id, wish) for wish in reading.wishes)


def restore_the_rest(memory: Memory, batch: Batch) -> dict[str, int]:
    """Returns how many of each kind were new. Whatever has been done here since the export was made stands."""
    if not any(items for kind, items in batch if kind not in ("memories", "within")):
        return {}
    if (batch.spared or batch.switches or batch.verdicts) and memory.engine.interpreter.version != VERSION:
        raise InvalidInputError(
            "the memories are in, but their switches need the reader and its parser: import again once they load"
        )
    with memory.engine.editing(memory.owner) as (ledger, index):
        if not index.memories:
            return {}
        restorer = _Restorer(memory, ledger, index, _memory_ids(batch))
        restorer.spare(restorer.first_time(batch.spared))
        counts = {
            "firings": sum(map(restorer.add_firing, restorer.first_time(batch.firings))),
            "switches": sum(map(restorer.add_switch, restorer.first_time(batch.switches))),
            "feedback": sum(map(restorer.add_report, restorer.first_time(batch.feedback))),
            "links": sum(map(restorer.add_link, restorer.first_time(batch.links))),
            "verdicts": sum(map(restorer.add_verdict, restorer.first_time(batch.verdicts))),
            "recalls": sum(map(restorer.add_recall, restorer.first_time(batch.recalls))),
        }
    return {kind: count for kind, count in counts.items() if count}


def _memory_ids(batch: Batch) -> Iterator[str]:
    yield from (key for item in batch.spared for key in (item.request, item.memory_id))
    yield from (key for item in batch.firings for key in (item.memory_id, *item.targets))
    yield from (key for item in batch.switches for key in (item.memory_id, *item.turns))
    yield from (item.memory_id for item in batch.feedback)
    yield from (turn for item in batch.verdicts for turn, _ in (*item.first, *item.second))
    yield from (key for item in batch.links for key in (item.first, item.second))
    yield from (key for item in batch.recalls for key in (*(line.id for line in item.shown), *item.briefing.sources))


class _Restorer:
    def __init__(self, memory: Memory, ledger: Ledger, index: UserIndex, ids: Iterable[str]) -> None:
        self._memory, self._ledger, self._index = memory, ledger, index
        self._placed = place_ids(ledger, memory.owner, ids)

    def first_time(self, items: Sequence[T]) -> list[T]:
        """Leaves out what an earlier import has restored. An item whose memory is not here may yet be."""
        ready = (item for item in items if all(map(self._held, _needed_by(item))))
        by_receipt: dict[str, list[T]] = {}
        for item in ready:
            by_receipt.setdefault(digest("import", item.model_dump_json()), []).append(item)
        known = self._ledger.receipts.known(by_receipt)
        self._ledger.receipts.add(by_receipt.keys() - known, FOR_GOOD)
        return [item for receipt, same in by_receipt.items() if receipt not in known for item in same]

    def spare(self, items: Sequence[SparedFacts]) -> None:
        readings, changed = self._index.readings, dict[str, Reading]()
        imported = self._ledger.receipts.known(receipt_for(item.request) for item in items)
        for item in items:
            request, turn = self._placed[item.request], self._placed[item.memory_id]
            reading = changed.get(request) or readings.get(request)
            if reading and reading.forgets and turn in readings and receipt_for(item.request) in imported:
                claims = enumerate(readings[turn].claims)
                spared = [claim_id(turn, claim) for at, claim in claims if _still_stood(at, claim, item.facts)]
                changed[request] = reading.model_copy(update={"spares": tuple({*reading.spares, *spared})})
        self._ledger.readings.put({key: reading.as_stored() for key, reading in changed.items()}, VERSION)

    def add_firing(self, item: ExportedFiring) -> bool:
        key = self._renamed(item.id)
        if key in self._fired:
            return False
        self._fired.add(key)
        targets = tuple(map(self._renamed, item.targets))
        firing = Firing(key, item.signal, item.trigger, item.at, self._placed[item.memory_id], targets)
        self._ledger.firings.add([firing])
        return True

    def add_switch(self, item: ExportedSwitch) -> bool:
        target = self._target_of(item)
        if (here := self._index.folds.switches.get(target)) and here.at >= item.at:
            return False
        self._ledger.switches.add(Switch(target, item.on, item.at, self._placed[item.memory_id]))
        return True

    def add_report(self, item: ExportedReport) -> bool:
        key = self._placed[item.memory_id]
        if any((here.at, here.helped) == (item.at, item.helped) for here in self._index.evidence.reports.get(key, ())):
            return False
        report = replace(Report(**dict(item)), memory_id=key, agent_id=self._memory.agent_id or item.agent_id)
        vector = self._usable_vector(item)
        self._ledger.feedback.add([replace(report, vector=vector, model=item.model if vector else None)])
        return True

    def add_link(self, item: ExportedLink) -> bool:
        first, second = self._placed[item.first], self._placed[item.second]
        if first == second or self._ledger.links.exists(first, second):
            return False
        evidence = item.model_dump(include={"together", "helped", "failed"})
        self._ledger.links.add_evidence([first, second], item.used_at, **evidence)
        return True

    def add_verdict(self, item: ExportedVerdict) -> bool:
        agent_id, verdicts = self._memory.agent_id or item.agent_id, self._ledger.verdicts
        first, second = (self._anchors(anchors, agent_id) for anchors in (item.first, item.second))
        is_sound = item.ruling in ("merged", "split") or item.predicate in table()
        if not (first and second and is_sound) or verdicts.get(item.id, agent_id):
            return False
        verdicts.add([replace(Verdict(**dict(item)), first=first, second=second, agent_id=agent_id)])
        return True

    def add_recall(self, item: ExportedRecall) -> bool:
        shown = tuple(
            replace(Shown(**dict(line)), id=self._placed[line.id], outdated=tuple(map(self._renamed, line.outdated)))
            for line in item.shown
        )
        own = item.briefing
        rules, profile, sources = (tuple(map(self._renamed, ids)) for ids in (own.rules, own.profile, own.sources))
        facts = tuple(Reference(self._renamed(key), kind) for key, kind in map(Reference.of, own.facts))
        briefing = Briefing(rules, profile, facts, own.alert, own.cautions, sources)
        agent_id = self._memory.agent_id or item.agent_id
        recall = replace(Recall(**dict(item)), shown=shown, briefing=briefing, agent_id=agent_id)
        return self._ledger.recalls.add(recall)

    def _target_of(self, item: ExportedSwitch) -> str:
        """Another release may have read the turn in other words, and so have had other ids for its facts and rules."""
        target, turn = self._renamed(item.target), self._placed[(*item.turns, item.memory_id)[0]]
        reading = self._index.readings.get(turn, Reading())
        if target in ids_derived_from(turn, reading):
            return target
        if item.rule and (wish := wish_like(reading, item.rule)):
            return rule_id(turn, wish)
        return next((claim_id(turn, claim) for claim in claims_like(reading, item.value)), target)

    def _held(self, key: str) -> bool:
        """Whether the memory is here, and the importing agent's to change."""
        record = self._index.memories.get(self._placed[key])
        return record is not None and self._memory.agent_id in (None, record.agent_id)

    def _anchors(self, anchors: Iterable[tuple[str, str]], agent_id: str | None) -> tuple[tuple[str, str], ...]:
        """A mark is a hash of a turn's id and a name, so under a new id it is found by trying the turn's names."""
        graph, found = self._memory.engine.knowledge(self._index, Viewer(agent_id)).graph, []
        for old, mark in anchors:
            if self._held(old):
                turn = self._placed[old]
                names = {name for fact in graph.facts_of(turn) for name in (fact.subject, fact.object)}
                names.update(claim.wording for claim in self._index.readings.get(turn, Reading()).claims)
                marks = {stable_id("m", old, key): stable_id("m", turn, key) for key in map(name_key, names)}
                found.append((turn, marks.get(mark, mark)))
        return tuple(found)

    def _renamed(self, key: str) -> str:
        return self._new_names.get(key, key)

    @cached_property
    def _new_names(self) -> dict[str, str]:
        """For each memory that has had to take another id: that id, and all that derive from it."""
        names = {old: new for old, new in self._placed.items() if old != new}
        for old, new in list(names.items()):
            reading = self._index.readings.get(new, Reading())
            names.update(zip(ids_derived_from(old, reading), ids_derived_from(new, reading), strict=True))
        return names

    @cached_property
    def _fired(self) -> set[str]:
        return {firing.id for firing in self._ledger.firings.all()}

    def _usable_vector(self, item: ExportedReport) -> bytes | None:
        if item.vector is None or item.model != self._memory.engine.encoder.model:
            return None
        vector, like = bytes.fromhex(item.vector), self._index.vectors.vector(self._index.row_count - 1)
        values = unpack_vector(vector)
        return vector if like is not None and values.shape == like.shape and np.all(np.abs(values) <= 1) else None


def _needed_by(item: Item) -> list[str]:
    return [key for name, key in item if name in ("memory_id", "first", "second") and isinstance(key, str)]


def _still_stood(position: int, claim: Claim, facts: Sequence[StatedFact]) -> bool:
    """Goes by the words too: a turn that is read again may give its claims in another order."""
    wording, ends = set(terms(claim.wording)), claim.negated or claim.time in ("ended", "mistaken")
    return any(
        (ends or not fact.ended)
        and (fact.predicate == claim.predicate or (fact.position == position and wording))
        and (not wording or not wording.isdisjoint(terms(fact.words)))
        for fact in facts
    )
