"""Cuts from a text what a policy does not let be kept. A category takes its sentence, and a pattern only its match."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

import regex

from memory_core.arguments import Policy
from memory_core.errors import PolicyError, load_failure
from memory_core.language.secrets import MARK
from memory_core.language.segments import clause_spans, sentence_spans
from memory_core.language.speakers import from_second_person, from_third_person
from memory_core.language.text import one_line, text_cache
from memory_core.language.words import terms
from memory_core.reading.labels import KINDS, ORDERS, Excerpt
from memory_core.reading.tagger import MAX_READ, load_tagger

SUSPECT = 0.2  # lower than what it takes to make a fact: to miss a sentence is worse than to lose one
PATTERN_SECONDS = 1  # of CPU for each text, and as much again for each million characters
CONTEXT = 300  # characters of what came before a sentence
SHORT = 80  # characters of one that may be a bare answer, and so is also read after those
MAX_SENTENCES = 1000  # that are read of one message; the rest of it is not kept

_SHAPES = {
    "email": r"(?<![\w.%+'-])[\w.%+'-]{1,64}(?:@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}| at [\w-]{1,63}(?: dot \w{2,63})+)",
    "phone": r"""(?x) (?<![\w#$£€./-]) (?! (?:19|20)\d\d[./-] | \d\d?([./-])\d\d?\1(?:19|20)?\d\d\b(?![./-]\d) )
        (?: (?:\+|\(?0) \d (?:[ ()./-]{0,2}\d){6,13} | \(?\d{3}\)?[ .-]?\d{3}[ .-]?\d{3,4} | \d{3}-\d{4} )
        (?![\w-]|[.,]\d)""",
    "address": r"""(?x) \b(?: \d{1,5}[a-zA-Z]?,?\ (?:(?:\p{Lu}[\w.'-]{0,30}|\d+(?:st|nd|rd|th))\ ){1,4}
            (?i:street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|court|ct|place|close|crescent|terrace
            |grove|square|gardens|highway|parkway)
        | \p{Lu}[\w-]{2,30}(?:stra(?:ße|sse|at)|str\.|weg|gasse|platz|allee|laan|gatan|vej)\ \d{1,4}[a-z]?
        | (?i:p\.?o\.?\ box)\ \d{1,8} )\b""",
}
_NO_SENTENCE = regex.compile(r"^[>`~ ]+")  # the reader passes over quotes and code, and they are kept all the same


Values: TypeAlias = dict[frozenset[str], str]  # the terms of each value that is excluded, with its category


class Disclosure(NamedTuple):
    """`words` are those that the reader has marked, if any."""

    kind: str
    label: str = ""
    words: str = ""


class Screen:
    """For the messages of one conversation in their order, since a later one may repeat what was cut before it.

    It raises `PolicyError` rather than pass a text that it could not check.
    """

    def __init__(
        self, policy: Policy, count: Callable[[str], object] = lambda _: None, values: Values | None = None
    ) -> None:
        self.policy, self._on_cut, self._is_counted = policy, count, True
        self.has_cut = False  # anything of the user's
        self._values = dict(values or {})
        self._addresses: set[str] = set()
        self._asked = ""  # the end of the last message, if that was a reply
        self.is_answer_cut = False  # the next reply is to a message that has lost a sentence

    def message(self, text: str, role: str = "user", *, is_counted: bool = True) -> str:
        """What may be kept of it; empty if nothing. The answer to a message that lost a sentence goes whole."""
        self._is_counted = is_counted
        if role != "assistant":
            self.is_answer_cut &= not self._asked
            kept = self._without_categories(text, self._asked, is_reply=False)
            self._asked, self.is_answer_cut = "", self.is_answer_cut or kept != text
        elif self.is_answer_cut or not self.policy.replies:
            self._count("reply")
            self._asked, kept = text[-CONTEXT:], ""
        else:
            self._asked, kept = text[-CONTEXT:], self._without_categories(text, "", is_reply=True)
        kept = self._masked(kept)
        self.has_cut |= kept != text and role != "assistant"
        return kept if kept == text or regex.search(r"\w", kept.replace(MARK, "")) else ""

    def follow(self, earlier: Iterable[tuple[str, str]]) -> None:
        """Takes note of the texts and roles of messages that have been dealt with before."""
        for text, role in earlier:
            if role == "assistant":
                self._asked = text[-CONTEXT:]
            else:
                self.message(text, role, is_counted=False)

    def labels(self, value: Any) -> Any:
        """A JSON value, such as a note's tags or metadata."""
        if isinstance(value, Mapping):
            return {self._masked(name): self.labels(item) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.labels, value))
        if not isinstance(value, str | int) or isinstance(value, bool):
            return value
        kept = self._masked(self._without_categories(str(value), "", is_reply=False))
        return value if kept == str(value) else kept

    def _count(self, reason: str) -> None:
        if self._is_counted:
            self._on_cut(reason)

    def _masked(self, text: str) -> str:
        for address in filter(text.__contains__, self._addresses):
            self._count("address")
            text = text.replace(address, MARK)
        return masked(text, self.policy, self._count)

    def _without_categories(self, text: str, asked: str, *, is_reply: bool) -> str:
        if not self.policy.needs_reader:
            return text
        spans = list(sentence_spans(text[:MAX_READ]))[:MAX_SENTENCES]
        sentences = [text[start:stop] for start, stop in spans]
        befores = ["", *sentences]
        found = [self._kind_in(own, befores[at], "" if at else asked, is_reply) for at, own in enumerate(sentences)]
        pieces = []
        for sentence, kind in zip(sentences, found, strict=True):
            said = set(terms(sentence))
            kind = kind or next((own for value, own in self._values.items() if value <= said), "")
            if kind:
                self._count(kind)
            pieces.append(_rest_of(sentence) if kind else sentence)
        if "" in pieces:
            return ""
        if spans and spans[-1][1] < len(text):
            self._count("too long")
            pieces.append(MARK)
        return "".join(pieces)

    def _kind_in(self, sentence: str, before: str, asked: str, is_reply: bool) -> str:
        """A reply is read for what it tells the user of themselves, as if they had said it."""
        never = self.policy.never_keep
        if "contact" in never and masked(sentence, _CONTACTS) != sentence:
            return "contact"
        sentence = from_second_person(sentence) if is_reply else "".join(from_third_person(sentence)) or sentence
        found = _disclosures(sentence, "", "") if sentence else ()
        if not is_reply and (before or asked) and len(sentence) <= SHORT:  # context alone may sway the reader
            found += _disclosures(sentence, before[-CONTEXT:], asked)
        if "address" in self.policy.mask:
            self._addresses.update(filter(is_an_address, (each.words for each in found if each.label == "address")))
        excluded = [each for each in found if each.kind in never]
        self._values |= {value: each.kind for each in excluded if (value := telling_terms(each.kind, each.words))}
        return excluded[0].kind if excluded else ""


_CONTACTS = Policy(mask=frozenset(["email", "phone", "address"]))
_REQUEST = Disclosure("", "forget")


def masked(text: str, policy: Policy, count: Callable[[str], object] = lambda _: None) -> str:
    """Less what the policy's masks and patterns match. It needs no model."""
    patterns = [*((name, _SHAPES[name]) for name in sorted(policy.mask)), *policy.patterns.items()]
    deadline, before = time.thread_time() + PATTERN_SECONDS * (1 + len(text) / 1e6), None

    def without(name: str, pattern: str, piece: str) -> str:
        def mark(found: regex.Match[str]) -> str:
            if found[0]:
                count(name)
            return found[0] and MARK

        is_own = name in policy.patterns  # it may be slow, and so must let other threads run
        with suppress(TimeoutError):
            if (left := deadline - time.thread_time()) > 0:
                return regex.sub(pattern, mark, piece, concurrent=is_own, timeout=left)
        raise PolicyError(f"the policy's pattern {name!r} takes too long on this text")

    while text != before:  # one match may have hidden the start of another
        before = text
        for name, pattern in patterns:
            text = MARK.join(without(name, pattern, piece) for piece in text.split(MARK))
    return text


def _rest_of(sentence: str) -> str:
    """A request to forget is still heard if it has a clause that gives nothing away.

    If it has none, this is empty: the message may be off the record, so all of it must go.
    """
    if _REQUEST not in _disclosures(sentence, "", ""):
        return MARK + sentence[len(sentence.rstrip()) :]
    clauses = (sentence[start:stop] for start, stop in clause_spans(sentence, 0, len(sentence)))
    return "".join(clause for clause in clauses if _disclosures(clause, "", "") == (_REQUEST,))


def telling_terms(kind: str, words: str) -> frozenset[str]:
    """Those by which a value is known wherever it comes again. "40" and "savings" may be about anything."""
    is_everyday = regex.fullmatch(r"\W?\d\d?", words) or (kind == "money" and not any(map(str.isdigit, words)))
    return frozenset() if is_everyday else frozenset(terms(words))


def is_an_address(words: str) -> bool:
    """The reader takes many a code for one, and a code is one word."""
    return " " in words


@text_cache(4096)  # each request resends its conversation
def _disclosures(sentence: str, before: str, asked: str) -> tuple[Disclosure, ...]:
    """Of every category, and of anybody's."""
    try:
        tagged = load_tagger().tag(Excerpt(_NO_SENTENCE.sub("", one_line(sentence)), before=before, reply=asked))
    except Exception as error:  # noqa: BLE001 - runtimes and model files each fail in their own way
        raise PolicyError(f"the policy needs the reader, which has failed ({load_failure(error)})") from None

    def found() -> Iterator[Disclosure]:
        for mark in tagged.marks:
            words = "" if mark.unnamed else tagged.words(mark)
            if mark.label in ("forget", "never"):
                yield _REQUEST
            if mark.label in ORDERS and not mark.topic and len(words) < len(tagged.passage.text):
                inner = _disclosures(words.removeprefix("that "), "", "")  # the reader marks no fact within an order
                yield from (each for each in inner if each.kind)
            elif mark.confidence >= SUSPECT and words != MARK.strip("[]") and MARK not in words:
                yield from (Disclosure(kind, mark.label, words) for kind, own in KINDS.items() if mark.label in own)
        yield from (Disclosure(kind) for kind in KINDS if tagged.odds(kind) >= SUSPECT)

    return tuple(found())
