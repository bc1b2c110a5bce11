"""What was understood of one turn, and what the user has switched on or off by hand."""

from collections.abc import Mapping
from typing import TypeAlias

from pydantic import BaseModel, ConfigDict

from memory_core.graph import Claim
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
    spares: tuple[str, ...] = ()  # the `claim_id`s that a forget request leaves standing in the turns that it hides

    def as_stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def shows(self, intent: Intent) -> bool:
        return self.intents.get(intent, 0) >= SURE

    @property
    def order_matters(self) -> bool:
        return bool(self.claims or self.wishes)


def claim_id(turn_id: str, claim: Claim) -> str:
    """Outlasts a rebuild that finds a turn's claims in another order."""
    return digest(turn_id, claim.predicate, claim.wording)


def is_off(switches: Switches, target: str) -> bool:
    return target in switches and not switches[target].on
