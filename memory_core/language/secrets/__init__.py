"""How secrets are known: by their look, by the name that they are given, or as numbers that identify a person.

Every pattern is anchored and bounded, so the time taken grows with the length of the text and no faster.
"""

from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import NamedTuple, TypeAlias

import regex as re

from memory_core.language.segments import Span

MARK = "[REDACTED]"
LONG_TEXT = 50_000
WORDY = 0.7  # of a name in code, at least this share is words
# Cues that stand for a run which is too long for a word, and for three and nine digits in a row.
LONG_WORD, DIGITS, MANY_DIGITS = "<word>", "<digits>", "<many-digits>"

Match: TypeAlias = re.Match[str]

_STAND_IN = re.compile(
    r"""\[REDACTED | \$[{(] | \$[A-Z_][A-Z_\d]*$ | \$(?:env:)?[A-Za-z_]+$ | %\w+%$ | %\(?\w*\)?s$ | \#?\{ | \\\(
    | <[A-Za-z_ -]*>?$ | <% | \[[\w -]+\]+$ | [:@][a-z_]+$ | ![A-Za-z]+$
    | [*•.…xX_-]+$ | [\w-]{0,12}(?:\.\.\.|…|\*{3}|x{5})
    | (?i:(?:your|insert|enter|replace|example|placeholder|dummy)[a-z_\ -]*|[a-z_\ -]+[_\ -]here)$""",
    re.VERBOSE,
)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_PRONOUNCEABLE = re.compile(
    r"(?i)(?=...)(?!.*(?:(?!.str)[^aeiouy]{4}|q[^u]|[jvz][^aeiouyhn]))[a-z]*[aeiouy][a-z]*|by|id|to|of|is|\d{4,6}"
)
_UNBROKEN = re.compile(r"[A-Za-z\d]{7,}")
_JOINED_WORDS = re.compile(r"[~./]*(?:[a-z]+\d{0,4}|\d{1,4})(?:[_./-]+(?:[a-z]+\d{0,4}|\d{1,4}))+/?", re.IGNORECASE)

_FOREIGN = "kennwort wachtwoord contraseña senha hasło lösenord пароль 密码 密碼 パスワード 비밀번호"
STEMS = f"pass pw psk secret token key cred auth salt pepper sessid sessionid _pat bearer licen {_FOREIGN}"
_WORD = re.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+")


class Shape:
    """The pattern's last matched group, or else all of it, is the secret, if `confirm` agrees.

    Patterns are slow beside a search for a string, so one is tried only on a text that has one of its `cues`.
    """

    def __init__(self, cues: str, pattern: str, confirm: Callable[[Match], object] = lambda _: True) -> None:
        self.cues = cues.split()
        self._pattern = re.compile(pattern, re.VERBOSE)
        self._confirm = confirm

    def find(self, text: str) -> Iterator[Span]:
        for match in self.matches(text):
            yield match.span(match.lastindex or 0)

    def matches(self, text: str) -> Iterator[Match]:
        position = 0
        # A long search lets go of the GIL, or every other request would wait for it.
        while match := self._pattern.search(text, position, concurrent=len(text) - position > LONG_TEXT):
            position = match.end()
            if self._confirm(match):
                yield match
            elif (start := match.start(match.lastindex or 0)) > match.start():
                position = start  # what is no secret may be the label of one, as in "API key token: ..."


def value_of(match: Match) -> str:
    return match[match.lastindex or 0]


def before(match: Match, length: int) -> str:
    return match.string[max(0, match.start() - length) : match.start()]


def after(match: Match, length: int) -> str:
    return match.string[match.end() : match.end() + length]


def around(match: Match, length: int) -> str:
    return f"{before(match, length)} {after(match, length)}"


def stands_in(value: str) -> bool:
    """Whether it only stands for a secret, as a variable or a placeholder does."""
    return bool(_STAND_IN.match(value))


def looks_generated(value: str) -> bool:
    """Letters mixed with digits or symbols, or a long run of mixed case, as no word is."""
    has_letters = any(character.isalpha() for character in value)
    return has_letters and (bool(re.search(r"[\d!#$%&*+@^]|=$", value.rstrip("!"))) or looks_random(value))


def looks_random(value: str) -> bool:
    """Drawn by a machine. A name in code, however long, falls into words, which can be pronounced."""
    drawn = "".join(_UNBROKEN.findall(value[:400]))
    if len(drawn) < max(12, len(value[:400]) / 2) or drawn.isdigit() or len(set(drawn)) < 6:
        return False
    in_words = sum(len(piece) for piece in _PIECE.findall(drawn) if _PRONOUNCEABLE.fullmatch(piece))
    return in_words < WORDY * len(drawn) or bool(re.fullmatch(r"[\da-fA-F]+", drawn))


def looks_chosen(value: str) -> bool:
    """Like a password or a key even under a doubtful label, and unlike a name, a path or an address."""
    if len(value) < 8 or " " in value or "://" in value or stands_in(value):
        return False
    is_name = _JOINED_WORDS.fullmatch(value) or re.fullmatch(r"[\w.+-]+@[\w-]+\.[\w.]+", value)
    return not is_name and looks_generated(value)


class Kind(IntEnum):
    """What a name says of its value. The more it says, the less the value's own look must."""

    HARMLESS = 0
    MAYBE = 1  # "key", "salt": only what a machine has drawn
    TOKEN = 2  # anything but words
    PASSWORD = 3  # even a plain word


class SecretName(NamedTuple):
    kind: Kind
    is_qualified: bool = False  # by a word that we do not know, so `password_mode` may hold no password


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_KINDS = {
    Kind.PASSWORD: rf"""\w*pass(?:word|wd|phrase|code|wort)|(?:db|require|store|key|ssh|root|admin|user|smtp|bind|my)?
        (?:pass|pwd?)|passe|psk|masterauth|\w*secret|\w*(?:{"|".join(_FOREIGN.split())})""",
    Kind.TOKEN: r"""\w*token|(?:api|access|secret|private|app|auth|master)key|credentials?|creds|bearer
        |passwords|secrets""",
    Kind.MAYBE: r"keys?|auth|authorization|salt|pepper|(?:j|php)?sess(?:ion)?id|pat|licen[cs]e",
}
_KIND_OF_WORD = [(kind, re.compile(words, re.VERBOSE)) for kind, words in _KINDS.items()]
# Before "key".
_SECRET_KEYS = word_set(
    """access account admin api app application auth client consumer crypto decryption deploy encryption hmac jwt
    licence license master preshared private product recovery secret service shared signing subscription"""
)
# Before "key", "token", "pass" or "secret".
_PLAIN_KEYS = word_set(
    """boarding bos bus cache cancellation continuation dedup dict eos existing foreign group host
    idempotency lookup next object pad page partition primary pub public publishable range routing row s3 shard
    season site ski sort storage sync unique"""
)
# After the name, these say that the value is only about the secret.
_ABOUT = word_set(
    """address age algorithm arn at count days dir endpoint env error expiration expires expiry field file fingerprint
    format hash header hint id ids label len length lifetime limit location max message method min name names path
    pattern placeholder policy prefix prompt provider ref regex region rules selector size text timeout title ttl type
    uri url user username var version"""
)
# And these change nothing.
_LIKEWISE = word_set(
    """admin again b base confirm confirmation current data db default dev development live local main new old plain
    primary prod production qa raw root secondary stage staging str string test uat value"""
)


def read_name(name: str, word_before: str = "") -> SecretName:
    """The last word that speaks of a secret decides, with those on either side of it."""
    words = [word.lower() for word in (word_before, *_WORD.findall(name))]
    for at in range(len(words) - 1, 0, -1):
        if kind := next((kind for kind, pattern in _KIND_OF_WORD if pattern.fullmatch(words[at])), None):
            word, earlier, later = words[at], words[at - 1], set(words[at + 1 :])
            if later & _ABOUT or (earlier in _PLAIN_KEYS and word in ("key", "token", "pass", "secret")):
                break
            if word == "key" and earlier in _SECRET_KEYS:
                kind = Kind.PASSWORD if earlier == "secret" else Kind.TOKEN
            return SecretName(kind, is_qualified=not later <= _LIKEWISE)
    return SecretName(Kind.HARMLESS)
