"""Secrets as people tell them: in several words, before their label, or in answer to a question."""

import regex as re

from memory_core.language.secrets.assignments import DESCRIPTIONS
from memory_core.language.secrets.shape import Match, Shape, looks_chosen, looks_generated, stands_in
from memory_core.language.terms import STOP_WORDS

_PHRASE = r"""(?i)(?:pass\ ?phrase|(?:seed|recovery|mnemonic)[\ _]?(?:phrase|words)|mnemonic(?=\W{1,5}(?:\w+\ ){11}))
    (?:\ (?:is|are):?|["']?\ ?[:=])\s{0,3}["']?((?:[a-z]{2,12}\ ){3,23}[a-z]{2,12})"""
_SEVERAL_WORDS = r"(?i)\bpassword(?:\ is:?|:)\ ((?:[a-z]{2,12}\ ){2,7}[a-z]{2,12})(?=[.,;\n]|\ (?:and|but|btw)\b|$)"
_NAMED_AFTERWARDS = r"""(?i)(?<![^\s"'`“])([^\s"'`“”]{6,200}+)["'`”]?
    \ (?:is|was|as)\ (?:my|our|the|a)\ (?:\w{1,20}\ ){0,2}pass(?:word|code|phrase)\b
    (?=[ ]?(?:[^\w\s]|$)|\ (?:for|on|at|to|and|but|so|now|everywhere|btw)\b|\n)"""
_LOGIN_PAIR = r"""(?i)(?<![\w/])(?:log-?\ ?ins?|creds|credentials|user(?:name)?)\b[^\n]{0,60}?
    (?:[\w.@+-]\ ?/\ |\w@[\w.-]{3,60}[:/]|\bpass:?\ )([^\s/]{5,200}[^\s/.,;)"'])(?![\w/])"""
_USER_AND_PASS = r"(?i)\b(?:user(?:name)?|login):?\ \S{1,60}\ (?:and\ )?pass\ (\S{7,200}[^\s.,;])(?=[.,;]|\s*$|\n)"
_ASKS_FOR_ONE = re.compile(
    r"""\b(?:what(?:'s|’s|\ is)?|which|enter|send|tell\ me|give\ me|provide|share|type|paste|confirm)\b[^.?!\n]{0,40}
    \b(?:(?:pass(?:word|code|phrase)|api\ key|access\ token)\b(?!\ (?:manager|hash|polic|length|field))
      | (?-i:PIN|OTP|SSN|CV[VC])\b | your\ pin\b | (?:verification|security|one-time|2fa|\w{1,4}-digit)\ code
      | (?:passport|social\ security|national\ insurance|tax|licen[cs]e)\ (?:number|id)\b )""",
    re.IGNORECASE | re.VERBOSE,
)


def asks_for_one(message: str) -> bool:
    """Then a lone value in the next message is a secret, of the shape `ANSWER`."""
    return bool(_ASKS_FOR_ONE.search(message[-300:]))


def _is_passphrase(match: Match) -> bool:
    """Words picked at random, as against a remark such as "stored using bcrypt" or "way too short"."""
    said = match[1].lower().split()
    is_remark = said[0].endswith(("ed", "ing", "ly")) or not STOP_WORDS.isdisjoint(said)
    return not is_remark and DESCRIPTIONS.isdisjoint(said[1:]) and (said[0] not in DESCRIPTIONS or len(said) > 3)


def _is_chosen(match: Match) -> bool:
    """With so weak a label, it must be unlike a name in code too."""
    value = match[1]
    has_symbol = bool(re.search(r"[!#$%&*+^]", value.rstrip("!")))
    return looks_generated(value) and not stands_in(value) and (has_symbol or not (value.islower() or value.isupper()))


ANSWER = Shape(
    "",
    r"(?i)^\s{0,8}(?:(?:sure|ok|okay|it['’]?s|it\ is),?\ ){0,2}(\d[\d\ -]{1,20}\d|\S{3,200}[^\s.,])\.?\s{0,8}$",
    lambda match: match[1][0].isdigit() or looks_generated(match[1]),
)
SHAPES = (
    Shape("phrase seed recovery mnemonic", _PHRASE, lambda match: match[1].split()[0] not in DESCRIPTIONS),
    Shape("password", _SEVERAL_WORDS, _is_passphrase),
    Shape("passw passc passph", _NAMED_AFTERWARDS, _is_chosen),
    Shape("pass", _USER_AND_PASS, lambda match: looks_chosen(match[1])),
    Shape("/ @ pass", _LOGIN_PAIR, _is_chosen),
)
