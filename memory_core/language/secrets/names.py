"""What a name, such as `DB_PASSWORD_PROD` or `tokenUrl`, says of its value."""

from enum import IntEnum
from typing import NamedTuple

import regex as re


class Kind(IntEnum):
    """What a name says of its value. The more it says, the less the value's own look must."""

    HARMLESS = 0
    MAYBE = 1  # "key", "salt": only what a machine has drawn
    TOKEN = 2  # anything but words
    PASSWORD = 3  # even a plain word


class Name(NamedTuple):
    kind: Kind
    is_qualified: bool = False  # by a word that we do not know, so `password_mode` may hold no password


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_FOREIGN = "kennwort wachtwoord contraseña senha hasło lösenord пароль 密码 密碼 パスワード 비밀번호"
STEMS = f"pass pw psk secret token key cred auth salt pepper sessid sessionid _pat bearer licen {_FOREIGN}"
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
_WORD = re.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+")


def read_name(name: str, word_before: str = "") -> Name:
    """The last word that speaks of a secret decides, with those on either side of it."""
    words = [word.lower() for word in (word_before, *_WORD.findall(name))]
    for at in range(len(words) - 1, 0, -1):
        if kind := next((kind for kind, pattern in _KIND_OF_WORD if pattern.fullmatch(words[at])), None):
            word, earlier, later = words[at], words[at - 1], set(words[at + 1 :])
            if later & _ABOUT or (earlier in _PLAIN_KEYS and word in ("key", "token", "pass", "secret")):
                break
            if word == "key" and earlier in _SECRET_KEYS:
                kind = Kind.PASSWORD if earlier == "secret" else Kind.TOKEN
            return Name(kind, is_qualified=not later <= _LIKEWISE)
    return Name(Kind.HARMLESS)
