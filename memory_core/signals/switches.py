"""What the user has switched on or off by hand, and the ids by which a switch names it."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from memory_core.graph.records import claimed_fact_id
from memory_core.language.terms import terms
from memory_core.model import Switch, digest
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
