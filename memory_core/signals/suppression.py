"""GABA suppresses: the facts that a turn denies, and whatever the user has switched off by hand."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from memory_core.graph import Fact
from memory_core.graph.records import claimed_fact_id
from memory_core.language.relations import relation
from memory_core.language.words import terms
from memory_core.model import Firing, MemoryRecord, Switch, digest, firing_id
from memory_core.reading.record import Claim, Reading, Wish

Switches: TypeAlias = Mapping[str, Switch]


def rule_id(turn_id: str, wish: Wish) -> str:
    return digest("rule", turn_id, wish.key or wish.text)


def claim_id(turn_id: str, claim: Claim) -> str:
    """Outlasts a rebuild that finds a turn's claims in another order."""
    return digest(turn_id, claim.predicate, claim.wording)


def is_misread(switches: Switches, turn_id: str, claim: Claim) -> bool:
    """A switch on its fact's id is for this claim alone; one on its `claim_id`, for any subject in the turn."""
    if not switches:
        return False
    own = claimed_fact_id(turn_id, claim)
    return is_off(switches, own if own in switches else claim_id(turn_id, claim))


def is_off(switches: Switches, target: str) -> bool:
    return target in switches and not switches[target].on


def claims_like(reading: Reading, wording: str) -> Iterator[Claim]:
    """The claims that stand for an earlier reading's, which may have had another predicate or a word more or less."""
    said = set(terms(wording))
    return (claim for claim in reading.claims if not said.isdisjoint(terms(claim.wording)))


def wish_like(reading: Reading, text: str) -> Wish | None:
    """The same, for a rule."""
    said, demands = set(terms(text)), [wish for wish in reading.wishes if not wish.withdraws]
    return max(demands, key=lambda wish: len(said.intersection(terms(wish.text))), default=None)


def claims_in_force(
    turn: MemoryRecord, readings: Mapping[str, Reading], memories: Mapping[str, MemoryRecord], switches: Switches
) -> dict[int, Claim]:
    """A turn's claims by position, less those that are hidden, switched off, or rest on a hidden turn."""
    request = readings.get(turn.replaced_by or "") if turn.state == "suppressed" else None
    is_forgotten = request is not None and request.forgets
    if is_hidden(turn) and not is_forgotten:
        return {}
    found = {}
    for position, claim in enumerate(readings[turn.id].claims):
        if switches and (
            is_misread(switches, turn.id, claim) or is_off(switches, firing_id("gaba", claim.predicate, turn.id))
        ):
            continue
        if any(premise not in memories or is_hidden(memories[premise]) for premise in claim.premises):
            continue
        if request is None or claim_id(turn.id, claim) in request.spares:
            found[position] = claim
        elif claim.time == "present" and not claim.negated and relation(claim.predicate).one:
            # To forget the new home is not to move back into the old one.
            found[position] = replace(claim, object="", time="ended", if_known=True, correction=False)
    return found


def is_hidden(memory: MemoryRecord) -> bool:
    return memory.state in ("suppressed", "superseded")


def retirements(turn: MemoryRecord, claims: Sequence[Claim], retired: Sequence[Fact]) -> Iterator[Firing]:
    """One firing for each relation of which the turn retired something. Undoing it leaves those claims out."""
    by_claim: dict[Claim, list[str]] = defaultdict(list)
    for fact in retired:
        cause = max(claims, key=lambda claim: (claim.predicate == fact.predicate, claim.wording == fact.object))
        by_claim[cause].append(fact.id)
    for claim, facts in by_claim.items():
        trigger = "correction" if claim.correction else "contradiction"
        trigger = "denial" if claim.negated or claim.time in ("ended", "mistaken") else trigger
        yield replace(Firing.of("gaba", trigger, turn, facts), id=firing_id("gaba", claim.predicate, turn.id))


def undone_retirements(turn: MemoryRecord, reading: Reading, switches: Switches) -> Iterator[Firing]:
    """These no longer fire, but stay in the log so that they can be redone."""
    for key in dict.fromkeys(firing_id("gaba", claim.predicate, turn.id) for claim in reading.claims):
        if is_off(switches, key):
            yield replace(Firing.of("gaba", "contradiction", turn, []), id=key)
