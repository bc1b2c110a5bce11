"""Secrets that are known by the name beside them, in whatever syntax: a name, something that joins, and a value."""

from enum import IntEnum
from typing import NamedTuple

import regex as re

from memory_core.language.secrets.shape import (
    Match,
    Shape,
    before,
    looks_chosen,
    looks_generated,
    looks_random,
    stands_in,
    value_of,
)
from memory_core.language.terms import STOP_WORDS


class Kind(IntEnum):
    """What a name says of its value. The more it says, the less the value's own look must."""

    HARMLESS = 0
    MAYBE = 1  # "key", "session": only what a machine has drawn
    TOKEN = 2  # anything but words
    PASSWORD = 3  # even a plain word


class Name(NamedTuple):
    kind: Kind
    is_qualified: bool = False  # by a word that we do not know, so `password_mode` may hold no password


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_FOREIGN = "kennwort wachtwoord contraseña senha hasło lösenord пароль 密码 密碼 パスワード 비밀번호"
_STEMS = f"pass pw psk secret token key cred auth salt pepper sessid sessionid _pat bearer licen {_FOREIGN}"
_KINDS = {
    Kind.PASSWORD: rf"""\w*pass(?:word|wd|phrase|code|wort)|(?:db|require|store|key|ssh|root|admin|user|smtp|bind|my)?
        (?:pass|pwd?)|passe|psk|masterauth|\w*secret|\w*(?:{"|".join(_FOREIGN.split())})""",
    Kind.TOKEN: r"""\w*token|(?:api|access|secret|private|app|auth|master)key|credentials?|creds|bearer
        |passwords|secrets""",
    Kind.MAYBE: r"keys?|auth|authorization|salt|pepper|(?:j|php)?sess(?:ion)?id|pat|licen[cs]e",
}
_KIND_OF_WORD = [(kind, re.compile(words, re.VERBOSE)) for kind, words in _KINDS.items()]
# Before "key".
_SECRET_KEYS = _set(
    """access account admin api app application auth client consumer crypto decryption deploy encryption hmac jwt
    licence license master preshared private product recovery secret service shared signing subscription"""
)
# Before "key", "token" or "pass".
_PLAIN_KEYS = _set(
    """boarding bos bus cache cancellation continuation dedup dict eos foreign group host idempotency lookup next object
    pad page partition primary pub public publishable range routing row s3 shard season site ski
    sort storage sync unique"""
)
# After the name, these say that the value is only about the secret.
_ABOUT = _set(
    """address age algorithm arn at count days dir endpoint env error expiration expires expiry field file fingerprint
    format hash header hint id ids label len length lifetime limit location max message method min name names path
    pattern placeholder policy prefix prompt provider ref regex region rules selector size text timeout title ttl type
    uri url user username var version"""
)
# And these change nothing.
_LIKEWISE = _set(
    """admin again b base confirm confirmation current data db default dev development live local main new old plain
    primary prod production qa raw root secondary stage staging str string test uat value"""
)
# Words that follow "password:" or "my password is" without being it.
DESCRIPTIONS = _set(
    """a about against all almost already also always an any anything as at bad be being blank both broken by case
    change changed complex compromised correct different easy empty encrypted enough expired expiring for forgotten from
    getting going gone good hard hashed here hidden important in incorrect insecure invalid it its just kept known
    leaked like locked long longer lost missing more my needed never new no none not now null of ok okay old on one only
    optional or our out pretty private quite really rejected required reset right safe same saved secure sent set short
    shown simple so something somewhere still stolen stored str string strong that the their there this to too true
    false under unique unknown used valid very visible weak what when where which with working written wrong your yes
    await bool boolean bytes char input int nil number self text undefined value varchar"""
)

_QUOTE = r"""(?:\\{0,3}["'`]|&quot;)"""
_GAP = r"(?:\s|\\[nrt]){0,40}+"
_TYPE = r"(?:\ ?:\ ?[&'\w.\[\]<>|?\ ]{1,40}?|\[\d{0,4}\]|\ (?:As\ )?string)"
# A pair has the name as one field's value and the secret as the next one's.
_LINK = rf"""
    (?P<pair> {_QUOTE}?(?:</\w{{1,20}}>)?[,;\ {{]{{0,3}}{_GAP}
        (?:(?:type|description|sensitive)\ {{1,9}}=[^\n]{{1,200}}+{_GAP}){{0,3}}
        (?: (?:--|{_QUOTE})?(?:parameter_?|string)?(?:value|default|body|secret-string){_QUOTE}?(?:\ {{0,9}}[:=]\ ?|\ )
          | <(?:value|string)> ))
  | (?P<sign> {_QUOTE}?[\])]?\*{{0,2}}(?:\ \([\w\ -]{{1,30}}\)|\ value)?
        (?: {_TYPE}?[\ \t]{{0,40}}(?:=>|:=|\?=|[!=]?==?|<-) | [\ \t]{{0,40}}(?::-?|：|->|→|\|\||\?\?)
          | (?:\ [\w:-]{{1,30}}="[^"\n]{{0,60}}"){{0,3}}>(?:{_GAP}<value>)?(?:<!\[CDATA\[)? )
        \*{{0,2}}[\ \t]{{0,40}}+(?P<below>(?:[|>]-?)?\r?\n\s{{0,40}}+)? )
  | (?P<said> {_QUOTE}?\*{{0,2}}(?:\ (?:for|to|of|on|at|in|from)(?:\ [\w@.'’-]{{1,40}}){{1,6}}?)?
        (?: (?:\ (?:is|was|to|ist|lautet|est|es|é|will\ be|has\ been)|['’]s)(?![\w'’])
            (?:\ (?:now|still|just|actually|currently|(?:re)?set\ to|changed\ to))?:?
          | [:：] | \ [-–—](?=\ ) | [是为は는] )
        (?:\*\*)?\s{{0,8}} )
  | (?P<argument> {_QUOTE}(?:,\ ?|\)\.\w{{1,20}}\() | \( )(?=[a-z@]?{_QUOTE})
  | (?P<beside> [`*]{{0,2}}(?:\ {{0,40}}\|\ {{0,40}}|[\ \t]{{1,40}}(?:[0579]\ )?) )"""
_VALUE = r"""(?:(?:new\ )?[\w.:]{0,30}(?:Str|String|from|byte|Secret)\)?\((?=["'])|\*\*)?(?:
      [bru@]?(?: "([^"\n]{1,500})" | '([^'\n]{1,500})' ) | `([^`\n]{1,500})` | “([^”\n]{1,500})”
    | \\{1,3}"([^"\\\n]{1,500})\\ | &quot;([^&\n]{1,500})&quot;
    | ((?:(?!</|\]\]>|\\[n"]|[&;,][\w\ ]{1,30}=|\*\*(?![^\s:.,]))[^\s，。"`]){1,500}(?<![.,;)'}\]])) )"""
_NAMED = rf"(?i)(?P<name>(?:{'|'.join(_STEMS.split())})(?:[A-Za-z\d_]|[.-](?=\w)){{0,60}}+)(?:{_LINK}){_VALUE}"

_VALUE_FIRST = r"""value["']?[:=]\ ?(?=["'][^"'\n]{8,500}["'],?\s{1,40}
    ["']?(?:key|name)["']?[:=]\ ?["'](?P<name>[\w.-]{1,60}))["']([^"'\n]++)"""

_NAME_BEGINS = re.compile(r"(?r)(?:(\w+) )?([\w.-]*)\Z")
_UUID = re.compile(r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_DIRECTIVE = re.compile(r"(?i)requirepass|masterauth|\w+pw|-\w*pass")
_EVERYDAY_WORDS = _set("bearer credential credentials creds pass passe passwords secret secrets token")
_WORD = re.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+")
_CODE = re.compile(
    r"""[&*!]?[A-Za-z_][\w.:>?-]*[(\[<] | [A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+!?$
    | [(\[{<>=/~]|\.+/ | \W+$ | \w+://
    | (?:[a-z]+_)+[a-z]+\d?$ | [A-Z]+(?:_[A-Z]+)+$""",
    re.VERBOSE,
)
_SELF_NAMING = re.compile(r"(?i)1?[a-z_ -]*(?:pass(?:word|wd)?|pwd?|secret|token|key|hash)[a-z_ .:!?-]*")


def read_name(name: str, word_before: str = "") -> Name:
    """The last word that speaks of a secret decides, with those on either side of it."""
    words = [word.lower() for word in (word_before, *_WORD.findall(name))]
    for at in range(len(words) - 1, 0, -1):
        if kind := next((kind for kind, pattern in _KIND_OF_WORD if pattern.fullmatch(words[at])), None):
            word, earlier, later = words[at], words[at - 1], set(words[at + 1 :])
            if later & _ABOUT or (earlier in _PLAIN_KEYS and word in ("key", "token", "pass")):
                break
            if word == "key" and earlier in _SECRET_KEYS:
                kind = Kind.PASSWORD if earlier == "secret" else Kind.TOKEN
            return Name(kind, is_qualified=not later <= _LIKEWISE)
    return Name(Kind.HARMLESS)


def _is_secret(match: Match) -> bool:
    earlier, start = _NAME_BEGINS.findall(before(match, 60))[0]
    name, value = start + match["name"], value_of(match)
    kind, is_qualified = read_name(name, earlier)
    is_quoted = match.end() > match.end(match.lastindex or 0)
    if not kind or stands_in(value) or (not is_quoted and _is_code(value, name, match)) or _is_purpose(match):
        return False
    if _SELF_NAMING.fullmatch(value) and not _is_run_together(value, name, is_quoted):
        return False
    if kind is Kind.MAYBE:
        return len(value) >= 16 and looks_chosen(value) and looks_random(value) and not _UUID.fullmatch(value)
    # "The secret is patience" and "first pass: 1200" are prose; `secret="patience"` is not.
    is_prose = name.lower() in _EVERYDAY_WORDS and not (match["sign"] and (is_quoted or match["sign"] == "="))
    if kind is Kind.PASSWORD and not is_qualified and not is_prose:
        return _is_password(value, name, is_quoted, match)
    if is_prose and match["beside"] and not is_quoted:
        is_typed = match["beside"].strip().isdigit()  # as a router's configuration has it
        return looks_chosen(value) and (is_typed or looks_random(value))
    return looks_chosen(value)


def _is_purpose(match: Match) -> bool:
    """As in "a password to protect it" or "send the token to them", but not "I changed my password to"."""
    said = match["said"] or ""
    return said.split()[-1:] == ["to"] and not re.search(r"(?i)\b(?:chang|set|reset|updat)", before(match, 40) + said)


def _is_code(value: str, name: str, match: Match) -> bool:
    """Whether a value without quotes is an expression or a path. In `NAME=value`, a name is only ever text."""
    if name.isupper() and match["sign"] == "=" and re.fullmatch(r"[a-z][\w-]*", value):
        return False
    return bool(_CODE.match(value)) and not (looks_random(value) and not re.search(r"[a-z]{3}[.(\[:]", value))


def _is_password(value: str, name: str, is_quoted: bool, match: Match) -> bool:
    if len(value) < 3 or (value.endswith(":") and not is_quoted):
        return False
    if match["below"] and not match["sign"].startswith(">"):
        return looks_chosen(value) and not _goes_on(match)
    is_made_up = looks_generated(value) or (value.isdigit() and len(value) >= 4)
    if match["argument"]:
        is_setter = name.rpartition(".")[2].lower().startswith(("set", "with"))
        return looks_chosen(value) or is_setter or (name.isupper() and not value.isupper())
    if match["beside"]:
        is_directive = bool(_DIRECTIVE.fullmatch(name)) or (is_quoted and name.isupper())
        return is_directive or (is_made_up and len(value) >= 6)
    if is_quoted:
        words = value.lower().split()
        return len(words) == 1 or bool(match["said"]) or (STOP_WORDS.isdisjoint(words) and not value.istitle())
    return is_made_up or _is_plain_password(value, name, match)


def _is_run_together(value: str, name: str, is_quoted: bool) -> bool:
    """`"mysecretkey"` is a password, where `new_password` is a variable and `"Your password"` a caption."""
    return (
        len(value) > 10 and value.islower() and " " not in value and (name.isupper() or (is_quoted and value.isalpha()))
    )


def _is_plain_password(word: str, name: str, match: Match) -> bool:
    if word.lower().rstrip("?!") in DESCRIPTIONS or word.endswith("?") or word.isdigit():
        return False
    if match["said"]:
        return not (word.lower().endswith(("ed", "ly")) and len(word) > 5)  # "is outdated", "is usually"
    after = match.string[match.end() : match.end() + 2]
    is_variable = after.startswith((",", ")", " }", " =")) or (" " in match[0] and after.startswith(";"))
    return not is_variable and not name.startswith(("self.", "this.")) and not _goes_on(match)


def _goes_on(match: Match) -> bool:
    """Then the value is only the first word of a remark, as in "Password: use a long one"."""
    return bool(re.match(r" \p{L}+\b(?![=:])", match.string[match.end() : match.end() + 30]))


def _is_named_afterwards(match: Match) -> bool:
    return read_name(match["name"]).kind >= Kind.TOKEN and looks_chosen(value_of(match))


SHAPES = (Shape(_STEMS, _NAMED, _is_secret), Shape("value", _VALUE_FIRST, _is_named_afterwards))
