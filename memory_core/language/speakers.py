"""Who is speaking: the name with which a group chat's message opens, and a text about the user as they would say it."""

import re
from collections.abc import Set
from functools import cache

import numpy as np
import regex

from memory_core.language.embedding import MiniLM, Vectors, unit_length
from memory_core.language.segments import spaced_sentences
from memory_core.language.words import data

SMOOTHING = 0.5
# Between -1 for a heading and 1 for a name. Where others have spoken, a label is likelier to be one more of them.
ALONE, AMONG_OTHERS = 0.0, -0.2
MAX_LINES = 20

_NAME = r"([^\W\d][\w.'’-]{0,30}+(?: [^\W\da-z][\w.'’-]{0,30}+){0,2})"
_ASIDE = r"(?: \([^()\n]{1,60}\))?"  # a handle, a number or a time
_LABEL = re.compile(
    rf"(?:\[{_NAME}{_ASIDE}\]:? |<{_NAME}>:? |\*\*{_NAME}(?::\*\*|\*\*:) |{_NAME}{_ASIDE}(?:: |：))(?=\S)"
)

_FIRST_PERSON = regex.compile(r"\bI\b|(?i:\b(?:me|my|we|our)\b)")
_THE_USER = regex.compile(
    r"(?i)(?:^\W*\K(?:the )?|\bthe |\b(?=user['’]s))user(?:(['’]s)\b|(?= \w))(?: (is|has|does)\b)?"
)
_VERBS = {"is": " am", "has": " have", "does": " do"}
_SECOND_PERSON = {"you are": "I am", "you're": "I'm", "you were": "I was", "your": "my", "you": "I"}
_YOU = regex.compile(r"(?i)\b(?:\L<words>)\b", words=_SECOND_PERSON)


def split_label(text: str) -> tuple[str | None, str]:
    """The label with which a text opens, if any, and the rest."""
    found = _LABEL.match(text)
    return (next(filter(None, found.groups())), text[found.end() :]) if found else (None, text)


def speakers_in(text: str, model: MiniLM, known: Set[str]) -> set[str]:
    """Those whose names open its lines, if one opens the first."""

    def is_name(label: str) -> bool:
        return label in known or _features(model, [label])[0] @ _weights(model) >= (AMONG_OTHERS if known else ALONE)

    if (first := split_label(text)[0]) is None or first.isupper() or not is_name(first):
        return set()
    others = {split_label(line)[0] for line in text.split("\n", MAX_LINES)} - {first}
    return {first, *filter(is_name, filter(None, others))}


def _features(model: MiniLM, labels: list[str]) -> Vectors:
    """In a sentence, since the model makes little of a rare name by itself. The last column is for the bias."""
    vectors = unit_length(model.embed([f"I asked {label}." for label in labels]))
    return np.pad(vectors, ((0, 0), (0, 1)), constant_values=1)


@cache
def _weights(model: MiniLM) -> Vectors:
    """A ridge regression on the examples."""
    names, headings = (" ".join(data("labels")[kind].split()).split(", ") for kind in ("speakers", "headings"))
    features, kinds = _features(model, names + headings), np.repeat([1, -1], [len(names), len(headings)])
    weights: Vectors = features.T @ np.linalg.solve(features @ features.T + SMOOTHING * np.eye(len(kinds)), kinds)
    return weights


def from_third_person(text: str) -> dict[str, str]:
    """For a note such as "User lives in Graz": its sentences reworded, each with the original. Otherwise empty."""

    def reword(found: regex.Match[str]) -> str:
        return "my" + f" {found[2] or ''}".rstrip() if found[1] else "I" + _VERBS.get((found[2] or "").lower(), "")

    if "user" not in text.lower() or _FIRST_PERSON.search(text):  # whoever says "I" means somebody else by "the user"
        return {}
    return {_THE_USER.sub(reword, sentence): sentence for sentence in spaced_sentences(text)}


def from_second_person(sentence: str) -> str:
    """Empty for one that does not address the user."""
    reworded, count = _YOU.subn(lambda found: _SECOND_PERSON[found[0].casefold()], sentence.replace("’", "'"))
    return reworded if count else ""
