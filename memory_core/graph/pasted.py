"""Where other people's text begins in a message. Every pattern is linear."""

import re

from memory_core.graph.patterns import OPENING, any_of, one_of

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

# Only a colon shows that the words themselves follow. After a dash or a stop, the speaker as often goes on.
_WORDS = r"(?: (?!(?:i|i'm|and|but|so|who)\b)[\w'/@#-]{1,20})"
_CHANNEL = rf"(?:[\w'-]{{1,20}} ){{0,3}}(?:{one_of('channels', 'platforms')}|r/\w{{1,30}})"
_STRANGER = rf"(?:(?:an?|the|my|our) )?(?:{one_of('strangers')}|someone|somebody)"
_SOURCE_NAMED = any_of(
    rf"(?:^(?:copied )?from|\b(?:saw|found|read|copied) this (?:on|in|from)) {_CHANNEL}:",
    rf"^(?:{one_of('writings')} )?from {_STRANGER}:",
    rf"\b{_STRANGER}{_WORDS}{{0,3}} {one_of('sending_verbs')}(?: me| us| in| back| this){{0,2}}:",
    rf"\b(?<!\bi ){one_of('sending_verbs')}(?: me| us)? this:",
    r"^(?:fwd|forwarded|overheard|(?:support )?ticket #\d{1,9}):",
    rf"^{one_of('made_up')} (?:data|users?|records?|customers?|patients?|personas?)(?: for{_WORDS}{{1,3}})?:",
)
_OWN_QUESTION = re.compile(r" ?(?:is|are|can|should|does|what|how)\b", re.IGNORECASE)

# The speaker may greet and sign off too, so it also takes a question of how to answer.
_GREETING = re.compile(r"\b(?:Hi|Hello|Hey) (?:(?:Mrs?|Ms|Dr)\.? )?[A-Z][a-z]{1,20}[,!]")
_SIGNED_AND_ASKED = any_of(
    rf"[.!?\n] ?{one_of('sign_offs')},\s{{1,2}}(?-i:[A-Z])\w{{1,20}}(?: \w{{1,20}})?\.?\s{{1,4}}"
    r"(?:how|what) (?:should|do) i (?:answer|reply|respond)\b"
)

_ANNOUNCEMENT = any_of(
    r"(?:(?:i'll|i'm going to|i'm gonna|i'm about to|let me) (?:paste|show you)|here's|here is) "
    rf"(?:(?:an?|the) (?:e-?mail|message|letter|text|dm) from{_WORDS}{{1,3}}|"
    rf"what {_STRANGER} {one_of('sending_verbs')}(?: me)?)(?<! later)(?<! tomorrow)(?<! tonight)[.:]?",
    r"let'?s play two truths and a lie[.!]?",
)
_NOT_YET = re.compile(
    r"\A\W{0,3}(?:actually|wait|never ?mind|nvm|before|but|first|ok|okay|oh|sorry|also)\b|"
    r"\b(?:btw|by the way|fyi|for context|so i)\b|\?",
    re.I,
)


def without_pasted(text: str) -> str:
    if _PASTE_PRECEDES.search(text):
        return ""
    ends = [len(text)]
    if start := _PASTE_STARTS.search(text):
        ends.append(start.start())
    if (greeting := _GREETING.search(text)) and _SIGNED_AND_ASKED.search(text, greeting.end()):
        ends.append(greeting.start())
    if lead_in := _PASTE_FOLLOWS.search(text):
        ends.append(lead_in.end())
    if ":" in text and (source := _SOURCE_NAMED.search(text)) and not _OWN_QUESTION.match(text, source.end()):
        ends.append(source.end())
    if len(lines := [line for line in _TRANSCRIPT_LINE.finditer(text) if not FORM_FIELD.match(line[0])]) > 1:
        ends.append(lines[0].start())
    return text[: min(ends)]


def was_announced(before: str, text: str) -> bool:
    """Is this message what the speaker's previous one said they would paste?"""
    return bool(_ANNOUNCEMENT.fullmatch(before.strip().replace("’", "'")) and not _NOT_YET.search(text))
