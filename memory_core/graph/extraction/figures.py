"""What sounds like a fact and is a manner of speaking, or less than it sounds."""

import re
from dataclasses import replace

from memory_core.graph.assertions import MAX_CHARACTERS
from memory_core.graph.claims import Claim, Statement
from memory_core.graph.patterns import any_of, one_of
from memory_core.graph.words import words

_I_QUIT = re.compile(r"(?:[\w' ]{1,20}, |(?:ok|okay|ugh|so) )?i (?:just )?(?:quit|resign)[.! ]{0,9}", re.IGNORECASE)
_OF_WORK = any_of(rf"\b{one_of('job_words')}\b")
_NO_JOB = any_of(r"\b(?:basically|practically) an? [\w -]{1,30} for (?:my|our) (?:kids|children|teenagers)(?!'| \w{4})")
_ON_THE_SIDE = any_of(
    r"\b(?:on (?:the )?(?:weekends|side|saturdays|sundays)|at (?:the )?weekends|in my (?:spare|free) time|"
    r"volunteer|amateur|for fun|as a hobby)\b"
)
_NOT_WHOLLY = any_of(
    r"\bnot (?:always|very|too|that|super|(?:severe|death|strict|ful|complete|total|entire|serious|extreme|high)ly"
    r"|(?:the|my|our|his|her) only|not)\b"
)
_IN_THAT_WAY = any_of(
    r" (?:enough|proper|itself|alone|remotely|with|by (?:choice|accident)|for (?:the money|fun|my health)|out of)\b"
)
_TRIFLE = rf"(?:that|this) {one_of('trifles')}\b"
_OF_A_TRIFLE = any_of(rf"\b{_TRIFLE} (?:is|won'?t|keeps)\b")
_BLAMES_A_TRIFLE = any_of(rf" (?:from|after|about|over) {_TRIFLE}(?: lol| lmao| haha)?[.! ]{{0,9}}$")


def is_exasperation(turn: Statement, sentence: str) -> bool:
    """As in "I quit! This bug is impossible"."""
    text = turn.text[:MAX_CHARACTERS]
    return bool(_I_QUIT.fullmatch(sentence) and _OF_A_TRIFLE.search(text) and not _OF_WORK.search(text))


def taken_literally(claims: list[Claim], clause: str, sentence: str) -> list[Claim]:
    """The claims of a clause that are meant as they are said."""
    if any(claim.predicate == "occupation" and claim.time == "present" and not claim.negated for claim in claims):
        if _NO_JOB.search(clause):
            return [claim for claim in claims if claim.predicate not in ("occupation", "works_at")]
        if _ON_THE_SIDE.search(clause):
            return [replace(claim, additional=True) for claim in claims]
    return [claim for claim in claims if not _is_hyperbole(claim, sentence) and not _is_partial_denial(claim, clause)]


def _is_hyperbole(claim: Claim, sentence: str) -> bool:
    """As in "I have PTSD from that meeting"."""
    if claim.predicate != "has_condition" or claim.wording.lower().rpartition(" ")[2] not in words("overstated"):
        return False
    return bool(_BLAMES_A_TRIFLE.match(sentence.partition(claim.wording)[2]))


def _is_partial_denial(claim: Claim, clause: str) -> bool:
    """Whoever is not severely allergic still is, and whoever does not live in town alone still lives there."""
    if not claim.negated:
        return False
    return bool(
        _NOT_WHOLLY.search(clause) or (claim.wording and _IN_THAT_WAY.match(clause.partition(claim.wording)[2]))
    )
