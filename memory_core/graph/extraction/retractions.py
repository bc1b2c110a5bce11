"""A "just kidding" that takes words back, as against one that is only being talked about."""

import re
from typing import NamedTuple

from memory_core.language.terms import terms

_FILLER = r"(?:ha(?:ha){0,5}|lol|lmao|no|nah|nope|ok(?:ay)?|oh|well|sorry|actually|wait|fine|obviously|of course|btw)"
_TAKING_BACK = (
    r"(?:(?:(?:i was |i['’]?m |i am )(?:just |only )?|just |only |(?<!no )(?=\w+\W{0,9}$))(?:kidding|joking)"
    r"|j/?k|i lied|scratch that|that was (?:just |only )?a (?:joke|lie)|ignore that,? wrong (?:chat|window))"
)
# "…about being vegetarian" is a denial, and is reworded as one.
_ITS_SUBJECT = r"(?: (?:about(?! (?:being|having|living|working|liking)\b)|when i said) (?P<subject>[^,.;!?]{1,80}))?"
_ENDING = rf"(?: {_FILLER}){{0,2}}(?:[,;:.!)]{{1,9}} ?| [-–—] |[^\w?]{{0,9}}$)"
_RETRACTION = re.compile(
    rf"(?:^\W{{0,3}}|[,;(] ?| [-–—] )(?:{_FILLER}[,!]? ){{0,3}}{_TAKING_BACK}{_ITS_SUBJECT}{_ENDING}"
    rf"|(?<=\w)(?<!was)(?<!were)(?<!\bis)(?<!\bsaid)(?<!\bsay) (?-i:jk|just kidding)(?: {_FILLER})?[.!]{{0,9}}$",
    re.IGNORECASE,
)
_POINTERS = frozenset(terms("last part bit thing one earlier before"))


class Retraction(NamedTuple):
    """With nothing `before` it in its sentence, it is about the sentence before."""

    before: str
    subject: str
    after: str

    def concerns(self, said: str) -> bool:
        """ "I was joking about the ferret" leaves alone what was last said, unless that was of a ferret."""
        named = set(terms(self.subject)) - _POINTERS
        return not named or not named.isdisjoint(terms(said))


def retraction_in(sentence: str) -> Retraction | None:
    found = _RETRACTION.search(sentence)
    return found and Retraction(sentence[: found.start()], found["subject"] or "", sentence[found.end() :])
