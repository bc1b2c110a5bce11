"""What was understood of one turn. It is stored as JSON beside the turn, so new fields need defaults."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from memory_core.intent import Intent
from memory_core.reading.claims import Claim

# A reading is stored with the version of its reader, and maintenance reads anew whatever has an older one.
UNREAD, PARTLY_READ = 0, 1  # the first only holds a place; the second is by release 0.1.0, or without the parser
VERSION = 2  # raise it with the weights, and with any code here that changes a reading
SURE = 0.8  # the probability from which an intent is acted on


class Withdrawal(StrEnum):
    """Which rules a wish takes back."""

    NAMED = "named"  # "drop the emoji rule"
    LATEST = "latest"  # "forget that rule"
    JUST_MADE = "just_made"  # "only joking": those that the turn before it made
    ALL = "all"


@dataclass(frozen=True)
class Wish:
    """A wish about how to be answered. A `standing` one is a rule at once."""

    text: str  # the rule, or what names the rule that it withdraws
    topic: str = ""  # one of `labels.STYLES`
    standing: bool = False
    withdraws: Withdrawal | None = None
    undoes: str | None = None  # with JUST_MADE, the id of that turn
    until: date | None = None
    key: str = ""  # from an earlier reading of the turn, so that its rule keeps its id


@dataclass(frozen=True)
class Target:
    """What a request to forget points at."""

    reach: str  # "phrase", or one of `labels.REACHES`
    phrase: str = ""  # in the user's words: "that I have asthma", "my old address"
    kind: str = ""  # one of `labels.KINDS`, where the phrase names no value
    is_standing: bool = False  # what is said later is to be forgotten too


class Reading(BaseModel):
    model_config = ConfigDict(frozen=True)

    intents: dict[Intent, float] = {}
    claims: tuple[Claim, ...] = ()
    wishes: tuple[Wish, ...] = ()
    in_role_play: bool = False
    quotes_others: bool = False  # it holds words that are not the writer's own
    scene: str | None = None  # the id of the turn that set up a role or a game which has not been ended
    topic: str | None = None  # the id of the turn that began its topic
    keeps: str = ""  # what "remember that ..." names
    keeps_turn: str | None = None  # or the turn that a bare "remember that" points at
    forgets: bool = False
    targets: tuple[Target, ...] = ()
    discloses: tuple[str, ...] = ()  # of `labels.KINDS`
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
        return any(not wish.withdraws for wish in self.wishes)

    @property
    def order_matters(self) -> bool:
        return bool(self.claims or self.wishes)
