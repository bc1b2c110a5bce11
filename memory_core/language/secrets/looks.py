"""Secrets that are known by their own look, or by their place in a URL or a command."""

import regex as re

from memory_core.language.secrets import (
    LONG_WORD,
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

_PRIVATE_KEY = r"""-----BEGIN[ A-Z0-9]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
    (?: (?:[^-]|-(?!----))*+ -----END[ A-Z0-9]{0,40}-----
      | (?:\s|\\n)*+ (?:[A-Za-z0-9+/=]{16,}+ (?:\s|\\n)*+)*+ )"""  # the second form was pasted without its end

_VENDOR_TOKEN = r"""(?a)(?:(?<![A-Za-z0-9_-])|(?<=\\[nt]|/bot))(?:
      (?:sk|xai|pplx|nvapi|tvly|csk|xkeysib|PMAK|NRAK|sq0atp|sq0csp|tskey)-(?=[\w-]{0,200}[A-Z\d])[\w-]{20,}
    | (?: gsk|hf|r8|npm|whsec|shp(?:at|ss|ca|pa)|sbp|sb_secret|lin_api|ntn|do[opr]_v1|dckr_pat|pcsk|lsv2_(?:pt|sk)
        | glsa|glc|sntry[su]|figd|rubygems|pscale_(?:pw|tkn)|nfp|rpa|sk )_(?=\w{0,60}[A-Z\d])[\w-]{20,}
    | [sr]k_(?:live|test)_\w{10,}                                      # Stripe
    | gh[pousr]_\w{20,} | github_pat_\w{20,} | gl(?:pat|rt|dt|ptt|cbt)-[\w.-]{16,}(?<!\.)
    | (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}                              # AWS
    | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | GOCSPX-[\w-]{20,} | 1//0[\w-]{40,}  # Google
    | [\w~.]{3}\dQ~[\w~.-]{31,34}                                      # Microsoft Entra
    | xox[a-z]-[\w-]{10,} | xapp-[\w-]{10,}                            # Slack
    | SG\.[\w-]{16,}+\.[\w-]{16,} | pypi-AgE[\w-]{20,} | hv[sb]\.[\w-]{20,} | dp\.(?:pt|st)\.[\w.-]{30,}
    | (?:dapi|SK|key-)[a-f0-9]{32}\b | [a-f0-9]{32}-us\d{1,2}\b | pat[A-Za-z0-9]{14}\.[a-f0-9]{64}
    | ATATT[\w=-]{20,} | AKCp\w{60,} | AGE-SECRET-KEY-1[A-Z0-9]{20,} | pat-(?:na|eu)\d-[a-f\d-]{36}
    | \d{8,10}:AA[\w-]{30,}                                            # Telegram
    | [MNO][A-Za-z\d]{22,27}\.[\w-]{6}\.[\w-]{27,}                     # Discord
    | eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*                                # JSON web tokens
)"""
_PASSWORD_HASH = r"\$(?:2[aby]|[156y]|apr1|argon2(?:id?|d)|pbkdf2[\w-]{0,8})\$[\w./$=,+]{20,}"
_SECRET_PATH = r"""(?:hooks\.slack\.com/(?:services|triggers|workflows)|discord(?:app)?\.com/api/webhooks
    |webhook\.office\.com/webhookb2|hooks\.zapier\.com/hooks/catch|alchemy\.com/v2|infura\.io/v3)/([\w/@-]{12,})"""
# A password may itself hold "/" and "@". What begins like a port and a path is no password.
_URL_PASSWORD = r"""(?::|:\\)/\\?/[^\s:/"']{0,100}+:(?!\d{1,5}(?:[/?\#,;)]|\\/))
    (?| ([^\s"'<>`]{1,200}?)@(?=[\w-]+(?:\.[\w-]+)+(?:[/?\s"']|:\d|$)) | ([^\s"'<>`]{1,200})@(?=[\w\[$/{]) )"""
_DATABASE_LOGIN = r"""(?<=\w):([^\s"'`:]{1,200})@(?:tcp|unix)\(
    | (?:jdbc:oracle:\w{3,4}:|\bsqlplus\ )\w{1,60}/([^\s@]{3,100})@"""
_URL_TOKEN = r"://([\w-]{20,200}+)@ | [?&](?i:sig|signature|x-amz-signature|key|code|appid)=([\w%+/=.-]{16,})"
_AUTHORIZATION = r"(?i)\b(?:bearer|authorization\W{1,8}(?:basic|token|bot|ssws|api-?key|key))\s{1,3}([\w.~+/=:-]{8,})"

_OPTIONS = r"(?:\ (?:--?[\w-]{1,40}(?:[\ =][^\s-]\S{0,100})?|[\w-]{1,60}\.\S{1,100})){0,8}?"
_COMMAND_PASSWORD = rf"""(?: --pass(?:word)?\ (?!-)["']?
    | \b(?:curl\b[^\n]{{0,200}}?|\\\n\ {{0,8}})\ (?:-u\ ?|--user\ )["']?[^\s:]{{1,60}}:(?!\d+\s)
    | \b(?:mysql|mariadb)[\w-]{{0,10}}{_OPTIONS}\ -p["']?(?!\d+:\d)
    | \b(?:sshpass|(?:docker|podman|az|oc)\ login|mongo(?:sh|dump|restore)?){_OPTIONS}\ -p\ ?["']?
    | \b(?:sqlcmd|mosquitto_[ps]ub|ipmitool|zip|unzip){_OPTIONS}\ -P\ ["']?
    | \bldap(?:search|add|modify){_OPTIONS}\ -w\ ["']? | \bredis-cli{_OPTIONS}\ -a\ ["']?
    | \bsmbclient\b[^\n]{{0,200}}?\ -U\ ?["']?[^\s%]{{1,60}}%
    | \bhtpasswd\ -\w{{0,4}}b\w{{0,4}}\ \S{{1,100}}\ \S{{1,60}}\ ["']?
    | \bnet\ use\b[^\n]{{0,200}}?\ /u(?:ser)?:\S{{1,100}}\ (?![/*]) | \bsnmp-server\ community\ (?!public|private)
    | \bConvertTo-SecureString\ (?:-String\ )?["'] | (?i:\bidentified\ (?:with\ \w{{1,40}}\ )?by)\ ["']
    | \becho\ ["']?(?:\w{{1,60}}:)?(?=\S{{3,200}}\ ?\|\ ?(?:sudo\ -S|(?:sudo\ )?chpasswd|[^\n]{{0,99}}--password-stdin))
    | (?m:^)[\w.*-]{{1,100}}:(?:[56]43\d|\*):[\w*-]{{1,60}}:[\w*-]{{1,60}}:  # .pgpass
    )([^\s"'`]{{3,200}})"""
_COMMANDS = """--pass curl mysql maria sshpass login mongo sqlcmd mosquitto ipmitool zip ldap redis- smbclient
    htpasswd securestring identified sudo chpasswd /u: /user: snmp- :543 :643 :*:"""
# As in `login("imke", "…")`, where only its place tells what the value is.
_LOGIN_CALL = r"""(?i:auth|log_?in|sign_?in|connect|mysqli|credential|wifi\.begin)\w{0,30}+\ ?[=:]?\ ?[(\[]
    (?:[^\n()"']{0,60},\ ?)?(?:(?:"[^"\n]{1,100}"|'[^'\n]{1,100}'),\ ?){1,2}["']([^\s"']{8,100})["']"""
_LOGIN_CALLS = "auth login log_in signin sign_in connect mysqli credential wifi."
_SIGNING_CALL = (
    r"""\bjwt\.(?:sign|verify|encode|decode)\((?:\{[^\n]{0,200}?\}|[\w.]{1,60}),\ ?["']([^\s"']{6,200})["']"""
)
_COOKIE = r"""(?i)\bcookie\W{1,8}(?:[\w.-]{1,60}=[^\s;]{0,11};\ ?){0,20}+
    ([\w.-]{1,60}=[^\s;"']{12,}(?:;\ ?[\w.-]+=[^\s;"']*)*)"""

# A picture or a file, which is no secret, but says nothing that could be recalled. It may be wrapped over many lines.
_BASE64_LINES = (
    r"(?:(?<=[\w+/]{60})(?:\r?\n[ \t]{0,16}|\\n)(?:[A-Za-z\d+/]{60,}+|[A-Za-z\d+/]++(?==|[\"')]|\r?\n|\Z)))*+={0,2}"
)
_DATA_URL = (
    rf"data:[\w.+/-]{{0,100}}+(?:;[\w-]{{1,40}}=[\w.-]{{1,60}}){{0,3}};base64,\ ?[\w+/%-]{{16,}}+{_BASE64_LINES}"
)
_RUN = rf"(?a)(?:(?<=\\n)|(?<![\w+/\\-]))[\w+/-]{{20,}}+{_BASE64_LINES}"
LONG_RUN = 160
_ZEROS = re.compile(r"[a-z\d]AAAAAAAA")  # as the head of many a file has

_SECRET_WORD = re.compile(r"(?i)pass(?:w|phrase|code)|pwd|secret|token(?!s|i[sz])|cred(?:s|ential)|key(?![a-z])|bearer")
_SURE_WORD = re.compile(r"(?i)secret|(?:api|auth|access)[ _-]?(?:key|token)")
_OTHER_LABEL = re.compile(
    r"""(?:(?<![a-z])(?i:u?u?id|sid|arn|commit|sha\d*|h1|md5|hash|digest|checksum|integrity|etag|nonce
        |fingerprint|public|pub|site|publishable|idempotency|cursor|page|address|user|name|trace|request|order
        |booking|ref(?:erence)?|tracking)
      |[a-z](?:Id|Hash|Name))(?:[\ _-]?(?i:key|token|number|is))*[^\w\n,]{1,8}$
    | (?:https?:|\w\.|[?&]\w{1,30}=)$  # or it is the rest of a URL
    """,
    re.VERBOSE,
)
_ENDS_IN_WORDS = re.compile(r"[A-Z][a-z]{4,}\d?[A-Z][a-z]{2,}$")
_TYPED_ID = re.compile(r"(?:[a-z]{2,12}\d{0,3}[_-])+[A-Za-z\d]+|sha\d+-.*", re.DOTALL)  # as in cus_…, or a checksum


def _is_base64(run: str) -> bool:
    """Hashes and UUIDs keep to one case."""
    return not run.islower() and not run.isupper() and looks_random(run)


def _is_data(match: Match) -> bool:
    return len(match[0]) >= LONG_RUN and (_is_base64(match[0]) or _ZEROS.search(match[0][:400]) is not None)


def _is_key(match: Match) -> bool:
    """It has a key's form, or the text beside it speaks of one."""
    run = match[0]
    if not looks_random(run) or _TYPED_ID.fullmatch(run) or _OTHER_LABEL.search(before(match, 40)):
        return False
    if not _is_base64(run):  # it may well be a hash, so its own line must say otherwise
        line = before(match, 80).rpartition("\n")[2] + after(match, 40).partition("\n")[0]
        return run.isalnum() and len(run) != 40 and before(match, 1) in ("'", '"') and bool(_SURE_WORD.search(line))
    if run.startswith(("0x", "/")) and not run.endswith("="):
        return False  # an address on a ledger, or a path
    has_the_form = len(run) >= 40 and (run.endswith("=") or (len(run) == 40 and not {"_", "-"} & set(run)))
    is_name = _ENDS_IN_WORDS.search(run) or (run.isalpha() and len(run) > 4 * sum(map(str.isupper, run)))
    return has_the_form or (not is_name and bool(_SECRET_WORD.search(f"{before(match, 120)} {after(match, 40)}")))


def _is_literal(match: Match) -> bool:
    return not stands_in(value_of(match))


# These come before the rules that go by names, and `LIKELY` takes what all others have left.
SURE = (
    Shape("-----begin", _PRIVATE_KEY),
    Shape(";base64,", _DATA_URL),
    Shape(LONG_WORD, _VENDOR_TOKEN),
    Shape(LONG_WORD, _RUN, _is_data),
    Shape("$1$ $2a $2b $2y $5$ $6$ $y$ $apr1 $argon $pbkdf", _PASSWORD_HASH),
    Shape("hooks. webhook alchemy infura", _SECRET_PATH),
    Shape("@", _URL_PASSWORD, lambda match: _is_literal(match) and match[1] not in ("password", "pass")),
    Shape("@tcp @unix jdbc: sqlplus", _DATABASE_LOGIN, _is_literal),
    Shape(LONG_WORD, _URL_TOKEN, lambda match: looks_chosen(value_of(match))),
    Shape("bearer authoriz", _AUTHORIZATION, lambda match: _is_literal(match) and looks_generated(match[1])),
    Shape(_COMMANDS, _COMMAND_PASSWORD, _is_literal),
    Shape(_LOGIN_CALLS, _LOGIN_CALL, lambda match: looks_chosen(match[1])),
    Shape("jwt.", _SIGNING_CALL, _is_literal),
    Shape("cookie", _COOKIE, lambda match: looks_random(match[1])),
)
LIKELY = (Shape(LONG_WORD, _RUN, _is_key),)
