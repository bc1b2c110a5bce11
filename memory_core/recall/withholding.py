"""Keeps out of recall what was stored before a policy was tightened. It goes by stored readings, and needs no model."""

from collections.abc import Iterable

from memory_core.arguments import Policy
from memory_core.index import UserIndex
from memory_core.language.relations import relation
from memory_core.language.secrets import MARK
from memory_core.model import MemoryRecord
from memory_core.reading.labels import FACTS, KINDS
from memory_core.reading.record import Reading
from memory_core.reading.screening import Values, is_an_address, masked, telling_terms
from memory_core.store import Ledger
from memory_core.store.prompts import Line


class Withheld:
    """The memories from which a policy would have cut something. Each is held back whole, until a purge cuts it."""

    def __init__(self, index: UserIndex, policy: Policy) -> None:
        self._index, self.policy = index, policy
        self._is_strict = policy.keeps_less
        self._verdicts: dict[str, bool] = {}
        self.values: Values = {}
        self._disclosing = set(index.readings.unread) if policy.never_keep else set()  # for all that is known of them
        for key, reading in index.readings.notable_items() if policy.needs_reader else ():
            self.values |= (values := _excluded_values(reading, policy))
            if values or policy.never_keep.intersection(reading.discloses):
                self._disclosing.add(key)
        self._disclosing.update(*map(index.holding_all, self.values))

    def any_of(self, memory_ids: Iterable[str]) -> bool:
        return self._is_strict and any(map(self._has, memory_ids))

    def _has(self, key: str) -> bool:
        if key not in self._verdicts and (memory := self._index.memories.get(key)):
            is_reply = memory.voice == "assistant"
            self._verdicts[key] = (
                key in self._disclosing
                or (is_reply and (not self.policy.replies or memory.follows in self._disclosing))
                or (memory.role == "summary" and self.any_of(memory.sources))
                or _is_masked(memory, self.policy)
            )
        return self._verdicts.get(key, False)


def still_allowed(lines: list[Line], ledger: Ledger, policy: Policy) -> list[Line]:
    """Of the ready-made rules and profile, for a request that has no index."""
    lines = [line for line in lines if policy.gives(line.part)]
    if not policy.cuts_words:
        return lines
    sources = {source for line in lines for source in line.sources}
    readings = {key: Reading.model_validate_json(text) for key, text in ledger.readings.get_many(sources).items()}
    barred = {
        key
        for key, reading in readings.items()
        if _excluded_values(reading, policy) or policy.never_keep.intersection(reading.discloses)
    }
    barred.update(each.id for each in ledger.memories.get_many(sources) if _is_masked(each, policy))
    return [line for line in lines if barred.isdisjoint(line.sources)]


def _is_masked(memory: MemoryRecord, policy: Policy) -> bool:
    return any(masked(text, policy) != text for text in (memory.content, memory.speaker) if text)


def _excluded_values(reading: Reading, policy: Policy) -> Values:
    """The telling terms of each, if any, with its category. They may be another person's."""
    kinds: dict[str, str] = {
        FACTS[label]: kind for kind in policy.never_keep for label in KINDS[kind] if label in FACTS
    }
    values: Values = {}
    for claim in reading.claims:
        kind = kinds.get(claim.predicate)
        if "family" in policy.never_keep and relation(claim.predicate).group == "family":
            kind = "family"
        elif "address" in policy.mask and claim.predicate == FACTS["address"] and is_an_address(claim.wording):
            kind = "address"
        if kind and MARK.strip("[]") not in claim.wording:
            values[telling_terms(kind, claim.wording)] = kind
    return values
