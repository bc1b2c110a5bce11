"""The ids that imported records get here, and the receipts by which nothing is imported twice."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from memory_core.graph.records import claimed_fact_id
from memory_core.model import Owner, digest, firing_id
from memory_core.reading.record import Reading
from memory_core.signals.switches import claim_id, rule_id
from memory_core.store import Ledger
from memory_core.store.holders import ids_in_use
from memory_core.views.signals import EFFECTS

# The date of an import's receipts, which are never pruned: what was deleted must not come back with the next import.
FOR_GOOD = datetime(9000, 1, 1, tzinfo=UTC)

_COPY_MARK = re.compile(r"\.[0-9a-f]{8}$")
_CAUSES = (*EFFECTS, ("gaba", "forget request"))


def place_ids(ledger: Ledger, owner: Owner, ids: Iterable[str | None]) -> dict[str, str]:
    """Each memory keeps its id unless another user has it. A copy's id is the original's with a mark of its user.

    So every batch finds the same answer, and a copy that returns to the original's user is known there.
    """
    choices = {key: (key, f"{stem_of(key)}.{owner.key[:8]}", digest(owner.key, key)) for key in ids if key}
    is_own = ids_in_use(ledger, {name for key, names in choices.items() for name in (*names, stem_of(key))})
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
