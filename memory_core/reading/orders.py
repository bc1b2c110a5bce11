"""Turns the reader's marks into what the user asks of the assistant: ways of answering, and what to keep or forget."""

import re
from collections.abc import Iterator
from datetime import date

from memory_core.language.text import one_line
from memory_core.reading.labels import KINDS, ORDERS, REACHES, Mark, Tagged
from memory_core.reading.quotes import limit, quote, time_beside, whole_clause
from memory_core.reading.record import Target, Wish, Withdrawal

MAX_WORDS = 300  # characters of a rule, or of a phrase to keep or forget
EMPHASIS = 8  # characters; so few after a rule only stress it: "Ever."

# To hide takes more confidence than to add, and to hide everything most of all.
LIKELY = {"rule": 0.6, "wish": 0.5, "unrule": 0.6, "keep": 0.5, "forget": 0.7, "never": 0.7}
SWEEPING = 0.9

# "Too long" is no rule as it stands, so a wish that becomes a habit gets these words.
_STOCK_RULES = {
    "short": "Keep answers short",
    "long": "Give detailed answers",
    "formal": "Use a formal tone",
    "casual": "Use a casual tone",
    "simple": "Use simple language",
    "expert": "Answer at an expert's level",
    "emoji": "Use emojis",
    "noemoji": "Use no emojis",
    "lists": "Use lists",
    "prose": "Write in prose, without lists",
}
_A_RULE = re.compile(r"\b(?:rule|instruction)", re.IGNORECASE)
_WITHDRAWALS = {"last": Withdrawal.LATEST, "all": Withdrawal.ALL}


def wishes_in(tagged: Tagged, said_on: date, turn_before: str | None = None) -> Iterator[Wish]:
    """Withdrawals come first, so that one cannot end the rule that takes the old one's place."""
    for mark in _likely(tagged, "unrule"):
        how = _WITHDRAWALS.get(mark.topic, Withdrawal.NAMED)
        if how is Withdrawal.LATEST and turn_before and not _A_RULE.search(quote(tagged, mark)):
            yield Wish("", withdraws=Withdrawal.JUST_MADE, undoes=turn_before)  # "cancel that" may mean a booking
        elif how is not Withdrawal.ALL or mark.confidence >= SWEEPING:
            yield Wish(_words(tagged, mark), mark.topic * (how is Withdrawal.NAMED), withdraws=how)
    rules = _likely(tagged, "rule")
    for mark in rules[:1] + [mark for mark in rules[1:] if len(tagged.words(mark)) > EMPHASIS]:
        text, until = whole_clause(tagged, mark)[:MAX_WORDS], time_beside(tagged, mark, "until")
        text = text[:1].upper() + text[1:] + (f" ({_words(tagged, until)})" if until else "")
        yield Wish(text, mark.topic, standing=True, until=limit(tagged, mark, said_on))
    for mark in _likely(tagged, "wish"):
        yield Wish(_STOCK_RULES.get(mark.topic) or _words(tagged, mark), mark.topic)


def targets_in(tagged: Tagged) -> Iterator[Target]:
    """What is to be forgotten. "Every mention of it" is not everything, where the message names an "it"."""
    names_something = any(mark.label not in ORDERS and mark.confidence >= 0.5 for mark in tagged.marks)
    for mark in (*_likely(tagged, "forget"), *_likely(tagged, "never")):
        if mark.topic not in REACHES:
            yield Target("phrase", _words(tagged, mark), mark.topic, is_standing=mark.label == "never")
        elif mark.topic in ("last", "this") or (mark.confidence >= SWEEPING and not names_something):
            yield Target(mark.topic)


def kept_in(tagged: Tagged) -> str | None:
    """What is to be remembered; empty for a bare "remember that"."""
    marks = _likely(tagged, "keep")
    if named := [mark for mark in marks if not mark.topic]:
        return "; ".join(whole_clause(tagged, mark) for mark in named)[:MAX_WORDS]
    if tagged.odds("remember") >= LIKELY["keep"] and tagged.marks and not marks:
        return quote(tagged, tagged.marks[-1])
    return "" if marks else None


def kinds_in(tagged: Tagged) -> Iterator[str]:
    """The kinds of personal thing that the message discloses. These err towards too many."""
    labels = {mark.label for mark in tagged.marks if not mark.of_another}
    return (kind for kind, own in KINDS.items() if tagged.odds(kind) >= 0.5 or not labels.isdisjoint(own))


def _likely(tagged: Tagged, label: str) -> list[Mark]:
    return [mark for mark in tagged.marks if mark.label == label and mark.confidence >= LIKELY[label]]


def _words(tagged: Tagged, mark: Mark) -> str:
    return one_line(tagged.words(mark))[:MAX_WORDS]
