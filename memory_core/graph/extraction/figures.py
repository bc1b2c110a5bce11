"""What sounds like a fact and is a manner of speaking, or less than it sounds."""

import re
from dataclasses import replace

from memory_core.graph.assertions import MAX_CHARACTERS
from memory_core.graph.claims import Claim, Statement
from memory_core.graph.extraction.dialogue import last_question
from memory_core.graph.patterns import any_of, one_of
from memory_core.graph.words import words

_I_QUIT = re.compile(r"(?:[\w' ]{1,20}, |(?:ok|okay|ugh|so) )?i (?:just )?(?:quit|resign)[.! ]{0,9}", re.IGNORECASE)
_OF_WORK = any_of(rf"\b{one_of('job_words')}\b")
_NO_JOB = any_of(
    r"\b(?:basically|practically|essentially|pretty much|more or less|glorified|unpaid|unofficial|de facto|"
    r"honorary|resident (?:chef|cook|plumber|mechanic|dj)|at this point(?! in)|armchair)\b",
    rf"\b(?:for|to|of|at) (?:my|our|(?:my|the) whole) {one_of('own_circle')}\b",
)
_ON_THE_SIDE = any_of(
    r"\b(?:on (?:the )?(?:weekends|side|saturdays|sundays)|at (?:the )?weekends|in my (?:spare|free) time|"
    r"volunteer|amateur|for fun|as a hobby)\b"
)
_BLAMED = r" (?:from|after|because of|thanks to|about|over|with) "
_TRIFLE = any_of(rf"{_BLAMED}(?:that|this|these|those|all)\b", rf"\b(?:lol|lmao|haha+|{one_of('software', 'tools')})\b")
_ORDEAL = any_of(rf"\b{one_of('ordeals')}\b")
_SOFTWARE = any_of(
    rf"\b(?:the|our|my|this|for) {one_of('software')}\b(?! (?:job|role))", rf"\bfrom {one_of('tools')}\b"
)


def is_exasperation(turn: Statement, sentence: str) -> bool:
    """A bare "I quit!" is about a job only where the talk is."""
    if not _I_QUIT.fullmatch(sentence):
        return False
    return not _OF_WORK.search(f"{last_question(turn)} {turn.text[:MAX_CHARACTERS]}")


def taken_literally(claims: list[Claim], clause: str, sentence: str) -> list[Claim]:
    """The claims of a clause that are meant as they are said."""
    if any(claim.predicate == "occupation" and claim.time == "present" and not claim.negated for claim in claims):
        if _NO_JOB.search(clause):
            return [claim for claim in claims if claim.predicate not in ("occupation", "works_at")]
        if _ON_THE_SIDE.search(clause):
            return [replace(claim, additional=True) for claim in claims]
    return [claim for claim in claims if not _is_hyperbole(claim, sentence)]


def is_about_software(sentence: str) -> bool:
    return bool(_SOFTWARE.search(sentence))


def _is_hyperbole(claim: Claim, sentence: str) -> bool:
    """As in "I have PTSD from that meeting"."""
    if claim.predicate != "has_condition" or claim.wording.lower().rpartition(" ")[2] not in words("overstated"):
        return False
    cause = sentence.partition(claim.wording)[2]
    return bool(re.match(_BLAMED, cause) and _TRIFLE.search(cause) and not _ORDEAL.search(cause))
