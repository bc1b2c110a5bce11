"""The dependency parser, and the tidying that chat needs before it."""

import importlib
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from rapidfuzz.distance import OSA

from memory_core.graph.extraction.download import MODEL, locate
from memory_core.graph.extraction.screening import may_state_a_fact
from memory_core.graph.relations import join_roles, role_of, role_words
from memory_core.graph.words import number, singular, words

if TYPE_CHECKING:
    from spacy.tokens import Token


_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\bi(?:'?m)\b", "I am"),
        (r"\bi'?ve\b", "I have"),
        (r"(?<=[a-z]{2}in)'(?![\w'])", "g"),  # "goin'" is no name
        (r"\bi'd\b", "I would"),
        (r"\bi\b", "I"),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"\b(do|does|did|is|are|was|were|have|has|had|would|could|should)n'?t\b", r"\1 not"),
        (r"\b(s?he)'?s (?=got|been|moved|lived|worked)", r"\1 has "),
        (r"\b(it|that)'s (?=been\b)", r"\1 has "),
        (r"\bshes\b", "she is"),
        (r"\b(s?he|name|who)'s\b", r"\1 is"),
        (r"\b(it|that)'s\b", r"\1 is"),
        (r"\b(we|they)'re\b", r"\1 are"),
        (r"\bwe've\b", "we have"),
        (r"'ll\b", " will"),
        (r"'s (?=(?:called|named|an?|allergic)\b)", " is "),
        (r"\b(\w{1,6}) years? old (?=son|daughter|dog|cat|kid|child|boy|girl|niece|nephew|pup)", r"\1-year-old "),
        (r"\bbased out of\b", "based in"),
        (r"\bwould (?:much )?rather (?=watch|read|eat|drink|play|listen)", "prefer to "),
        (r"\b([a-z]{2,20})\.$", r"\1 ."),
        (r"\b(?:have|has) (?:come|grown) to (?=love|like|enjoy|hate)", "now "),
        (r"\bgone off\b", "stopped liking"),
        (r"\bany more\b", "anymore"),
        (r"\b(\d{1,3}) ?(?:yo|y/o|yrs? old)\b", r"\1 years old"),
        (r"\b(gluten|dairy|left|right|plant|self|low) (free|handed|based|employed|carb)\b", r"\1-\2"),
        (r"\b(part|full|all) time\b", r"\1-time"),
    )
]
_TOLD_OF_PEOPLE = {f"{verb}s": verb for verb in ("live", "work", "speak", "like", "love", "hate", "drive")}
_MISSING_APOSTROPHE = re.compile(r"\b(my \w{2,20})s (?=(\w+))", re.IGNORECASE)
_TENS_WORDS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_TENS = re.compile(rf"\b({'|'.join(_TENS_WORDS)})(?:[- ](one|two|three|four|five|six|seven|eight|nine))?\b")
_LOWER_WORD = re.compile(r"\b[a-z]{3,15}\b")
_OWNED = re.compile(r"(?:\b(?:my|our|his|her|older|younger|little|have an?)|'s) $", re.IGNORECASE)


class ParserUnavailable(RuntimeError):  # noqa: N818
    """spaCy or its English model is not installed."""


@dataclass(frozen=True, slots=True)
class Word:
    """A parsed token, copied out so that nothing of the text stays in spaCy's vocabulary."""

    i: int
    text: str
    lower: str
    lemma: str
    pos: str
    tag: str
    dep: str
    head: int
    space: str
    is_stop: bool
    kinds: frozenset[str] = frozenset()  # what the dictionary says it can be: noun, verb, adj, adv
    is_namelike: bool = False  # whatever its case, it can be a name and nothing but a noun besides

    @property
    def is_common(self) -> bool:
        return bool(self.kinds) or self.is_stop

    @property
    def is_capitalised(self) -> bool:
        return self.text[:1].isupper() and self.text != "I"


_NO_WORD = Word(-1, "", "", "", "", "", "", -1, "", is_stop=True)


@dataclass(frozen=True)
class Sentence:
    """Parsed words. Looking past either end gives an empty word, which spares every rule a bounds check."""

    words: tuple[Word, ...]

    def __getitem__(self, i: int) -> Word:
        return self.words[i] if 0 <= i < len(self.words) else _NO_WORD

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Word]:
        return iter(self.words)

    def text(self, start: int = 0, end: int | None = None) -> str:
        return "".join(word.text + word.space for word in self.words[start:end]).strip()


class Parser:
    def __init__(self, model: str = MODEL) -> None:
        try:
            spacy = _import_spacy()
            self._nlp = spacy.load(locate(model), exclude=["ner", "senter"])
        except (ImportError, OSError) as error:
            raise ParserUnavailable(f"spaCy's {model} is missing; run: python -m spacy download {model}") from error
        self._seen = frozenset(self._nlp.vocab.strings)
        self._lemmatizer = self._nlp.get_pipe("lemmatizer")
        index = self._lemmatizer.lookups.get_table("lemma_index")
        self._dictionary = {kind: frozenset(index[kind]) for kind in ("noun", "verb", "adj", "adv")}
        for kind, listed in self._dictionary.items():
            index[kind] = listed  # in place of a list, which the lemmatizer would walk for every word
        self._lock = threading.Lock()
        # Left whole, "gluten-free" and "sci-fi" are one word each.
        infixes = [infix for infix in self._nlp.Defaults.infixes or () if "-|–|—" not in str(infix)]
        self._nlp.tokenizer.infix_finditer = spacy.util.compile_infix_regex([*infixes, "[–—]"]).finditer

    def parse(self, texts: Sequence[str], screened: Sequence[bool] = ()) -> list[Sentence]:
        """A text that is `screened` comes back without words if it cannot state a fact."""
        tidied = dict(enumerate(map(self._tidy, texts)))
        for position, may_skip in enumerate(screened):
            if may_skip and not may_state_a_fact(tidied[position]):
                del tidied[position]
        parsed: dict[int, Sentence] = {}
        if tidied:
            with self._lock, self._nlp.memory_zone(), ExitStack() as afterwards:
                afterwards.callback(self._lemmatizer.cache.clear)  # it has no bound, and holds people's words
                docs = zip(tidied, self._nlp.pipe(tidied.values(), batch_size=64), strict=True)
                parsed = {position: _with_subject(tuple(map(self._word, doc))) for position, doc in docs}
        return [parsed.get(position, Sentence(())) for position in range(len(texts))]

    def _word(self, token: "Token") -> Word:
        lower, lemma, pos, tag = token.lower_, token.lemma_.lower(), token.pos_, token.tag_
        kinds = self._kinds(lower, lemma, singular(lower))
        # The tagger guesses wildly at names in lower case; the dictionary knows what a word cannot be.
        impossible = (pos == "VERB" and "verb" not in kinds and not lower.endswith(("ing", "ed"))) or (
            pos in ("ADJ", "ADV", "ADP", "INTJ", "AUX") and kinds <= {"noun"} and lower not in words("not_names")
        )
        if impossible and lower.isalpha() and not token.is_stop and lower not in words("modals"):
            lemma, pos, tag = lower, "NOUN", "NN"
        is_common = bool(kinds) or token.is_stop
        is_namelike = not is_common or (kinds == {"noun"} and not token.is_stop and lower.title() in self._seen)
        fields = (token.i, token.text, lower, lemma, pos, tag, token.dep_, token.head.i, token.whitespace_)
        return Word(*fields, token.is_stop, frozenset(kinds), is_namelike and lower.isalpha())

    def _kinds(self, *forms: str) -> set[str]:
        return {kind for kind, listed in self._dictionary.items() if not listed.isdisjoint(forms)}

    def _tidy(self, text: str) -> str:
        text = _LOWER_WORD.sub(self._respelled, text.lower() if text.isupper() and " " in text else text)
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
        text = _TENS.sub(_in_digits, text)
        return _MISSING_APOSTROPHE.sub(_with_apostrophe, join_roles(text))

    def _respelled(self, match: re.Match[str]) -> str:
        """Mends a one-letter slip in a relation word, where the slip is no word and no name is expected."""
        word, before = match[0], match.string[max(0, match.start() - 12) : match.start()]
        if (
            word in self._seen
            or self._kinds(word, singular(word))
            or word in role_words()
            or before.endswith(("called ", "named ", "name is "))
        ):
            return word
        targets = _roles() if _OWNED.search(before) else ()
        near = (t for t in (*targets, *sorted(words("typo_targets"))) if t[0] == word[0] and _is_slip(word, t))
        return next(near, word)


def _is_slip(word: str, meant: str) -> bool:
    """A long word is still itself with two letters wrong."""
    return 0 < OSA.distance(word, meant) <= (2 if len(meant) > 7 and word[:3] == meant[:3] and role_of(meant) else 1)


def _with_subject(said: tuple[Word, ...]) -> Sentence:
    """Where a name is also a common word, the tagger takes it for an adjective, and "lives" for its noun."""
    sentence = Sentence(said)
    name, verb = sentence[0], sentence[1]
    may_be_subject = name.is_capitalised and (not name.is_stop or name.lower in words("names_that_are_words"))
    if verb.lower == "died" and may_be_subject and name.pos != "PROPN":
        return Sentence((replace(name, pos="NOUN", tag="NN", dep="nsubj", head=1), *said[1:]))
    if verb.lower not in _TOLD_OF_PEOPLE or not may_be_subject or (name.pos, verb.pos) == ("PROPN", "VERB"):
        return sentence
    if verb.pos != "VERB" and any(word.tag in ("VBZ", "VBP", "VBD", "VBN") for word in said[2:]):
        return sentence  # "lives" really is the noun
    # Only people live in a named place. Any other such subject stays doubtful, and counts if somebody has the name.
    is_place = sentence[3].is_capitalised and all(word.is_capitalised or word.pos == "PUNCT" for word in said[3:])
    is_sure = (verb.lower, sentence[2].lower) == ("lives", "in") and is_place
    pos, tag = ("PROPN", "NNP") if is_sure else ("NOUN", "NN")
    subject = replace(name, pos=pos, tag=tag, dep="nsubj", head=1, is_stop=False)
    lemma = _TOLD_OF_PEOPLE[verb.lower]
    return Sentence((subject, replace(verb, lemma=lemma, pos="VERB", tag="VBZ", dep="ROOT", head=1), *said[2:]))


@cache
def _roles() -> tuple[str, ...]:
    return tuple(word for word, (_, plural) in role_words().items() if len(word) > 3 and not plural)


def _in_digits(match: re.Match[str]) -> str:
    return str(20 + 10 * _TENS_WORDS.index(match[1]) + (number(match[2] or "") or 0))


def _with_apostrophe(match: re.Match[str]) -> str:
    owns = role_of(match[1][3:]) and (role_of(match[2]) or match[2] in ("name", "birthday", *words("favourites")))
    return f"{match[1]}'s " if owns else match[0]


def _import_spacy() -> Any:
    """spaCy imports torch wherever it is installed, which costs seconds and 200 MB, though this model never uses it."""
    if "torch" in sys.modules:
        return importlib.import_module("spacy")
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        return importlib.import_module("spacy")
    finally:
        del sys.modules["torch"]


@cache
def load_parser(model: str) -> Parser:
    """Loaded once per process."""
    return Parser(model)
