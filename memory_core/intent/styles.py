"""What a wish is about, and which way it points, so that two phrasings can be compared."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import Stemmer
import yaml

from memory_core.intent.sentences import reveal
from memory_core.intent.vocabulary import pattern
from memory_core.language.text_caches import text_cache

NAME = "name"  # the topic of "call me ..."
UNSPOKEN_NAME = "that"  # as in "stop calling me that"
OTHER = "other"  # the topic of every wish outside the table

_WORD = re.compile(r"\w+(?:'\w+)?")
_GLUE = pattern(r"<glue>|<negators>|\b(?:too|why)\b")
_NEGATOR = pattern("<negators>")
_EXCESS = pattern(
    r"\b(?:too|overly) |^you(?:'re| are| keep)\s*$|^(?:that|this|it)(?:'s| is|"
    r" was) (?:quite )?a (?:lot of)?\s*$|\bwhy\b.* so "
)
_CONTRAST = pattern(r"(?<=\w)(?:,| and| but) (?:not|never|no)\b.*| (?:instead of|rather than|over(?! \d)|unless)\b.*")
_CONDITION = pattern(r"^(?:when|whenever|if|every time|each time|any ?time|for|in)\b[^,]*,| (?:when|whenever|if)\b.*")
_NAMING = pattern(r"\b(?:call(?:ing)? me|(?:address(?:ing)?|refer(?:ring)? to) me as) (?!<not_names>)([^,]+)")


@dataclass(frozen=True)
class Stance:
    """A wish without its phrasing. Two wishes with equal stances are the same wish."""

    topic: str  # a key of styles.yaml, NAME or OTHER
    choice: str  # within the topic: "short", "french"
    polarity: bool  # for the choice, or against it
    subject: frozenset[str]  # stems of the remaining words: they narrow a topic, and are all there is to OTHER
    wording: str = field(default="", compare=False)  # those words unstemmed, to embed

    @property
    def key(self) -> str:
        """The stance as one string, to count wishes by."""
        return ":".join([self.topic, ("+" if self.polarity else "-") + self.choice, *sorted(self.subject)])


@dataclass(frozen=True)
class Style:
    topic: str
    choice: str
    words: re.Pattern[str]
    rule_for: str
    rule_against: str
    opposite: str | None
    unmistakable: bool


@dataclass(frozen=True)
class Reading:
    stance: Stance
    stock_rule: str = ""  # the table's wording, for a wish such as "too long" that is no rule as it stands
    unmistakable: bool = False

    @property
    def is_pure_style(self) -> bool:
        """Whether it names a style and nothing else, as "shorter" does and "a shorter route" does not."""
        return self.stance.topic != OTHER and not self.stance.subject


@text_cache(16)  # each kind of wish asks about the same clause
def read_style(clause: str) -> Reading:
    """The stance of a command or complaint. What it only contrasts ("..., not imperial") is left out."""
    clause = reveal(clause)
    condition = " ".join(_CONDITION.findall(clause))
    command = _CONTRAST.sub("", _CONDITION.sub("", clause))
    if naming := _NAMING.search(command):
        name = " ".join(_WORD.findall(naming[1].lower()))
        return Reading(Stance(NAME, name, _is_for(command[: naming.start()]), stems(condition)))
    for style in _styles() if names_a_style(command) else ():
        if found := style.words.search(command):
            rest = f"{command[: found.start()]} {command[found.end() :]}"
            return _reading(style, found, _is_for(rest), stems(f"{style.words.sub(' ', rest)} {condition}"))
    subject = f"{command} {condition}"
    return Reading(Stance(OTHER, "", _is_for(command), stems(subject), " ".join(_subject_words(subject))))


def names_a_style(text: str) -> bool:
    return bool(_any_style().search(text.lower()))


@cache
def _any_style() -> re.Pattern[str]:
    alternatives = (style.words.pattern.removeprefix(r"\b") for style in _styles())
    return re.compile(rf"\b(?=\w)(?:{'|'.join(alternatives)})")


def _subject_words(text: str) -> list[str]:
    return _WORD.findall(_GLUE.sub(" ", text.lower()))


def stems(text: str) -> frozenset[str]:
    stemmer = Stemmer.Stemmer("english", 0)  # one cannot be shared between threads, and a new one is cheap
    return frozenset(stemmer.stemWords(_subject_words(text)))


def _is_for(words: str) -> bool:
    """Two negations cancel ("never skip"), but "not too long" is only one."""
    negations = len(_NEGATOR.findall(words))
    return negations % 2 == 0 if negations else not _EXCESS.search(words)


def _reading(style: Style, found: re.Match[str], polarity: bool, subject: frozenset[str]) -> Reading:
    choice = found[1].lower() if found.lastindex else style.choice
    rule = (style.rule_for if polarity else style.rule_against).format(choice.title())
    if style.opposite and not polarity:
        choice, polarity = style.opposite, True
    return Reading(Stance(style.topic, choice, polarity, subject), rule, style.unmistakable)


@cache
def _styles() -> list[Style]:
    styles = []
    for topic, entry in yaml.safe_load(Path(__file__).with_name("styles.yaml").read_text(encoding="utf-8")).items():
        choices = entry["choices"]
        for choice, (words, rule_for, *against) in choices.items():
            opposite = next(other for other in choices if other != choice) if entry.get("poles") else None
            rule_against = choices[opposite][1] if opposite else against[0]
            compiled = re.compile(rf"\b(?:{words})\b", re.IGNORECASE)
            styles.append(Style(topic, choice, compiled, rule_for, rule_against, opposite, "unmistakable" in entry))
    return styles
