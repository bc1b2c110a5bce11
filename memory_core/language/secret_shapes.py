"""What secrets look like.

Every pattern is anchored and bounded, so the time taken grows with the length of the text and no faster.
"""

from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase, digits

import regex as re

from memory_core.language.terms import STOP_WORDS


@dataclass(frozen=True)
class Shape:
    """The pattern's last matched group, or else all of it, is the secret."""

    pattern: re.Pattern[str]
    confirm: Callable[[re.Match[str]], bool] = lambda _: True


_PRIVATE_KEY = r"""-----BEGIN[ A-Z0-9]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
    (?: (?:[^-]|-(?!----))*+ -----END[ A-Z0-9]{0,40}-----
      | (?:\s|\\n)*+ (?:[A-Za-z0-9+/=]{16,}+ (?:\s|\\n)*+)*+ )"""  # the second form was pasted without its end

_VENDOR_TOKEN = r"""(?<![A-Za-z0-9_-])(?:
      (?:sk|xai|pplx|nvapi|tvly|csk)-(?=[\w-]{0,200}[A-Z\d])[\w-]{20,}  # OpenAI, Anthropic and other model providers
    | (?:gsk|hf|r8|npm|whsec|shpat|shpss|sbp|lin_api|ntn|dop_v1|dckr_pat|pcsk|lsv2_pt)_(?=\w{0,60}[A-Z\d])[\w-]{20,}
    | [sr]k_(?:live|test)_\w{10,}                                      # Stripe
    | gh[pousr]_\w{20,} | github_pat_\w{20,} | gl(?:pat|rt|dt)-[\w-]{16,}
    | (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}                              # AWS
    | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | GOCSPX-[\w-]{20,}           # Google
    | xox[a-z]-[\w-]{10,} | xapp-[\w-]{10,}                            # Slack
    | SG\.[\w-]{16,}+\.[\w-]{16,} | pypi-AgE[\w-]{20,} | hvs\.[\w-]{20,} | dapi[a-f0-9]{32} | SK[a-f0-9]{32}
    | ATATT[\w=-]{20,} | AGE-SECRET-KEY-1[A-Z0-9]{20,}
    | \d{8,10}:AA[\w-]{30,}                                            # Telegram
    | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*                                # JSON web tokens
)"""

_WEBHOOK = r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})"
_URL_PASSWORD = r"://[^\s:/@]{0,100}+:([^\s/]{1,200})@"
_URL_SIGNATURE = r"[?&](?:sig|signature|x-amz-signature|key)=([\w%+/=-]{16,})"
_AUTHORIZATION = r"\b(?:bearer|authorization[\"']?:\s{0,3}[\"']?(?:basic|token))\s{1,3}([\w.~+/=-]{12,})"
_OPTIONS = r"(?:\ (?:--?[\w-]{1,40}(?:[\ =][^\s-]\S{0,100})?|[\w-]{1,60}\.\S{1,100})){0,8}?"
_COMMAND_PASSWORD = rf"""(?: --pass(?:word)?\ | \bcurl\b[^\n]{{0,200}}?\ (?:-u|--user)\ ["']?[^\s:]{{1,60}}:
    | \b(?:mysql|mariadb)[\w-]{{0,10}}{_OPTIONS}\ -p["']?(?!\d+:\d)
    | \b(?:sshpass|(?:docker|podman|az)\ login|mongosh|mongodump){_OPTIONS}\ -p\ ["']?
    | \bredis-cli{_OPTIONS}\ -a\ ["']? )([^\s"']{{3,200}})"""
_NAMED_AFTERWARDS = r"""(?<![^\s"'`“])([^\s"'`“”]{6,200}+)["'`”]?
    \ (?:is|was|as)\ (?:my|our|the|a)\ (?:\w{1,20}\ ){0,2}pass(?:word|code|phrase)\b
    (?=[ ]?(?:[^\w\s]|$)|\ (?:for|on|at|to|and|but|so|now|everywhere|btw)\b|\n)"""
_LOGIN_PAIR = r"""\b(?:log-?\ ?ins?|creds|credentials|user(?:name)?)\b[^\n]{0,60}?
    (?:[\w.@+-]\ ?/\ |\w@[\w.-]{3,60}[:/]|\bpass:?\ )([^\s/]{5,200}[^\s/.,;)"'])(?![\w/])"""
_SOCIAL_SECURITY = r"\b(?:ssn|social\ security(?:\ (?:number|no\.?))?)(?:\ is)?[:\#\s]{1,4}(\d{3}[ -]?\d\d[ -]?\d{4})\b"
_BACKUP_CODES = r"""\b(?:backup|recovery)\ codes?(?:\ (?:is|are)\b:?|:)\s{0,4}
    ((?:(?=[\w-]{0,20}\d)[\w-]{8,24}(?:(?:,?\ and\ |[,\s]{1,3})(?=[\w-]{0,20}\d))?){1,16}(?<=\w))"""

_PASSWORD_LABEL = r"""pass(?:word|wd|phrase|code|wort)|pwd|pw|(?<=_)pass|pin(?:\ (?:code|number))?|cv[vc]
    |kennwort|wachtwoord|mot\ de\ passe|contraseña|senha|пароль|密码|密碼|パスワード|비밀번호"""
_KEY_LABEL = r"""(?:api|access|account|secret|private|client|auth|signing|encryption|licen[cs]e|master)[ _-]?key
    |(?<=_)(?<!(?:primary|foreign|sort|cache|partition|lookup|group|row|dict|public)_)key|secret|token|credentials?"""
# What may stand between a label and its value: "for the office wifi is now", "was changed to", ": ", "=".
_LINK = r"""["'`*]{0,2}
    (?:[ \t]{0,8}(?P<sign>=>|:=|[:=：])
      | (?:\ (?:for|to|of|on|at|in|from)(?:\ [\w@.'’-]{1,40}){1,6}?)?
        (?:(?:\ (?:is|was|to|ist|lautet|est|es|é|will\ be|has\ been)|['’]s)(?![\w'’])
           (?:\ (?:now|still|just|actually|currently|(?:re)?set\ to|changed\ to))?:? | [:：] | \ [-–—](?=\ ))
      | [是为は는]
      | (?P<bare>\ ))
    (?:\*\*)?\s{0,8}"""
_VALUE = r"""(?:"([^"\n]{1,200})" | '([^'\n]{1,200})' | `([^`\n]{1,200})` | “([^”\n]{1,200})”
    | ([^\s，。]{0,2000}[^\s，。.,;)"']))"""
_PHRASE = (
    r"""\b(?:pass\ ?phrase|(?:seed|recovery|mnemonic)\ phrase)(?:\ is:?|:)\ ((?:[a-z]{2,12}\ ){3,23}[a-z]{2,12})"""
)
_SEVERAL_WORDS = r"\bpassword(?:\ is:?|:)\ ((?:[a-z]{2,12}\ ){2,7}[a-z]{2,12})(?=[.,;\n]|\ (?:and|but|btw)\b|$)"
_ASKS_FOR_ONE = re.compile(
    r"\b(?:what(?:'s|’s| is)?|which|enter|send|tell me|give me|provide|share|type|paste|confirm)\b[^.?!\n]{0,40}"
    r"\b(?:(?:pass(?:word|code|phrase)|api key|access token)\b(?! (?:manager|hash|polic|length|field))"
    r"|(?-i:PIN)\b|your pin\b)",
    re.IGNORECASE,
)
ANSWER = Shape(
    re.compile(r"^\s{0,8}(?:(?:sure|ok|okay|it['’]?s|it is),? ){0,2}(\S{3,200}[^\s.,])\.?\s{0,8}$", re.IGNORECASE),
    lambda match: match[1].isdigit() or looks_generated(match[1]),
)

# Words that follow "my password is" without being it.
_DESCRIPTIONS = frozenset(
    """a about against all almost already also always an any anything as at bad be being blank both broken by case
    change changed complex compromised correct different easy empty encrypted enough expired expiring for forgotten from
    getting going gone good hard hashed here hidden important in incorrect insecure invalid it its just kept known
    leaked like locked long longer lost missing more my needed never new no none not now null of ok okay old on one only
    optional or our out pretty private quite really rejected required reset right safe same saved secure sent set short
    shown simple so something somewhere still stolen stored str string strong that the their there this to too true
    false under unique unknown used valid very visible weak what when where which with working written wrong
    your""".split()  # noqa: SIM905
)
_REFERENCE = re.compile(r"\[REDACTED|\$\{|\$[A-Z_]+$|<[\w -]+>$|\{\{|os\.environ|process\.env|[a-z_.]+[(\[]|\*+$")


def _value(match: re.Match[str]) -> str:
    return match[match.lastindex or 0]


def looks_generated(value: str) -> bool:
    """Letters mixed with digits or symbols, or a long run of mixed case, as no word is."""
    has_letters = any(character.isalpha() for character in value)
    mixed_case = len(value) >= 20 and not value[1:].islower() and not value.isupper()
    return has_letters and (mixed_case or bool(re.search(r"[\d!#$%&*+@^]", value.rstrip("!"))))


def _is_password(match: re.Match[str]) -> bool:
    value, label = _value(match), match["label"].lower()
    if _REFERENCE.match(value):
        return False
    if label.startswith(("pin", "cv")):
        return value.isdigit() and len(value) >= 3
    if match["bare"]:
        return len(value) >= 6 and (value.isdigit() or looks_generated(value))
    is_quoted = match.end() > match.end(match.lastindex or 0)
    if is_quoted or looks_generated(value) or (value.isdigit() and len(value) >= 4):
        return True
    # A plain word is a password when it is said to be one, and a verb in "a password to protect the file".
    before = match.string[max(0, match.start() - 40) : match.start()]
    link = match.string[match.end("label") : match.start(match.lastindex or 0)]
    if link.split()[-1:] == ["to"] and not re.search(r"\b(?:chang|set|reset|updat)", before + link, re.IGNORECASE):
        return False
    if not match["sign"] and value.lower().endswith(("ed", "ly")) and len(value) > 5:
        return False  # "is outdated", "is usually"
    return len(value) >= 3 and value.lower().rstrip("?!") not in _DESCRIPTIONS and not value.endswith("?")


def _is_passphrase(match: re.Match[str]) -> bool:
    """Words picked at random, as against a remark such as "stored using bcrypt" or "way too short"."""
    said = match[1].lower().split()
    is_remark = said[0].endswith(("ed", "ing", "ly")) or not STOP_WORDS.isdisjoint(said)
    return not is_remark and _DESCRIPTIONS.isdisjoint(said[1:]) and (said[0] not in _DESCRIPTIONS or len(said) > 3)


def _is_chosen(match: re.Match[str]) -> bool:
    """With so weak a label, it must be unlike a name in code too."""
    value = match[1]
    has_symbol = bool(re.search(r"[!#$%&*+^]", value.rstrip("!")))
    return (
        looks_generated(value)
        and not _REFERENCE.match(value)
        and (has_symbol or not (value.islower() or value.isupper()))
    )


def _is_key(match: re.Match[str]) -> bool:
    value = _value(match)
    if _REFERENCE.match(value) or " " in value or len(value) < (16 if match["bare"] else 8):
        return False
    return looks_generated(value) or (value.isalnum() and len(value) >= 20)


def _is_card(match: re.Match[str]) -> bool:
    digits = [int(character) for character in match[0] if character.isdigit()]
    checksum = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return checksum % 10 == 0


_CARD = r"""(?<![\w.-])(?=[2-6])
    (?: \d{14,19} | \d{4}[ .-]\d{6}[ .-]\d{4,5} | \d{4}(?:[ .\u00a0-]\d{4}){3} | 4\d{12} )(?!\w|-\d)"""


def _labelled(label: str) -> re.Pattern[str]:
    starts_a_word = r"(?:(?<![a-z])|(?-i:(?=[A-Z][a-z]|PASSW)))"  # also within camelCase, and in PGPASSWORD
    return re.compile(rf"{starts_a_word}(?P<label>{label}){_LINK}{_VALUE}", re.VERBOSE | re.IGNORECASE)


SHAPES = (
    Shape(re.compile(_PRIVATE_KEY, re.VERBOSE)),
    Shape(re.compile(_VENDOR_TOKEN, re.VERBOSE | re.ASCII)),
    Shape(re.compile(_WEBHOOK)),
    Shape(re.compile(_URL_PASSWORD)),
    Shape(re.compile(_URL_SIGNATURE, re.IGNORECASE)),
    Shape(re.compile(_AUTHORIZATION, re.VERBOSE | re.IGNORECASE), lambda match: looks_generated(match[1])),
    Shape(re.compile(_COMMAND_PASSWORD, re.VERBOSE), lambda match: not _REFERENCE.match(match[1])),
    Shape(re.compile(_PHRASE, re.VERBOSE | re.IGNORECASE), lambda match: match[1].split()[0] not in _DESCRIPTIONS),
    Shape(re.compile(_SEVERAL_WORDS, re.VERBOSE | re.IGNORECASE), _is_passphrase),
    Shape(_labelled(_PASSWORD_LABEL), _is_password),
    Shape(re.compile(_NAMED_AFTERWARDS, re.VERBOSE | re.IGNORECASE), _is_chosen),
    Shape(re.compile(_LOGIN_PAIR, re.VERBOSE | re.IGNORECASE), _is_chosen),
    Shape(re.compile(_SOCIAL_SECURITY, re.VERBOSE | re.IGNORECASE)),
    Shape(re.compile(_BACKUP_CODES, re.VERBOSE | re.IGNORECASE)),
    Shape(_labelled(_KEY_LABEL), _is_key),
    Shape(re.compile(_CARD, re.VERBOSE | re.ASCII), _is_card),
)


# Every shape above has one of these in it or beside it, and most messages have none.
_CUES = """/ = ----- bearer authoriz curl pass phrase pw pin cv woord wort senha key secret token cred mysql maria mongo
    redis login code""".split()  # noqa: SIM905
_AS_WORD = str.maketrans(dict.fromkeys(f"{ascii_lowercase}{digits}_.:-", "w"))
_AS_DIGIT = str.maketrans(dict.fromkeys(digits, "0"))


def may_hold_one(text: str) -> bool:
    """A cue, 14 characters without a break, or four digits. Every message meets this, and a pattern is slower."""
    if not text.isascii():
        return True
    text = text.lower()
    return (
        any(map(text.__contains__, _CUES))
        or "w" * 14 in text.translate(_AS_WORD)
        or "0000" in text.translate(_AS_DIGIT)
    )


def asks_for_one(message: str) -> bool:
    """Then a lone value in the next message is a secret, of the shape `ANSWER`."""
    return bool(_ASKS_FOR_ONE.search(message[-300:]))
