"""What a message says that another could restate: runs of its words, its clauses, and its names, numbers and values."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from memory_core.graph import Claim, Mention
from memory_core.language.segments import sentence_spans
from memory_core.language.traits import traits
from memory_core.language.words import is_common, terms, word_terms

Run = tuple[str, ...]

_CLAUSE_END = re.compile(r"[,;:] | [-–—] | (?:and|but|so|because) ")
_NAME = re.compile(r"(?<=[\w,] )[A-ZÀ-Þ][\w-]+(?: [A-ZÀ-Þ][\w-]+)*")
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][\w-]+")
_EVERYDAY_NUMBER = re.compile(r"\d\d?(?:\.\d|st|nd|rd|th|[ap]m)?|\d+00|(?:19|20)\d\d")
_LIST_MARK = re.compile(r"^\W*\d{1,3}\.\s+")
_OF_SELF = re.compile(r"\W*(?:\w+ ){0,2}(?:I|we)\b|\W*(?:my|our)\b", re.IGNORECASE)
_FENCE = re.compile(r"\s*(?:```|~~~)[\w+-]*\s*")
# "Since you live there" tells of the user; "if you live there" and "you could live there" tell of anybody.
_OF_THE_USER = re.compile(
    r"""(?<!if\ )(?<!when\ )(?<!whether\ )(?<!do\ )(?<!would\ )(?<!can\ )(?<!help\ )
    \byour?\b(?!['’](?:ll|d)\b|\ (?:can|could|should|may|might|will|would|must|need|want)\b)""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Detail:
    """A name, a number or the value of a fact."""

    terms: frozenset[str]
    is_name: bool = False  # so it counts only with its capitals: Bill is no bill
    is_somebody: bool = False

    @property
    def is_rare(self) -> bool:
        return any(map(is_rare, self.terms))


@dataclass(frozen=True, eq=False)
class Clause:
    terms: frozenset[str]
    details: frozenset[Detail]
    asks: bool
    is_of_self: bool  # "I ..." or "my ..."


@dataclass
class ComparedSentence:
    """One sentence of a message, or one line of its code, with the space after it."""

    text: str
    is_code: bool

    @cached_property
    def terms(self) -> set[str]:
        return set() if _FENCE.fullmatch(self.text) else set(terms(self.text))

    @cached_property
    def of_the_user(self) -> set[str]:
        """The terms of those of its clauses that tell of the user."""
        return {term for part in _CLAUSE_END.split(self.text) if _OF_THE_USER.search(part) for term in terms(part)}

    def has(self, detail: Detail) -> bool:
        if not detail.terms <= self.terms:
            return False
        return not detail.is_name or not detail.terms.isdisjoint(terms(" ".join(_CAPITALISED.findall(self.text))))


def sentences_of(text: str) -> list[ComparedSentence]:
    """They cover the text without gaps."""
    found, start, in_code = [], 0, False
    for _, stop in sentence_spans(text):
        if stop == len(text) or not _LIST_MARK.fullmatch(text[start:stop]):
            found.append(ComparedSentence(text[start:stop], in_code))
            start, in_code = stop, in_code != bool(_FENCE.match(found[-1].text))
    return found


def without(parts: Iterable[tuple[ComparedSentence, bool]]) -> str:
    """The text less the sentences that are marked. A gap in code is shown, since the rest would not run as it is."""
    pieces: list[str] = []
    for sentence, goes in parts:
        space = sentence.text[len(sentence.text.rstrip()) :]
        if not goes:
            pieces.append(sentence.text)
        elif sentence.is_code:
            pieces.append(f"[…]{space}")
        elif pieces and space.count("\n") > pieces[-1].count("\n"):
            pieces[-1] = pieces[-1].rstrip() + space
    return "".join(pieces).strip()


def runs_in(sentence: str, length: int) -> Iterator[Run]:
    said = word_terms(sentence)
    return zip(*(said[start:] for start in range(length)), strict=False)


def clauses_of(sentence: ComparedSentence, claims: Iterable[Claim]) -> Iterator[Clause]:
    text = _LIST_MARK.sub("", sentence.text)
    details = [*(detail for claim in claims for detail in _values_in(claim)), *_names_and_numbers_in(text)]
    for part in _CLAUSE_END.split(text):
        if said := frozenset(word_terms(part)):
            own = frozenset(detail for detail in details if detail.terms <= said)
            yield Clause(said, own, traits(part).asking > 0, bool(_OF_SELF.match(part)))


def is_rare(term: str) -> bool:
    """Whether two texts are unlikely to share it by chance."""
    return len(term) > 1 and not is_common(term) and not _EVERYDAY_NUMBER.fullmatch(term)


def _values_in(claim: Claim) -> Iterator[Detail]:
    for value in (claim.subject, claim.object):
        wording = value.name if isinstance(value, Mention) else value
        if said := frozenset(word_terms(wording)):
            yield Detail(said, wording[0].isupper(), is_somebody=isinstance(value, Mention))


def _names_and_numbers_in(sentence: str) -> Iterator[Detail]:
    is_heading = sentence.istitle()
    for name in () if is_heading else filter(None, map(word_terms, _NAME.findall(sentence))):
        yield Detail(frozenset(name), is_name=True)
        yield from (Detail(frozenset([term]), is_name=True) for term in name if is_rare(term))
    numbers = (term for term in word_terms(sentence) if any(map(str.isdigit, term)))
    yield from (Detail(frozenset([number])) for number in numbers if is_rare(number))
