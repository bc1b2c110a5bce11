"""Numbers that open an account or identify a person. Those of bookings, orders and parcels are wanted later."""

import regex as re

from memory_core.language.secrets import DIGITS, MANY_DIGITS, Match, Shape, around, before, value_of

_CARD = r"""(?a)(?<![\w.-])(?=[2-6])
    (?: \d{14,19} | \d{4}[ .-]\d{6}[ .-]\d{4,5} | \d{4}(?:[ .\u00a0-]\d{4}){3} | 4\d{12} )(?!\w|-\d)"""
_SOCIAL_SECURITY = r"(?a)(?<![\w.#/-])(?!000|666|9)\d{3}-\d\d-\d{4}(?![\w-])"
_PASSPORT_STRIP = r"\b[A-Z\d<]{9}\d[A-Z<]{3}\d{7}[MFX<]\d{7}[A-Z\d<]{15}\d"
_COUNTRIES_BY_LENGTH = {
    15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK", 21: "CH HR LI LV",
    22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL", 24: "AD CZ ES MD PK RO SA SE SK TN VG",
    25: "LY PT ST", 26: "IS TR", 27: "BI DJ FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
    29: "BR EG PS QA UA", 30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
}  # fmt: skip
_IBAN = r"(?ai)\b(?=[a-z]{{2}}\d\d)(?:{})\b".format(
    "|".join(
        rf"(?:{countries.replace(' ', '|')})(?:[\ \u00a0-]?[a-z\d]){{{length - 2}}}"
        for length, countries in _COUNTRIES_BY_LENGTH.items()
    )
)

# From a label to its number: ` number is `, `_no": "`, ` (UK): `.
_LINK = r"""(?:[\ _-]?(?:card|number|num|nummer|no\b\.?|nr\b\.?|id|code|\#)){0,2}(?![^\W\d_])(?:\ \([^()\n]{1,20}\))?
    (?:\ (?:for|of|on|from|in)(?:\ [^\W\d]{1,20}){1,3}?)?
    (?:\ (?:is|was|are|ist|lautet|est|es|é|reads|says|shows)\b(?:\ now)?|['’]s)?(?:\W{0,6}?|\\?"\ value=")"""
_STARTS_A_WORD = r"(?:(?<![^\W_])|(?-i:(?<=[a-z])(?=[A-Z])))"
_STARTS_A_NUMBER = r"(?-i:\d|[A-Z]{1,7}[\ -]?\d|(?<![a-z])[a-z]{1,7}+\d)"
_DOCUMENT = r"""passport|reisepass|passeport|pasaporte|paspoort|personalausweis|ausweis
    | driv(?:er['’]?s?|ing)[\ _-]?licen[cs]e|licen[cs]e(?=[\ _]?(?:n[ou]|\#))|führerschein
    | (?:national|citizen|resident|state|government|personal|voter|tax|taxpayer|emirates)
        [\ _-]?id(?:entity|entification)?
    | (?:id|identity)[\ _-]?card|(?<=my\ )id(?=\ n[ou])|residence\ permit|green\ card|visa(?=\ n[ou])
    | social[\ _-]?(?:security|insurance)|national[\ _-]?insurance
    | (?:ni|tax|tax\ file|nhs|health\ (?:card|insurance))(?=[\ _]?n[ou])
    | tax(?:payer)?\ reference|steuer-?(?:id|nummer|identifikationsnummer)
    | sécurité\ sociale|codice\ fiscale|personnummer
    | medicare|medicaid|aadhaa?r|pesel|iban|sort[\ _-]?code|routing|kontonummer|(?:bank|checking|savings)[\ _-]?account
    | ssn|nino|itin|bsn|dni|cpf|curp|nric|(?-i:SIN|TIN|EIN|UTR|TFN|PAN|NIE|NIF|PPS|PPSN|DL)
    | (?P<account>account|acct|a/c)"""
_DOCUMENT_NUMBER = r"""(?<![^\W_])((?-i:[A-Z]{1,3}\ )?(?=[a-z-]{0,7}\d)[a-z\d]{1,34}+
    (?:[./-][a-z\d]{1,12}+
      |\ (?-i:[A-Z]{0,3}\d[A-Z\d]{0,11}+|[A-Z]{4}(?=\ \d)|[A-HJ-Z](?![\ ][a-z]{2}|['’]))(?![^\W_])){0,8})"""
_DATE_OR_SUM = re.compile(
    r"\d{1,4}([./-])(?:\d\d?|[A-Za-z]{3})\1\d{1,4}(?<!^\d\d-\d\d-\d\d)|(?:19|20)\d\d\W(?:19|20)?\d\d|\d+\.\d\d|\d{1,3}(?:\.\d{1,3}){3}"
)
_BANK = re.compile(r"(?i)bank|routing|sort.?code|\b(?:bsb|ifsc|swift|bic|wire|transfer|checking|savings|deposit)\b")
_REFERENCE = re.compile(
    r"(?i)\b(?:order|booking|reservation|tracking|parcel|invoice|ticket|serial|part|case|imei|ref(?:erence)?|id|sku)"
    r"(?:[ _]?(?:number|no|id|code|is))*\W{0,4}$"
)

_PIN = r"pin|puk|cv[vc]2?|security\ code"
_CODE = r"""(?<![\w-])((?-i: (?:[A-Z]-)?(?:\d{3,4}[\ -]\d{3,4}|\d{4,10}) | (?=[A-Z]{0,7}\d)[A-Z\d]{5,8} ))
    (?![\w-]|[.,]\d)"""
_ONE_TIME = r"""(?:2fa|mfa|two[\ -](?:factor|step)|one[\ -]?time|verification|verify
    |auth(?:entication|enticator)?|security|log[\ -]?in|sign[\ -]?in|sms|reset|activation|\w{1,5}[\ -]digit)
    [\ _-]?(?:app\ )?(?:code|pin|passcode|password|token)
    |t?otp|2fa|authenticator(?:\ app)?|(?-i:m?TAN)
    |bestätigungscode|code\ de\ vérification|código\ de\ verificación|验证码"""
_TOLD = r"(?:(?:\ [^\W\d]{1,20}){1,4}?\ (?:is|was)|[是为])?"
_CODE_FIRST = rf"(?i){_CODE}\ (?:is|as)\ (?:your|my|the)\ (?:\w{{1,20}}\ ){{0,3}}?(?:{_ONE_TIME})\b"
_PLAIN_CODE = rf"""(?i)(?<=(?:your|the|a|me|this|use|enter)\ (?:(?-i:[A-Z])\w{{1,20}}\ )?)
    code(?:\ [^\W\d]{{1,20}}){{0,5}}?\W{{1,3}}{_CODE}"""
_SENT_ONCE = re.compile(
    r"(?i)\b(?:text(?:ed)?|sms|expires? in|valid for|not share|n['’]t share|log ?in|sign ?in|verify)\b"
)
_BACKUP_CODES = r"""(?i)\b(?:backup|recovery)\ codes?(?:\ (?:is|are)\b:?|:)\s{0,4}(?:(?:[-*]|\d\.)\ )?
    ((?:(?=[\w-]{0,20}\d)(?:\d{4}\ \d{4}|[\w-]{8,24})
      (?:(?:,?\ and\ |[,\s]{1,3}(?:(?:[-*]|\d\d?\.)\ )?)(?=[\w-]{0,20}\d))?){1,16}(?<=\w))"""


def _labelled(label: str, number: str) -> str:
    """Numbers are rarer than words, so the pattern finds one first, and then looks back for its label."""
    return rf"(?i)(?={_STARTS_A_NUMBER})(?<={_STARTS_A_WORD}(?:{label}){_LINK}){number}"


def _is_card(match: Match) -> bool:
    digits = [int(character) for character in match[0] if character.isdigit()]
    checksum = sum(digits[-1::-2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return checksum % 10 == 0 and not _is_reference(match)


def _is_reference(match: Match) -> bool:
    return bool(_REFERENCE.search(before(match, 40)))


def _is_iban(match: Match) -> bool:
    code = "".join(filter(str.isalnum, match[0]))
    return int("".join(str(int(character, 36)) for character in code[4:] + code[:4])) % 97 == 1


def _is_document_number(match: Match) -> bool:
    value = value_of(match)
    if match["account"] and not _BANK.search(around(match, 80)):
        return False  # a customer's, or a cloud's
    is_sum = match.string[match.start(match.lastindex or 0) - 1] in "$€£"
    is_long = sum(map(str.isdigit, value)) >= 4 and sum(map(str.isalnum, value)) >= 6
    return is_long and not is_sum and not _DATE_OR_SUM.fullmatch(value)


def _is_no_year(match: Match) -> bool:
    return not re.fullmatch(r"20[0-4]\d", value_of(match))


SHAPES = (
    Shape(MANY_DIGITS, _IBAN, _is_iban),
    Shape(MANY_DIGITS, _CARD, _is_card),
    Shape(MANY_DIGITS, _SOCIAL_SECURITY, lambda match: not _is_reference(match)),
    Shape("<<", _PASSPORT_STRIP),
    Shape(DIGITS, _labelled(_DOCUMENT, _DOCUMENT_NUMBER), _is_document_number),
    Shape("pin puk cv security", _labelled(_PIN, r"(?<![\w-])(\d{3,8})(?![\w-]|[.,]\d)")),
    Shape(DIGITS, _labelled(f"(?:{_ONE_TIME}){_TOLD}", _CODE), _is_no_year),
    Shape("code otp passw", _CODE_FIRST, _is_no_year),
    Shape("code", _PLAIN_CODE, lambda match: _is_no_year(match) and _SENT_ONCE.search(around(match, 80) + match[0])),
    Shape("backup recovery", _BACKUP_CODES),
)
