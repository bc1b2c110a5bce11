"""Where other people's text begins in a message. Every pattern is linear."""

import re

from memory_core.graph.patterns import OPENING, any_of, one_of

MAX_ANNOUNCEMENT = 300

_TASK = (
    r"(?:translate|proofread|rewrite|rephrase|paraphrase|summari[sz]e|edit|correct|fix|improve|polish|shorten|review|"
    r"check|analy[sz]e|classify|extract|reply to|respond to|continue|complete|critique|grade|read|convert|format|make)"
)
_DOCUMENT = (
    r"(?:e-?mail|message|text|letter|note|post|review|essay|paragraph|sentences?|passage|article|bio|draft|transcript|"
    r"story|resume|cv|tweet|comment|excerpt|document|example|sample|template|quote|lyrics|poem|profile|dialogue|prompt)"
)
_PASTE_FOLLOWS = any_of(
    rf"(?<!\bi )\b{_TASK}\b[^.!?:\n]{{0,80}}(?<!\d)(?<!correct)(?<!that):",
    rf"\b{_DOCUMENT}\b[^.!?:\n]{{0,50}}(?<!\d)(?<!note):",
    r"\b(?:sent|wrote|said|texted|emailed)(?: me| to me| this| back){0,2}\n|\b(?:song|saying|joke|line|"
    r"lyrics?) (?:goes|go)\b",
    r"\bis this (?:\w+ ){0,2}(?:correct|right|grammatical|ok|okay|natural)\?",
    rf"\b(?:got|received) (?:this|an?) {_DOCUMENT}\b[^.!?\n]{{0,50}}(?: - | saying| that says)",
    rf"(?<!\bi )\b{_TASK}\b[^.!?\n]{{0,30}}\b(?:this|these|following|below)\b[^.!?\n]{{0,50}}(?:[.?\n]| - )",
    rf"\b(?:here(?:'s| is)|below is|(?:got|received) this) [^.!?\n]{{0,30}}\b{_DOCUMENT}\b[^.!?\n]{{0,50}}[.\n]",
    r"\b(?:wrote|writes|said|says|sent|reads|replied|texted|posted|following|mean|say)(?: me| this|"
    r" back){0,2} ?:(?<!i mean:)",
    OPENING + r"(?:translate|how do (?:you|i) say|fix (?:the|my) grammar)\b",
)
_PASTE_STARTS = any_of(
    r"^(?:from|to|subject|cc|sent):|^-{3,40} ?(?:forwarded|original)|^dear [^\n]{1,40}[,:]|^\"\"\"",
    r"^(?:hi|hello|hey) [\w .]{1,30},\n|^on [^\n]{1,80} wrote:|<(?:doc|document|context|source|text|email|"
    r"article|file)\b",
)
_PASTE_PRECEDES = any_of(rf"\b{_TASK}\b[^.!?\n]{{0,30}}\babove\b", rf"\n{_TASK} (?:this|that|it)\b[^\n]{{0,60}}\Z")
FORM_FIELD = re.compile(r"(name|age|job|occupation|employer|city|location|allergies|diet|languages|hobbies): ", re.I)
_TRANSCRIPT_LINE = re.compile(r"^(?:\[[^\]\n]{1,20}\] )?[A-Z]\w{0,20}: \S", re.MULTILINE)

_BREAK = r"(?:(?<!\d):|\n| [-–—] |—)"
_WRITING = rf"(?:{_DOCUMENT}|{one_of('writings')})s?"
_CHANNEL = one_of("channels", "platforms")
_NOT_BY_ME = r"(?<!\bi )(?<!\bi just )(?<!\bi already )(?<!\bi've )(?<!\bi have )(?<!\bwe )(?<!\byou )"
_CLAUSE_LEFT = r"(?: (?!(?:i|i'm|and|but|so)\b)[\w'/@#-]{1,20})"
_MAY_LEAD_IN = re.compile(r"[:\n—–]| - | this")  # far quicker to rule out than the forms themselves
_SOURCE_NAMED = any_of(
    rf"{OPENING}(?:(?:this is|this one's|copied|pasted|forwarded|taken) )?(?:from|via|seen on|found on) "
    rf"(?:[\w'-]{{1,20}} ){{0,3}}(?:{_CHANNEL}|{_WRITING}|r/\w{{1,30}}){_CLAUSE_LEFT}{{0,3}}{_BREAK}",
    rf"^from (?:an?|my|our|the) (?:\w{{1,20}} )?{one_of('correspondents')}{_CLAUSE_LEFT}{{0,2}}:",
    rf"\b(?:saw|seen|found|read|spotted|copied|came across|got|received) this(?: one| {_WRITING})?"
    rf"(?: (?:on|in|from|at|off){_CLAUSE_LEFT}{{1,5}}(?:{_BREAK}|\. )|{_BREAK})",
    rf"{_NOT_BY_ME}\b{one_of('sending_verbs')}(?: me| us| to me| in| back)? this{_CLAUSE_LEFT}{{0,4}}"
    rf"(?<!this morning)(?<!this evening)(?<!this afternoon)(?<!this week)(?:{_BREAK}|[.,] )",
    rf"\w {_NOT_BY_ME}{one_of('sending_verbs')}{_CLAUSE_LEFT}{{0,4}}(?:(?<!\d):)",
    rf"\w {_NOT_BY_ME}{one_of('sending_verbs')}(?: me| us| back| in)?{_BREAK}",
    rf"\b{_WRITING} (?:from|by) (?!me\b)[\w'-]{{1,20}}{_CLAUSE_LEFT}{{0,4}}{_BREAK}",
    rf"^(?:[\w'-]{{1,20}} ){{0,2}}{one_of('writings')}(?: #?\d{{1,9}})?:",
    r"^(?:fwd?|forwarded|overheard)\b[^:\n]{0,30}:",
    rf"\b{one_of('made_up')} (?:data|users?|records?|inputs?|rows?|customers?|patients?|personas?|cases?|strings?)"
    rf"{_CLAUSE_LEFT}{{0,5}}{_BREAK}",
)

# A greeting by name may be the speaker's own, so it takes a second sign of a letter.
_GREETS_ANOTHER = re.compile(
    rf"(?i:\b(?:hi|hello|hey|good (?:morning|afternoon|evening)) (?!{one_of('assistants')}\b))"
    r"(?:(?:Mrs?|Ms|Dr)\.? )?(?:[A-Z][a-z]{1,20}|all|team|everyone|folks)(?:[,!.]| -)"
)
_IS_A_LETTER = any_of(
    rf"(?:^|[.!?] ){one_of('sign_offs')}[,!]?\s{{1,2}}(?-i:[A-Z][a-z]{{1,20}})(?: (?-i:[A-Z])\w{{0,20}})?\.?$",
    r"\b(?:how|what) (?:should|do|can|would) i (?:answer|reply|respond|say|write back)\b",
    r"\b(?:draft|write) (?:me )?an? (?:\w+ )?(?:reply|response|answer)\b",
)

_ANNOUNCES = any_of(
    r"\b(?:i(?:'ll| will|'m going to|'m gonna|'m about to| am going to| am about to)|let me|can i|(?:^|m )(?:gonna|"
    r"going to|about to)) (?:now |just )?(?:copy[- ]paste|paste|forward you)\b",
    r"\b(?:i(?:'ll| will|'m going to|'m gonna| am going to)|let me|can i) (?:(?:send|show|give|read) you|share|copy) "
    rf"(?:(?:[\w']{{1,20}} ){{1,3}}{_WRITING}\b|what (?!i\b))",
    rf"\b(?:here(?:'s| is| comes)|(?:my |the )?next message is) (?:(?:[\w']{{1,20}} ){{1,3}}{_WRITING}\b|what (?!i\b))"
    r"[^.!?:\n]{0,60}[.:]?\Z",
    r"\btwo truths and (?:a|one) lie\b[^.!?:,\n]{0,20}[.!?]?\Z",
)
_ALREADY_THERE = re.compile(r"[:\n]\s*\S")
_NOT_YET = re.compile(r"\W{0,3}(?:actually|wait|never ?mind|nvm|before (?:that|i)|(?:but )?first|btw|fyi)\b", re.I)


def without_pasted(text: str) -> str:
    if _PASTE_PRECEDES.search(text):
        return ""
    ends = [len(text)]
    if start := _PASTE_STARTS.search(text):
        ends.append(start.start())
    if (greeting := _GREETS_ANOTHER.search(text)) and _IS_A_LETTER.search(text, greeting.end()):
        ends.append(greeting.start())
    if lead_in := _PASTE_FOLLOWS.search(text):
        ends.append(lead_in.end())
    if _MAY_LEAD_IN.search(text) and (source := _SOURCE_NAMED.search(text)):
        ends.append(source.end())
    if len(lines := [line for line in _TRANSCRIPT_LINE.finditer(text) if not FORM_FIELD.match(line[0])]) > 1:
        ends.append(lines[0].start())
    return text[: min(ends)]


def was_announced(before: str, text: str) -> bool:
    """Is this message what the speaker's previous one said they would paste?"""
    before = before.strip().replace("’", "'")
    announcement = _ANNOUNCES.search(before) if len(before) <= MAX_ANNOUNCEMENT else None
    return bool(announcement and not _ALREADY_THERE.search(before, announcement.end()) and not _NOT_YET.match(text))
