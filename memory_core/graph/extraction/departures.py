"""Leaving one employer or home for another."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memory_core.graph.claims import Claim
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.objects import is_named
from memory_core.graph.extraction.reading import Reading, claims_of
from memory_core.graph.extraction.values import Value, read_value
from memory_core.graph.replacements import NEXT
from memory_core.graph.words import words

JOB, HOME = ("works_at",), ("lives_in",)
EITHER = (*JOB, *HOME)

# What each verb can leave. "Leave" and "quit" end the old fact by the relation table.
_VERBS = {"leave": EITHER, "quit": JOB, "swap": EITHER, "trade": EITHER, "ditch": EITHER, "switch": JOB, "jump": JOB}
_ENDED_BY_THE_TABLE = ("leave", "quit")
_POST = r"(?:job|role|position|post|gig|offer)"
_BEFORE_OLD = re.compile(rf"(?:(?P<job>(?:my|his|her) (?:\w+ )?{_POST} (?:at|with) )|(?:ship |jobs )?from )?")
_WHEN = r"(?:(?:last|this|in|on) \w+ |(?:\w+ ){1,3}ago |yesterday |recently |for good |behind )?"
_BEFORE_NEW = re.compile(
    rf"{_WHEN}(?:(?P<works_at>for (?:(?:an? (?:\w+ ){{0,2}}{_POST}|one) (?:at|with)"
    r"|an? (?:\w+ )?(?:startup|company|firm|agency) (?:called|named))|to (?:join|work (?:at|for)))"
    r"|(?P<lives_in>to (?:live in|move to|settle in)|for a new life in)"
    rf"|(?P<town>for an? (?:\w+ )?(?:{_POST}|house|flat|apartment) in)|for|(?P<to>to)) "
)
_JOURNEY = re.compile(
    r"\b(?:this (?:week|weekend|morning|afternoon|evening)|today|tonight|yesterday|last night|(?:hours?|minutes) ago|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|by (?:train|car|bus|plane|ferry|boat)|flight|airport|conference|"
    r"to (?:visit|see|attend)|(?:for|on) (?:\w+ ){0,3}(?:days?|nights?|weeks?|holidays?|business|visit|tour))\b",
    re.IGNORECASE,
)
_FOR_GOOD = re.compile(r"\b(?:for good|permanently|forever|to (?:live|settle|move)|new life)\b", re.IGNORECASE)


def is_a_journey(rest_of_clause: str) -> bool:
    """Whoever left town this morning, or by train, still lives there."""
    return bool(_JOURNEY.search(rest_of_clause)) and not _FOR_GOOD.search(rest_of_clause)


def departure(reading: Reading, clause: Clause) -> Iterator[Claim]:
    if clause.verb not in _VERBS or not _has_happened(clause):
        return
    before_old, old = _name_after(reading, clause.at + 1, _BEFORE_OLD)
    before_new, new = _name_after(reading, old.end, _BEFORE_NEW) if old else (None, None)
    if not (before_old and old and before_new and new) or (before_new["to"] and "from" not in before_old[0]):
        return
    for predicate in _VERBS[clause.verb] if clause.verb not in _ENDED_BY_THE_TABLE else ():
        yield from (replace(claim, if_known=True) for claim in claims_of(clause, predicate, old.text, "ended"))
    if before_new.lastgroup in EITHER or (before_old["job"] and not before_new["town"]):
        predicate = "lives_in" if before_new["lives_in"] else "works_at"
        yield from (replace(claim, change=True) for claim in claims_of(clause, predicate, new.text, "present"))
        return
    for predicate in HOME if before_new["town"] else _VERBS[clause.verb]:
        for claim in claims_of(clause, predicate, new.text, "present"):
            yield replace(claim, predicate=NEXT + predicate, slot=old.text, if_known=True)


def _has_happened(clause: Clause) -> bool:
    """With "I had left", it is a step in a story."""
    is_done = clause.past != clause.perfect or (clause.verb == "quit" and not clause.past)
    return is_done and not (clause.negated or clause.progressive or clause.able or clause.ended)


def _name_after(reading: Reading, i: int, lead: re.Pattern[str]) -> tuple[re.Match[str] | None, Value | None]:
    sentence = reading.sentence
    led = lead.match("".join(f"{word.lower} " for word in sentence.words[i:]))
    value = read_value(sentence, i + len(led[0].split())) if led else None
    if value is None or value.is_time or value.is_vague or value.determiner not in ("", "the"):
        return led, None
    is_other = value.head in words("not_names") or value.head in words("tools") or value.head in words("platforms")
    return led, value if is_named(reading, value) and not is_other else None
