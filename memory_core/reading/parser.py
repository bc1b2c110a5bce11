"""Who is whose relative, by spaCy's dependency parse. The reader has already said who the people are."""

import importlib
import importlib.util
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from memory_core.language.segments import Span

log = logging.getLogger(__name__)

MODEL = "en_core_web_sm"
FETCH_SECONDS = 180

# The parser never sees a real name or role word, so their spelling and their case cannot mislead it.
ROLE, NAME = "sister", "Mary"

_ROLE, _ANY = {"LOWER": ROLE}, dict[str, Any]()
_BE, _CALLED, _HAVE = ({"LEMMA": {"IN": lemmas}} for lemmas in (["be"], ["call", "name"], ["have"]))
_NAME = {"POS": "PROPN"}
_NOT_PLAIN = frozenset({"neg", "aux", "mark", "advcl", "ccomp", "xcomp", "prep"})

# Each way starts at a role word, and each step goes to a token: "<" its head or ">" a dependant, and how it depends.
_WAYS: dict[str, list[list[tuple[str, dict[str, Any], list[str]]]]] = {
    "owner": [
        [(">", _ANY, ["poss"])],  # Ana's sister
        [(">", {"LOWER": "of"}, ["prep"]), (">", _ANY, ["pobj"])],  # the sister of Ana
        [("<", _HAVE, []), (">", _ANY, ["nsubj"])],  # Ana has a sister
    ],
    "holder": [
        [(">", _NAME, ["appos"])],  # my sister Bea
        [(">", _CALLED, ["acl", "relcl"]), (">", _NAME, ["oprd"])],  # a sister called Bea
    ],
    "equal": [
        [("<", _BE, []), (">", _ANY, ["nsubj", "attr"])],  # Bea is my sister; my sister is Bea
        [("<", _BE, ["conj"]), ("<", _ANY, []), (">", _NAME, ["nsubj"])],  # Bea sings and is my sister
        [("<", _CALLED, []), (">", _NAME, ["oprd"])],  # my sister is called Bea
    ],
}


class ParserUnavailable(RuntimeError):  # noqa: N818
    """spaCy or its English model is not installed."""


class Word(NamedTuple):
    start: int
    stop: int
    is_name: bool


class Ties(NamedTuple):
    """Each by the span of a role word: whose relative it is, who has the role, and who is said to be that relative."""

    owner: dict[Span, Word]
    holder: dict[Span, Word]
    equal: dict[Span, Word]
    is_plain: bool = False  # the sentence is one clause, with no denial, supposition or setting


class KinParser:
    def __init__(self, model: str = MODEL) -> None:
        try:
            spacy = _import_spacy()
            self._nlp = spacy.load(locate(model), exclude=["ner", "senter"])
        except (ImportError, OSError) as error:
            raise ParserUnavailable(f"spaCy's {model} is missing; run: python -m spacy download {model}") from error
        self._lock = threading.Lock()
        self._matcher = spacy.matcher.DependencyMatcher(self._nlp.vocab)
        for kind, ways in _WAYS.items():
            self._matcher.add(kind, [_pattern(way) for way in ways])

    def ties(self, text: str, sentence: Span, roles: Sequence[Span], names: Sequence[Span]) -> Ties:
        plain, places, position = "", list[Span](), sentence[0]
        for (start, stop), word in sorted([*((span, ROLE) for span in roles), *((span, NAME) for span in names)]):
            plain += text[position:start] + word
            places += [*((at, at + 1) for at in range(position, start)), *[(start, stop)] * len(word)]
            position = stop
        plain += text[position : sentence[1]]
        places += ((at, at + 1) for at in range(position, sentence[1]))

        with self._lock, self._nlp.memory_zone():
            doc = self._nlp(plain)
            found = Ties({}, {}, {}, is_plain=_NOT_PLAIN.isdisjoint(token.dep_ for token in doc))
            self._nlp.get_pipe("lemmatizer").cache.clear()  # it has no bound, and holds people's words
            for kind, (first, *_, last) in self._matcher(doc):
                role, other = ((places[doc[i].idx][0], places[doc[i].idx + len(doc[i]) - 1][1]) for i in (first, last))
                if role != other:
                    getattr(found, self._nlp.vocab.strings[kind]).setdefault(
                        role, Word(*other, doc[last].pos_ == "PROPN")
                    )
        return found


def _pattern(way: Sequence[tuple[str, dict[str, Any], list[str]]]) -> list[dict[str, Any]]:
    steps = (
        {"LEFT_ID": str(at), "REL_OP": sign, "RIGHT_ID": str(at + 1)}
        | {"RIGHT_ATTRS": token | ({"DEP": {"IN": dependencies}} if dependencies else {})}
        for at, (sign, token, dependencies) in enumerate(way)
    )
    return [{"RIGHT_ID": "0", "RIGHT_ATTRS": _ROLE}, *steps]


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
def load_parser(model: str) -> KinParser:
    """Loaded once per process."""
    return KinParser(model)


def locate(model: str) -> str:
    """What to give `spacy.load`. Only the default model is fetched; any other is the operator's to install."""
    if model != MODEL or importlib.util.find_spec(MODEL):
        return model
    cache = Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser() / "mnemogate" / MODEL
    if not cache.exists():
        _fetch(cache)
    return str(cache)


def _fetch(destination: Path) -> None:
    log.info("fetching spaCy's %s (12 MB)", MODEL)
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as folder:
        for command in _commands(Path(folder)):
            with suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    command, stdin=subprocess.DEVNULL, capture_output=True, timeout=FETCH_SECONDS, check=False
                )
            if found := next(Path(folder).rglob(f"{MODEL}-*/config.cfg"), None):
                with suppress(OSError):  # another process got there first
                    found.parent.rename(destination)
                return


def _commands(folder: Path) -> Iterator[list[str]]:
    """spaCy's own download comes from GitHub. Where that is out of reach, conda-forge has the same model."""
    yield [sys.executable, "-m", "spacy", "download", MODEL, "--no-deps", "--target", str(folder / "pip")]
    if conda := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        target = str(folder / "conda")
        yield [conda, "create", "-y", "--no-deps", "-p", target, "-c", "conda-forge", f"spacy-model-{MODEL}"]
