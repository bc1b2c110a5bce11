"""A wish about how to be answered."""

from dataclasses import dataclass
from enum import StrEnum

from memory_core.intent.styles import Stance, read_style


class Withdrawal(StrEnum):
    """Which rules a wish takes back."""

    OPPOSING = "opposing"  # "stop using emojis": those that say otherwise
    NAMED = "named"  # "drop the emoji rule": those on that subject, whichever way they point
    LATEST = "latest"  # "forget that rule"
    JUST_MADE = "just_made"  # "cancel that": those that the turn before it made
    VOICE = "voice"  # "go back to normal": the latest that changed how answers sound
    ALL = "all"


@dataclass(frozen=True)
class Wish:
    text: str  # fit to stand as a rule; empty if the wish only lifts one
    stance: Stance
    standing: bool = False
    withdraws: Withdrawal | None = None
    undoes: str | None = None  # with JUST_MADE, the id of that turn

    @classmethod
    def stating(cls, rule: str, *, standing: bool = False, withdraws: Withdrawal | None = None) -> "Wish":
        """The stance comes from the rule's own text, so that a stored rule, read again, gives the same."""
        return cls(rule, read_style(rule).stance, standing, withdraws)

    @classmethod
    def lifting(cls, subject: str, withdraws: Withdrawal) -> "Wish":
        return cls("", read_style(subject).stance, withdraws=withdraws)

    @classmethod
    def undoing(cls, turn_id: str) -> "Wish":
        return cls("", read_style("").stance, withdraws=Withdrawal.JUST_MADE, undoes=turn_id)

    @property
    def topic(self) -> str:
        return self.stance.topic

    @property
    def polarity(self) -> bool:
        return self.stance.polarity
