"""What goes into the reader, and the reading that comes out.

A reading is stored as JSON beside its turn, so no field may change, and new ones need defaults.
"""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict

from memory_core.intent import Intent
from memory_core.language.dates import Period

FIRM = 1.0

Time = Literal["present", "past", "ended", "mistaken"]
"""It holds; it once held; it has stopped holding; it never held."""

# A reading is stored with the version of its reader, and maintenance reads anew whatever has an older one.
UNREAD, PARTLY_READ = 0, 1  # the first only holds a place; the second is by release 0.1.0, or without the parser
VERSION = 3  # raise it with the weights, and with any code here that changes a reading
SURE = 0.8  # the probability from which an intent is acted on


@dataclass(frozen=True)
class ContextTurn:
    id: str
    role: str
    text: str
    speaker: str | None = None


@dataclass(frozen=True)
class Statement:
    """A turn to read, with the few turns before it, oldest first."""

    id: str
    text: str
    role: str = "user"
    speaker: str | None = None
    context: tuple[ContextTurn, ...] = ()
    in_role_play: bool = False  # it is known to be said in a game, as one that the app has set up
    is_note: bool = False  # so it may speak of "the user"
    scene: ContextTurn | None = None  # an earlier turn that set up a role or a game, which may still go on
    said_on: date = field(default_factory=date.today)

    @property
    def last_of_its_speaker(self) -> ContextTurn | None:
        return next(
            (turn for turn in reversed(self.context) if (turn.role, turn.speaker) == (self.role, self.speaker)), None
        )


@dataclass(frozen=True)
class Mention:
    """Somebody as the text points at them: by name, by the role they have for an owner, or both."""

    name: str = ""
    role: str = ""
    owner: "Mention | None" = None
    qualifier: str = ""  # "older", "other": tells two holders of one role apart
    is_speaker: bool = False  # "I"; without a name, the user

    @property
    def label(self) -> str:
        """As the text has them: "user", "Odile", "user's older sister"."""
        if self.name or not self.owner:
            return self.name or self.role or "user"
        return " ".join(filter(None, [f"{self.owner.label}'s", self.qualifier, self.role.replace("_", " ")]))


USER = Mention(is_speaker=True)


@dataclass(frozen=True)
class Claim:
    """One thing that a turn asserts. With `time="ended"`, an empty object stands for any."""

    subject: Mention
    predicate: str
    object: Mention | str
    negated: bool = False
    time: Time = "present"
    confidence: float = FIRM
    correction: bool = False
    change: bool = False  # "moved", "now": what it replaces was true until then, even if this corrects it
    additional: bool = False  # "also": stands beside the value of a one-valued relation
    slot: str = ""  # values in one slot replace each other: "two sons" and "three sons"
    if_known: bool = False  # it counts only if its subject, or the fact that it ends, is known
    unless_known: bool = False  # a tie that no word spells out, which must not overrule one that the graph has
    in_jest: bool = False  # it takes back what was never meant, so whatever that displaced holds again
    premises: tuple[str, ...] = ()  # other turns that it borrowed words from
    quote: str = ""  # the words that it rests on
    when: Period | None = None  # the time that the text gives for it
    since: date | None = None  # where the text says that it began long before
    until: date | None = None  # the last day, where the text gives one
    portable_words: str | None = None  # what may be quoted of it outside its project, if it holds there at all

    @property
    def wording(self) -> str:
        """The object as the text gave it; empty for somebody unnamed."""
        return self.object if isinstance(self.object, str) else self.object.name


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
    portable_words: str | None = None  # what holds of it outside its project, if anything


@dataclass(frozen=True)
class Target:
    """What a request to forget points at."""

    reach: str  # "phrase", or one of `labels.REACHES`
    phrase: str = ""  # in the user's words: "that I have asthma", "my old address"
    kind: str = ""  # one of `labels.KINDS`, where the phrase names no value
    is_standing: bool = False  # what is said later is to be forgotten too
    is_bound: bool = False  # it speaks of its own project alone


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
    is_portable: bool = False  # it was said in a project, but all of it is about the person

    def as_stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def shows(self, intent: Intent) -> bool:
        return self.intents.get(intent, 0) >= SURE

    @property
    def has_portable_part(self) -> bool:
        parts: tuple[Claim | Wish, ...] = (*self.claims, *self.wishes)
        return self.is_portable or any(part.portable_words is not None for part in parts)

    @property
    def demands(self) -> bool:
        """Whether it asks for a way of being answered, which the reply may refuse."""
        return any(not wish.withdraws for wish in self.wishes)

    @property
    def order_matters(self) -> bool:
        return bool(self.claims or self.wishes)
