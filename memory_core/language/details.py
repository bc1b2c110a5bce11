"""Whether two like texts say the same. Vectors cannot tell: one changed name, number or "not" hardly moves them."""

import re

from memory_core.language.terms import terms, words

_NEGATION = re.compile(
    r"\b(?:no|not|never|none|nor|neither|without|cannot|dont|cant|wont|isnt)\b|n['’]t\b", re.IGNORECASE
)
_NUMBER = re.compile(r"[-+$€£]?\d+(?:[.,:]\d+)*%?")
_CAPITALISED = re.compile(r"(?<![.!?] )(?<!^)\b(?!I\b)[A-Z]\w*")
# Small words that keyword search ignores, but that turn a statement round.
_PIVOTS = frozenset(
    "he she they his her their you your before after above below over under up down off out from".split()  # noqa: SIM905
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
    """True if the two differ only in padding, synonyms, case and word order that changes nothing."""
    return _details(first) == _details(second) and _substance(first) == _substance(second) and _same_cast(first, second)


def contradicts(first: str, second: str) -> bool:
    """True if two texts are about the same thing, but one denies it or gives another number."""
    ours, theirs = (_substance(_NUMBER.sub(" ", _NEGATION.sub(" ", text))) for text in (first, second))
    if len(ours & theirs) < max(2, 0.7 * max(len(ours), len(theirs))):
        return False
    (denied, numbers, _), (other_denied, other_numbers, _) = _details(first), _details(second)
    return denied != other_denied or bool(numbers and other_numbers and set(numbers) - set(other_numbers))


def _details(text: str) -> tuple[int, list[str], list[str]]:
    return len(_NEGATION.findall(text)), _NUMBER.findall(text), [word for word in words(text) if word in _PIVOTS]


def _substance(text: str) -> set[str]:
    return {_SYNONYMS.get(term, term) for term in terms(text)} - _PADDING


def _same_cast(first: str, second: str) -> bool:
    """Who owes whom is a matter of the order of the names."""
    names = {name.casefold() for text in (first, second) for name in _CAPITALISED.findall(text)}
    openers = {word for text in (first, second) for word in terms(" ".join(words(text)[:1]))}
    cast = set(terms(" ".join(names))) | (openers if names else set())
    return [term for term in terms(first) if term in cast] == [term for term in terms(second) if term in cast]
