"""Puts back the subject that chat drops: "not vegan anymore", "sold the van, got a bike"."""

import re

from memory_core.graph.patterns import one_of
from memory_core.graph.relations import role_of
from memory_core.graph.words import tokens

_LEAD = rf"(?:{one_of('lead_words')}[,:!]? ){{0,3}}"
_STATE = (
    rf"(?:(?:an? )?{one_of('diets', 'conditions_been', 'marital', 'occupations')}|allergic to \w+"
    rf"|(?:on|taking) {one_of('medications')}|(?:working|living) (?:at|in) \w+)"
)
_DONE = rf"(?:just |finally )?{one_of('told_without_i')}\b(?! (?:is|are|was|by|me|yet|working|responding)\b)"
_DROPPED = {
    "I": _DONE,
    "I am": rf"not {_STATE} any ?more\b|no longer {_STATE}(?=[.!,]|$| btw)"
    rf"|(?:(?:severely|very|super|deathly) )?allergic to\b(?![^,.]*\b(?:is|are|means)\b)"
    rf"|\d\d? (?:weeks|months) pregnant(?=[.!,]|$| (?:and|btw|today|now|with|here)\b)"
    rf"|{one_of('conditions_had')}[- ]free(?=[.!,]|$)",
    "my": rf"{one_of('elders')} (?:just )?(?:passed|died)\b",
}
_OPENINGS = [(subject, re.compile(rf"{_LEAD}(?={rest})", re.IGNORECASE)) for subject, rest in _DROPPED.items()]
_NEXT_DEED = re.compile(r", (?=(?:got|bought|joined|started) (?!it\b))")
_OTHERS = frozenset({"he", "she", "his", "her", "him", "they", "their"})


def with_subject(before: str, sentence: str) -> str:
    """Unless the sentence `before` was about somebody else, who may be the one meant."""
    for subject, opening in _OPENINGS:
        if (lead := opening.match(sentence)) and (subject == "my" or not _is_about_another(before)):
            rest = _NEXT_DEED.sub(" and I ", sentence[lead.end() :])
            return f"{subject} {rest[0].lower()}{rest[1:]}"
    return sentence


def _is_about_another(sentence: str) -> bool:
    return any(word in _OTHERS or role_of(word) for word in tokens(sentence))
