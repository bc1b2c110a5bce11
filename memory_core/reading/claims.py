"""What goes into the reader, and the claims that come out. Those are stored, so no field may change."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

FIRM = 1.0

Time = Literal["present", "past", "ended", "mistaken"]
"""It holds; it once held; it has stopped holding; it never held."""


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
    since: date | None = None  # where the text says that it began long before
    until: date | None = None  # the last day, where the text gives one

    @property
    def wording(self) -> str:
        """The object as the text gave it; empty for somebody unnamed."""
        return self.object if isinstance(self.object, str) else self.object.name
