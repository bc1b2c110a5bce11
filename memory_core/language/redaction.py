"""Takes secrets out of text before it is written anywhere.

Every pattern is anchored and bounded, so the time taken grows with the length of the text and no faster.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import regex as re

from memory_core.language.text import storable

MARK = "[REDACTED]"
LONG_TEXT = 50_000
SHORT_VALUE = 40
LABEL_LENGTH = 80  # of a field's name, whose end is read again with each value in its list


@dataclass(frozen=True)
class Secret:
    """One shape of secret. The pattern's last matched group, or else all of it, is what gets replaced."""

    pattern: re.Pattern[str]
    confirm: Callable[[re.Match[str]], bool] = lambda _: True

    def remove_from(self, text: str) -> str:
        kept: list[str] = []
        kept_to = position = 0
        # A long search lets go of the GIL, or every other request would wait for it.
        while match := self.pattern.search(text, position, concurrent=len(text) - position > LONG_TEXT):
            start, stop = match.span(match.lastindex or 0)
            position = match.end()
            if self.confirm(match):
                kept += (text[kept_to:start], MARK)
                kept_to = stop
            elif match.start() < start > stop - SHORT_VALUE:
                position = start  # what is no secret may be the label of one, as in "API key token: ..."
        return "".join([*kept, text[kept_to:]])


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
_COMMAND_PASSWORD = r"(?:--pass(?:word)?\ |\bcurl\b[^\n]{0,200}?\ (?:-u|--user)\ [\"']?[^\s:]{1,60}:)([^\s\"']{3,200})"

_PASSWORD_LABEL = r"""pass(?:word|wd|phrase|code|wort)|pwd|pw|(?<=_)pass|pin(?:\ (?:code|number))?|cv[vc]
    |kennwort|wachtwoord|mot\ de\ passe|contraseña|senha|пароль|密码|密碼|パスワード|비밀번호"""
_KEY_LABEL = r"""(?:api|access|account|secret|private|client|auth|signing|encryption|licen[cs]e|master)[ _-]?key
    |(?<=_)key|secret|token|credentials?"""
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


def _looks_generated(value: str) -> bool:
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
        return len(value) >= 6 and (value.isdigit() or _looks_generated(value))
    is_quoted = match.end() > match.end(match.lastindex or 0)
    if is_quoted or _looks_generated(value) or (value.isdigit() and len(value) >= 4):
        return True
    # A plain word is a password when it is said to be one, and a verb in "a password to protect the file".
    before = match.string[max(0, match.start() - 40) : match.start()]
    link = match.string[match.end("label") : match.start(match.lastindex or 0)]
    if link.split()[-1:] == ["to"] and not re.search(r"\b(?:chang|set|reset|updat)", before + link, re.IGNORECASE):
        return False
    return len(value) >= 3 and value.lower().rstrip("?!") not in _DESCRIPTIONS and not value.endswith("?")


def _is_key(match: re.Match[str]) -> bool:
    value = _value(match)
    if _REFERENCE.match(value) or " " in value or len(value) < (16 if match["bare"] else 8):
        return False
    return _looks_generated(value) or (value.isalnum() and len(value) >= 20)


def _is_card(match: re.Match[str]) -> bool:
    digits = [int(character) for character in match[0] if character.isdigit()]
    checksum = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return checksum % 10 == 0


_CARD = r"""(?<![\w.-])(?=[2-6])
    (?: \d{14,19} | \d{4}[ .-]\d{6}[ .-]\d{4,5} | \d{4}(?:[ .\u00a0-]\d{4}){3} | 4\d{12} )(?!\w|-\d)"""


def _labelled(label: str) -> re.Pattern[str]:
    starts_a_word = r"(?:(?<![a-z])|(?-i:(?=[A-Z][a-z])))"  # also within camelCase
    return re.compile(rf"{starts_a_word}(?P<label>{label}){_LINK}{_VALUE}", re.VERBOSE | re.IGNORECASE)


SECRETS = (
    Secret(re.compile(_PRIVATE_KEY, re.VERBOSE)),
    Secret(re.compile(_VENDOR_TOKEN, re.VERBOSE | re.ASCII)),
    Secret(re.compile(_WEBHOOK)),
    Secret(re.compile(_URL_PASSWORD)),
    Secret(re.compile(_URL_SIGNATURE, re.IGNORECASE)),
    Secret(re.compile(_AUTHORIZATION, re.VERBOSE | re.IGNORECASE), lambda match: _looks_generated(match[1])),
    Secret(re.compile(_COMMAND_PASSWORD, re.VERBOSE), lambda match: not _REFERENCE.match(match[1])),
    Secret(re.compile(_PHRASE, re.VERBOSE | re.IGNORECASE), lambda match: match[1].split()[0] not in _DESCRIPTIONS),
    Secret(_labelled(_PASSWORD_LABEL), _is_password),
    Secret(_labelled(_KEY_LABEL), _is_key),
    Secret(re.compile(_CARD, re.VERBOSE | re.ASCII), _is_card),
)


# Every secret above has one of these in it or beside it, and most messages have none.
_MAY_HOLD_ONE = re.compile(
    r"[\w.:-]{14}|[/=]|\d{4}|[^\x00-\x7f]|-----|bearer|authoriz|curl|pass|phrase|pw|pin|cv|woord|wort|senha|key|secret"
    r"|token|credential",
    re.IGNORECASE,
)


def redact(text: str) -> str:
    """The text as it may be stored: verbatim but for its secrets."""
    text = storable(text)
    for secret in SECRETS if _MAY_HOLD_ONE.search(text) else ():
        text = secret.remove_from(text)
    return text


def redact_values(value: Any, label: str = "") -> Any:
    """Redacts a JSON value. A field's name is its label, so `{"password": "x"}` loses its x."""
    if isinstance(value, Mapping):
        inherited = label if _is_labelled_secret(label, "x1" * 8) else ""  # as in {"password": {"old": "x"}}
        return {redact(name): redact_values(item, inherited or name[-LABEL_LENGTH:]) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_values(item, label) for item in value]
    if not isinstance(value, str | int) or isinstance(value, bool):
        return value
    if _is_labelled_secret(label, value):
        return MARK
    return redact(value) if isinstance(value, str) else value


def _is_labelled_secret(label: str, value: str | int) -> bool:
    return bool(label) and redact(f'{label}="{value}"').endswith(f'="{MARK}"')
