"""Whether two like texts say the same. Vectors cannot tell: one changed name, number or "not" hardly moves them."""

import re

from memory_core.language.terms import terms, words

_NEGATION = re.compile(
    r"\b(?:no|not|never|none|nor|neither|without|cannot|dont|cant|wont|isnt)\b|n['’]t\b", re.IGNORECASE
)
_NUMBER = re.compile(r"[-+$€£]?\d+(?:[.,:]\d+)*%?")
_OPERATOR = re.compile(r"[<>=!~*/^&|+]=|[<>=≠≤≥*^&|+→←]|(?<= )[-/](?= )")
# Small words that keyword search ignores, but that turn a statement round.
_PIVOTS = frozenset(
    """he she they his her their you your before after above below over under up down off out from until against
    or all some any each few more most only too if should could will would was were""".split()  # noqa: SIM905
)
_PADDING = frozenset(terms("really truly quite lot much actually absolutely definitely totally currently well way"))
_SYNONYMS = {
    term: group[0]
    for group in map(
        terms,
        (
            "like love enjoy adore",
            "hate dislike detest",
            "favourite favorite",
            "colour color",
            "called named",
            "big large",
            "small little",
            "begin start",
            "buy purchase",
            "film movie",
            "every daily",
        ),
    )
    for term in group
}


def says_the_same(first: str, second: str) -> bool:
    """True if the two differ only in padding, synonyms, case, and a phrase moved from one end to the other."""
    ours, theirs = _substance(first), _substance(second)
    # Any other order may turn round who owes whom, or what is copied to where.
    starts = range(len(ours)) if len(ours) > 2 else [0]
    return _details(first) == _details(second) and any(ours[at:] + ours[:at] == theirs for at in starts)


def contradicts(first: str, second: str) -> bool:
    """True if two texts are about the same thing, but one denies it or gives another number."""
    ours, theirs = (set(_substance(_NUMBER.sub(" ", _NEGATION.sub(" ", text)))) for text in (first, second))
    if len(ours & theirs) < max(2, 0.7 * max(len(ours), len(theirs))):
        return False
    (denied, numbers, _), (other_denied, other_numbers, _) = _details(first), _details(second)
    return denied != other_denied or bool(numbers and other_numbers and set(numbers) - set(other_numbers))


def _details(text: str) -> tuple[int, list[str], list[str]]:
    pivots = [*(word for word in words(text) if word in _PIVOTS), *_OPERATOR.findall(text)]
    return len(_NEGATION.findall(text)), _NUMBER.findall(text), pivots


def _substance(text: str) -> list[str]:
    return [_SYNONYMS.get(term, term) for term in terms(text) if term not in _PADDING]
