"""Secrets that are known by their label: assigned in some syntax, told in a sentence, or under a table's heading."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import regex as re

from memory_core.language.secrets import (
    Match,
    Shape,
    after,
    before,
    looks_chosen,
    looks_generated,
    looks_random,
    stands_in,
    value_of,
)
from memory_core.language.segments import Span
from memory_core.language.words import STOP_WORDS, word_list

_FOREIGN = "kennwort wachtwoord contraseña senha hasło lösenord пароль 密码 密碼 パスワード 비밀번호"
STEMS = f"pass pw psk secret token key cred auth salt pepper sessid sessionid _pat bearer licen {_FOREIGN}"
_WORD = re.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+")

DESCRIPTIONS = word_list("password_descriptions")

_QUOTE = r"""(?:\\{0,3}["'`]|&quot;|%22)"""
_GAP = r"(?:\s|\\[nrt]){0,40}+"
_TYPE = r"(?:\ ?:\ ?[&'\w.\[\]<>|?\ ]{1,40}?|\[\d{0,4}\]|\ (?:As\ )?string)"
# A pair has the name as one field's value and the secret as the next one's.
_LINK = rf"""
    (?P<pair> {_QUOTE}?(?:</\w{{1,20}}>)?[,;\ {{]{{0,3}}{_GAP}
        (?:{_QUOTE}?(?:type|description|sensitive|sync){_QUOTE}?\ {{0,9}}[:=]
          (?:\ "[^"\n]{{1,200}}"|[^,\n]{{1,60}}+),?{_GAP}){{0,3}}
        (?: (?:--|{_QUOTE})?(?:parameter_?|string)?(?:value|default|body|secret-string){_QUOTE}?(?:\ {{0,9}}[:=]\ ?|\ )
          | <(?:value|string)> ))
  | (?P<sign> {_QUOTE}?[\])]?\*{{0,2}}(?:\ \([\w\ -]{{1,30}}\)|\ value)?
        (?: {_TYPE}?[\ \t]{{0,40}}(?:=>|:=|\?=|[!=]?==?|<-) | [\ \t]{{0,40}}(?::-?|%3[AD]|：|->|→|\|\||\?\?)
          | (?:\ [\w:-]{{1,30}}="[^"\n]{{0,60}}"){{0,3}}>(?:{_GAP}<value>)?(?:<!\[CDATA\[)? )
        \*{{0,2}}[\ \t]{{0,40}}+(?P<below>(?:[|>]-?)?\r?\n\s{{0,40}}+)? )
  | (?P<said> {_QUOTE}?\*{{0,2}}(?:\ (?:for|to|of|on|at|in|from)(?:\ [\w@.'’-]{{1,40}}){{1,6}}?)?
        (?: (?:\ (?:is|(?<=s\ )are|was|to|ist|lautet|est|es|é|will\ be|has\ been)|['’]s)(?![\w'’])
            (?:\ (?:now|still|just|actually|currently|(?:re)?set\ to|changed\ to))?:?
          | [:：] | \ [-–—](?=\ ) | [是为は는] )
        (?:\*\*)?\s{{0,8}} )
  | (?P<argument> {_QUOTE}(?:,\ ?|\)\.\w{{1,20}}\() | \( )(?=[a-z@]?{_QUOTE})
  | (?P<beside> [`*]{{0,2}}(?:\ {{0,40}}\|\ {{0,40}}|[\ \t]{{1,40}}(?:[0579]\ )?) )
  | (?P<under> \r?\n(?=\S{{16,500}}+\r?(?:\n|\Z)) )"""
_VALUE = r"""(?:(?:new\ |\[\])?[\w.:]{0,30}(?:Str|String|from|byte|Secret)\)?\((?=["'])|\*\*)?(?:
      [bru@]?(?: "((?:\\"(?=\w)|[^"\n]){1,500})" | '([^'\n]{1,500})' )
    | `([^`\n]{1,500})` | “([^”\n]{1,500})”
    | \\{1,3}"([^"\\\n]{1,500})\\ | &quot;([^&\n]{1,500})&quot; | %22(\S{1,500}?)%22
    | ((?:(?!</|\]\]>|\\[n"]|[&;,][\w\ ]{1,30}=|\*\*(?![^\s:.,]))[^\s，。"`]){1,500}(?<![.,;)'}\]])) )"""
_NAMED = rf"(?i)(?P<name>(?:{'|'.join(STEMS.split())})(?:[A-Za-z\d_]|[.-](?=\w)){{0,60}}+)(?:{_LINK}){_VALUE}"

_VALUE_FIRST = r"""value["']?[:=]\ ?(?=["'][^"'\n]{8,500}["'],?\s{1,40}
    ["']?(?:key|name)["']?[:=]\ ?["'](?P<name>[\w.-]{1,60}))["']([^"'\n]++)"""

_NAME_BEGINS = re.compile(r"(?r)(?:(\w+) )?([\w.-]*)\Z")
_ID = re.compile(r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16}|[\da-f]{40}")  # a UUID, key id or commit
_DIRECTIVE = re.compile(r"(?i)requirepass|masterauth|\w+pw|-\w*pass")
_CALL_OR_PATH = re.compile(r"[&*!]?[A-Za-z_][\w.:>?-]{2,}[(\[<] | [{/~] | \.+/ | \W+$ | \w+://", re.VERBOSE)
_CODE = re.compile(
    r"""[(\[<>=] | \w[(\[] | [A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+!?$
    | (?:[a-z]+_)+[a-z]+\d{0,2}$ | [A-Z]+(?:_[A-Z]+)+$ | [A-Z]\w*[a-z](?:Key|Token|Credentials?)$""",
    re.VERBOSE,
)
_KEY = re.compile(r"(?!.*[a-z]{3}\.[a-z]{3})[\w+/=.-]+")
_SELF_NAMING = re.compile(r"(?i)1?[a-z_ -]*(?:pass(?:word|wd)?|pwd?|secret|token|key|hash)[a-z_ .:!?-]*")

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

ANSWER = Shape(
    "",
    r"(?i)^\s{0,8}(?:(?:sure|ok|okay|it['’]?s|it\ is),?\ ){0,2}(\d[\d\ -]{1,20}\d|\S{3,200}[^\s.,])\.?\s{0,8}$",
    lambda match: match[1][0].isdigit() or looks_generated(match[1]),
)

_TABLE = r"""(?m)^(?P<head>[\w\ "']{0,40}+(?P<bar>[,;|\t])[\w\ "',;|\t-]{1,300}+)\r?
    (?:\n(?P<row>(?=[^\n]{0,200}?(?P=bar))[^\n]{1,2000}+))++"""
_INSERT = r"""\((?P<head>[\w\s"`]{1,60}+(?P<bar>,)[\w\s"`,]{1,1000}+)\)\s{0,40}(?i:values)
    (?:[\s,]{0,40}\((?P<row>(?:'[^'\n]{0,500}'|\(\)|[^'()]){1,2000}+)\))++"""
_CELL_BY_BAR = {
    bar: re.compile(rf"""(?:\A|[{bar}])[ \n]*+(?|"([^"]*)"|'([^']*)'|`([^`]*)`|([^{bar}]*?))[ \r\n]*+(?=[{bar}]|\Z)""")
    for bar in ",;|\t"
}


class Kind(IntEnum):
    """What a name says of its value. The more it says, the less the value's own look must."""

    HARMLESS = 0
    MAYBE = 1  # "key", "salt": only what a machine has drawn
    TOKEN = 2  # anything but words
    PASSWORD = 3  # even a plain word


class SecretName(NamedTuple):
    kind: Kind
    is_qualified: bool = False  # by a word that we do not know, so `password_mode` may hold no password


_KINDS = {
    Kind.PASSWORD: rf"""\w*pass(?:word|wd|phrase|code|wort)|(?:db|require|store|key|ssh|root|admin|user|smtp|bind|my)?
        (?:pass|pwd?)|passe|psk|masterauth|\w*secret|\w*(?:{"|".join(_FOREIGN.split())})""",
    Kind.TOKEN: r"""\w*token|(?:api|access|secret|private|app|auth|master)key|credentials?|creds|bearer
        |passwords|secrets""",
    Kind.MAYBE: r"keys?|auth|authorization|salt|pepper|(?:j|php)?sess(?:ion)?id|pat|licen[cs]e",
}
_KIND_OF_WORD = [(kind, re.compile(words, re.VERBOSE)) for kind, words in _KINDS.items()]


def read_name(name: str, word_before: str = "") -> SecretName:
    """The last word that speaks of a secret decides, with those on either side of it."""
    words = [word.lower() for word in (word_before, *_WORD.findall(name))]
    for at in range(len(words) - 1, 0, -1):
        if kind := next((kind for kind, pattern in _KIND_OF_WORD if pattern.fullmatch(words[at])), None):
            word, earlier, later = words[at], words[at - 1], set(words[at + 1 :])
            if later & word_list("about_a_secret") or (
                earlier in word_list("plain_keys") and word in ("key", "token", "pass", "secret")
            ):
                break
            if word == "key" and earlier in word_list("secret_keys"):
                kind = Kind.PASSWORD if earlier == "secret" else Kind.TOKEN
            return SecretName(kind, is_qualified=not later <= word_list("same_secret"))
    return SecretName(Kind.HARMLESS)


def _is_secret(match: Match) -> bool:
    earlier, start = _NAME_BEGINS.findall(before(match, 60))[0]
    name, value = start + match["name"], value_of(match)
    kind, is_qualified = read_name(name, earlier)
    is_quoted = match.end() > match.end(match.lastindex or 0)
    if not kind or stands_in(value) or _is_purpose(match) or _names_itself(value, name, is_quoted, match):
        return False
    if not is_quoted and _is_code(value, name, match):
        return False
    is_assigned = bool(match["sign"] or match["pair"])
    is_variable = is_assigned and name.isupper() and "_" in name  # of the environment, where many secrets are kept
    if (kind is Kind.MAYBE and not is_variable) or match["under"] or _is_verdict(name, match):
        return len(value) >= 16 and looks_chosen(value) and looks_random(value) and not _ID.fullmatch(value)
    # "The secret is patience" and "first pass: 1200" are prose; `secret="patience"` is not.
    is_prose = name.lower() in word_list("everyday_labels") and not (
        match["sign"] and (is_quoted or match["sign"] == "=")
    )
    if kind is Kind.PASSWORD and not is_qualified and not is_prose:
        return _is_password(value, name, is_quoted, match)
    if kind >= Kind.TOKEN and is_assigned and not is_prose and (is_variable or not is_qualified):
        return _is_token(value)
    if is_prose and match["beside"] and not is_quoted:
        is_typed = match["beside"].strip().isdigit()  # as a router's configuration has it
        return looks_chosen(value) and (is_typed or looks_random(value))
    return looks_chosen(value)


def _is_verdict(name: str, match: Match) -> bool:
    """As a test runner gives it."""
    return name == "PASS" and match["sign"] != "="


def _names_itself(value: str, name: str, is_quoted: bool, match: Match) -> bool:
    """`new_password` is a variable and `"Your password"` a caption, but `"mysecretkey"` is a password."""
    is_listed = after(match, 1) in (",", ")", "]") and (match["argument"] or not is_quoted)
    if not _SELF_NAMING.fullmatch(value.rstrip("12") if is_listed else value):
        return False
    is_run_together = len(value) > 10 and value.islower() and " " not in value
    return not (is_run_together and (name.isupper() or (is_quoted and value.isalpha())))


def _is_token(value: str) -> bool:
    """A short plain word, or several, is the name of something."""
    if len(value) < 8 or " " in value or (_CALL_OR_PATH.match(value) and not looks_chosen(value)):
        return False
    return looks_generated(value) or (value.isalnum() and len(value) >= 16 and value in (value.lower(), value.upper()))


def _is_purpose(match: Match) -> bool:
    """As in "a password to protect it" or "send the token to them", but not "I changed my password to"."""
    said = match["said"] or ""
    return said.split()[-1:] == ["to"] and not re.search(r"(?i)\b(?:chang|set|reset|updat)", before(match, 40) + said)


def _is_code(value: str, name: str, match: Match) -> bool:
    """Whether a value without quotes is an expression or a path. In a sentence or a file of settings, few are."""
    is_setting = name.isupper() and match["sign"] == "="
    is_yaml = match["sign"] == ": " and after(match, 1) in ("", "\n") and value.islower() and "." not in value
    if looks_random(value) and _KEY.fullmatch(value):
        return False
    is_text = is_setting or is_yaml or match["said"]
    return bool(_CALL_OR_PATH.match(value) or (not is_text and _CODE.match(value)))


def _is_password(value: str, name: str, is_quoted: bool, match: Match) -> bool:
    if len(value) < 3 or (value.endswith(":") and not is_quoted):
        return False
    if match["below"] and not match["sign"].startswith(">"):
        return looks_chosen(value) and not _goes_on(match)
    is_made_up = looks_generated(value) or (value.isdigit() and len(value) >= 4)
    if match["argument"]:
        is_setter = name.rpartition(".")[2].lower().startswith(("set", "with"))
        is_default = (name.isupper() or "." in name[1:]) and after(match, 1) == ")" and not value.isupper()
        return looks_chosen(value) or is_setter or is_default
    if match["beside"]:
        is_directive = bool(_DIRECTIVE.fullmatch(name)) or (is_quoted and not name.islower() and not name.istitle())
        return is_directive or (is_made_up and len(value) >= 6)
    if is_quoted:
        words, is_caption = value.lower().split(), value.istitle() and not is_made_up and "=" not in match[0]
        return len(words) == 1 or bool(match["said"]) or (STOP_WORDS.isdisjoint(words) and not is_caption)
    return is_made_up or _is_plain_password(value, name, match)


def _is_plain_password(word: str, name: str, match: Match) -> bool:
    if word.lower().rstrip("?!") in DESCRIPTIONS or word.endswith("?") or word.isdigit():
        return False
    if match["said"]:
        is_remark = "\n" in match["said"] or (word.lower().endswith(("ed", "ly")) and len(word) > 5)
        return not is_remark  # "is outdated", "is usually"
    is_variable = after(match, 2).startswith((",", ")", " }", " =")) or (" " in match[0] and after(match, 1) == ";")
    return not is_variable and not name.startswith(("self.", "this.")) and not _goes_on(match)


def _goes_on(match: Match) -> bool:
    """Then the value is only the first word of a remark, as in "Password: use a long one"."""
    return bool(re.match(r" \p{L}+\b(?![=:])", after(match, 30)))


def _is_named_afterwards(match: Match) -> bool:
    return read_name(match["name"]).kind >= Kind.TOKEN and looks_chosen(value_of(match))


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


class Table(Shape):
    def find(self, text: str) -> Iterator[Span]:
        for table in self.matches(text):
            cell = _CELL_BY_BAR[table["bar"]]
            names = [read_name(head[1].strip()) for head in cell.finditer(table["head"])]
            secret = [at for at, name in enumerate(names) if name.kind >= Kind.TOKEN and not name.is_qualified]
            for start, stop in table.spans("row") if secret else ():
                cells = list(cell.finditer(text[start:stop]))
                for at in secret if len(cells) == len(names) else ():
                    if looks_chosen(cells[at][1]):
                        yield start + cells[at].start(1), start + cells[at].end(1)


SHAPES = (
    Shape("phrase seed recovery mnemonic", _PHRASE, lambda match: match[1].split()[0] not in DESCRIPTIONS),
    Shape("password", _SEVERAL_WORDS, _is_passphrase),
    Shape("passw passc passph", _NAMED_AFTERWARDS, _is_chosen),
    Shape("pass", _USER_AND_PASS, lambda match: looks_chosen(match[1])),
    Shape("/ @ pass", _LOGIN_PAIR, _is_chosen),
    Table("pass pwd secret token key", _TABLE),
    Table("insert", _INSERT),
    Shape(STEMS, _NAMED, _is_secret),
    Shape("value", _VALUE_FIRST, _is_named_afterwards),
)
