"""Reads a turn that is said in a project for its conventions, and for what is about the person and so follows them.

The reader's label makes that likely or unlikely, and the model of reach then judges the very words. In doubt, it stays.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TypeAlias

from memory_core.intent import Intent
from memory_core.intent.needs import Reach
from memory_core.language.relations import relation
from memory_core.language.segments import segments, sentences
from memory_core.language.text import one_line
from memory_core.language.traits import is_question
from memory_core.reading.labels import FACTS, KINDS, MAY_BE_WORK
from memory_core.reading.record import Claim, Reading, Wish, Withdrawal

Judge: TypeAlias = Callable[[str], Reach]

POSSIBLE, LIKELY, SURE, CERTAIN = 0.2, 0.5, 0.7, 0.85
MAX_WHOLE = 300  # characters of a message that may follow as it is, and of the words on each side of a wish
MAX_BRIEF = 1000  # a longer message specifies a task, and its orders are for that

_VITAL = {FACTS[label] for label in KINDS["health"]}
_MAY_BE_WORK = {FACTS.get(label, label) for label in MAY_BE_WORK}
_JOINT = re.compile(r",? (?:and|so) |[;；]")  # between two things that are said in one breath
_CLAUSE = re.compile(rf"{_JOINT.pattern}|[,:] | but |[，、]")


def with_conventions(text: str, reading: Reading, judge: Judge) -> Reading:
    """The reader takes an order about code for a part of the task at hand. In a project, a lasting one is a rule."""
    if len(text) > MAX_BRIEF or reading.quotes_others or reading.in_role_play or reading.forgets or reading.keeps:
        return reading
    said = (one_line(text[start:stop]).strip(" -*.!") for kind, start, stop in segments(text) if kind == "sentence")
    unread = (each for each in said if not any(_own_words(wish) in each.lower() for wish in reading.wishes))
    orders = (each for each in unread if 0 < len(each) <= MAX_WHOLE and not is_question(each))
    rules = (Wish(each, standing=True) for each in orders if judge(each).lasting >= SURE)
    return reading.model_copy(update={"wishes": (*reading.wishes, *rules)})


def with_portability(text: str, reading: Reading, judge: Judge) -> Reading:
    judge = cache(judge)
    claims = tuple(replace(claim, portable_words=_of_claim(claim, judge)) for claim in reading.claims)
    wishes = tuple(replace(wish, portable_words=_of_wish(wish, text, reading, judge)) for wish in reading.wishes)
    targets = tuple(replace(target, is_bound=judge(text[:MAX_WHOLE]).here >= LIKELY) for target in reading.targets)
    tells = reading.intents.get(Intent.REQUEST, 0) < LIKELY and not (reading.quotes_others or reading.in_role_play)
    is_whole = tells and len(text) <= MAX_WHOLE and all(wish.portable_words == wish.text for wish in wishes)
    is_whole = is_whole and all(_is_only_personal(sentence, judge) for sentence in sentences(text))
    return reading.model_copy(update={"claims": claims, "wishes": wishes, "targets": targets, "is_portable": is_whole})


def _is_only_personal(words: str, judge: Judge, least: float = CERTAIN) -> bool:
    reach = judge(words)
    parts = (judge(part) for part in _JOINT.split(words) if part.count(" ") > 1)
    return reach.everywhere >= CERTAIN or (reach.person >= least and all(part.person >= POSSIBLE for part in parts))


def _of_claim(claim: Claim, judge: Judge) -> str | None:
    """Its sentence, its clause, or no words but the fact."""
    if claim.in_jest:
        return ""  # it takes back a claim, wherever that has gone
    own = next((clause for clause in _CLAUSE.split(claim.quote) if claim.wording in clause), claim.quote)
    group = relation(claim.predicate).group
    if claim.predicate in _MAY_BE_WORK or group == "social":
        return claim.quote if _is_only_personal(claim.quote, judge) else None
    is_own = claim.subject.is_speaker and (claim.predicate in _VITAL or judge(own).here < SURE)
    quotable = (words for words in (claim.quote, own) if _is_only_personal(words, judge, SURE))
    return next(quotable, "" if is_own else None)


def _of_wish(wish: Wish, text: str, reading: Reading, judge: Judge) -> str | None:
    """A wish on one of the reader's topics, such as the language of answers, is mostly the person's."""
    if wish.withdraws in (Withdrawal.JUST_MADE, Withdrawal.LATEST):
        return wish.text  # it ends a rule wherever that holds
    heading, before, after = _words_around(wish, text, reading)
    if any(judge(words).everywhere >= CERTAIN for words in (heading, before + wish.text + after) if words):
        return wish.text
    for words in (wish.text, _JOINT.split(wish.text)[0]):
        rest = _JOINT.split(wish.text[len(words) :] + after)[0]
        is_bound = any(judge(each).here >= LIKELY for each in (heading, before + words + rest) if each)
        if not is_bound and _is_only_personal(words, judge, POSSIBLE if wish.topic else LIKELY):
            return words
    return None


def _words_around(wish: Wish, text: str, reading: Reading) -> tuple[str, str, str]:
    """The line that introduces its list, and its sentence on either side: these may say where it holds."""
    said = [one_line(sentence).lower() for sentence in sentences(text)]
    own, *others = map(_own_words, (wish, *reading.wishes))
    at = next((at for at, sentence in enumerate(said) if own in sentence), None)
    if at is None:  # it has stock words
        return text[:MAX_WHOLE], "", ""
    before, _, after = said[at].partition(own)
    for other in filter(None, others):
        before, after = before.replace(other, ""), after.partition(other)[0]
    heading = next((sentence for sentence in reversed(said[:at]) if sentence.endswith(":")), "")
    return heading[-MAX_WHOLE:], before[-MAX_WHOLE:], after[:MAX_WHOLE]


def _own_words(wish: Wish) -> str:
    """Less its time limit, which the reader has put in brackets."""
    return wish.text.lower().partition(" (")[0]
