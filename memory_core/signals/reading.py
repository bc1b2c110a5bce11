"""What was understood of one turn, and what the user has switched on or off by hand."""

from collections.abc import Mapping
from typing import TypeAlias

from pydantic import BaseModel, ConfigDict

from memory_core.graph import Claim
from memory_core.graph.records import claimed_fact_id
from memory_core.intent import Intent, Wish
from memory_core.model import Switch, digest

SURE = 0.9  # the probability from which an intent is acted on

Switches: TypeAlias = Mapping[str, Switch]


class Reading(BaseModel):
    """Stored as JSON beside its turn, so new fields need defaults."""

    model_config = ConfigDict(frozen=True)

    intents: dict[Intent, float] = {}
    claims: tuple[Claim, ...] = ()
    wishes: tuple[Wish, ...] = ()
    in_role_play: bool = False  # once this turn has been said
    topic: str | None = None  # the id of the turn that began its topic
    keeps: str = ""  # what "remember that ..." names
    keeps_turn: str | None = None  # or the turn that a bare "remember that" points at
    forgets: bool = False
    objects: bool = False  # to the reply before it
    refuses: bool = False  # the demand before it; a reply is read for nothing else
    spares: tuple[str, ...] = ()  # the `claim_id`s that a forget request leaves standing in the turns that it hides

    def as_stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def shows(self, intent: Intent) -> bool:
        return self.intents.get(intent, 0) >= SURE

    @property
    def demands(self) -> bool:
        """Whether it asks for a way of being answered, which the reply may refuse."""
        return any(wish.text for wish in self.wishes)

    @property
    def order_matters(self) -> bool:
        return bool(self.claims or self.wishes)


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
