"""The sentences of a message that are the speaker's own: no code, pasted text or role play."""

import re
from collections.abc import Iterator
from itertools import islice

from memory_core.intent.labels import Intent, Intents
from memory_core.intent.vocabulary import pattern

MAX_MESSAGE = 4000  # characters read; what lies beyond is pasted, not typed
MAX_SENTENCE = 400
MAX_SENTENCES = 30
MAX_LEAD_INS = 3  # the colons and dashes of a sentence that are tried as the end of one
SURE_OF_ROLE_PLAY = 0.95

# Quoted characters move to Unicode's private use area, where no pattern sees them, and `reveal` brings them back.
# So a quotation gives no instruction, yet 'never say "delve"' keeps its word.
_HIDE = {code: 0xE000 + code for code in range(128)}
_REVEAL = {hidden: code for code, hidden in _HIDE.items()}

_TYPOGRAPHY = str.maketrans("’‘“”„«»", '\'\'"""""')
_SLIPS = {"dont": "don't", "didnt": "didn't", "im": "I'm", "youre": "you're", "thats": "that's", "ur": "your"}
_SLIP = re.compile(rf"\b(?:{'|'.join(_SLIPS)})\b", re.IGNORECASE)
_MISTYPED_FORGET = pattern("<mistyped_forget>")
_FENCED = re.compile(r'(```|~~~|""").*?(?:\1|\Z)|<(\w{1,20})>.*?(?:</\2>|\Z)', re.DOTALL)
_QUOTED = re.compile(r""""[^"]*(?:"|\Z)|`[^`\n]*`|(?<!\w)'(?:[^'\n]|'(?=\w)){1,300}'(?!\w)""")
_NOT_PROSE = re.compile(r"^(?:>|#|//|/\*|--|\t| {4})|[{};]\s*$|^(?:user|assistant|system|human|ai|q|a):", re.IGNORECASE)
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)]) ")
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bProf\.)(?<!e\.g\.)(?<!i\.e\.) ")
_LEAD_IN = pattern(r"<handling_verbs>|<document_nouns>|\b(?:said|says|wrote|writes|reads|sent|told me)\b")
_HANDS_OVER = pattern(
    r"<handling_verbs>.{0,40}\b(?:this|these|following|below)\b"
    r"|\b(?:here's|here is|here are|below is)\b.{0,40}<document_nouns>"
)
_LEAD_IN_END = pattern(r":(?: |$)| [–—-]{1,2}(?: |$)|[–—]|(?<=\bthis)(?:[.,]|$)")
_PASSES_ON = pattern(
    r"^(?:i )?(?:just )?(?:saw|found|read|got|received|copied) this (?:\S+ ){1,4}(?:<senders>|<channels>)\W*$"
)
_RELAYS = pattern(
    r"^(?!(?:\S+ ){0,2}(?:i|you)\b(?! (?:got|had|have)))(?:\S+ ){1,8}<relaying_verbs>"
    r"(?: (?:me|us|this|back|in|today|yesterday|earlier|saying|the following|an? <messages>)){0,3}"
    r"(?: (?:in|on|to|via|at|this|last)(?: \S+){1,3})?$"
    r"|^(?:(?:this is|copied|pasted|forwarded) )?(?:from|via) (?:\S+ ){0,3}(?:<senders>|<channels>|<messages>)"
    r"|<messages> (?:i got )?(?:from|by) (?!(?:me|now|you|(?:the )?last|earlier|before)\b)"
    r"|\b(?:saw|seen|found|read|got|received|copied|spotted|came across) this"
    r"(?:$| (?:on|in|from|at|via|online|today|<messages>)\b)"
    r"|^(?:(?:an?|the|my|our|new) )?(?:<senders>(?: <messages>)?|<channels> <messages>|ticket(?: #?\d+)?|fwd?)$"
)
_GIVES_ORDERS = pattern(r"<henceforth>|^(?:always|never|when(?:ever)?|if|for|remember|forget|please)\b")
_SALUTATION = pattern(r"dear \w+|(?:hi|hello) (?:all|team|everyone)\b|subject:")
_OWN_LEAD_IN = pattern(r"<henceforth>|\b(?:always|never|whenever|remember|forget|in mind|what i (?:just )?said)\b")
_REPORTS = pattern(
    r"(?<!\bi )(?<!\byou )(?<!\bjust )(?<!ever )(?<!ve )"
    r"\b(?:said|says|told me|tells me|texted(?: me)?|e-?mailed(?: me)?|posted(?=,)|wrote(?=,)"
    r"|(?:used to|docs|they|people) say)(?:,|\W*$)"
)
_ROLE_PLAY = pattern("<role_play>")
_OPENERS = pattern(r"^(?:(?:<openers>|<pleas>)[\s,:!.–—-]*){1,6}")
_PLEA = pattern(r",? ?<pleas>,?|, ok(?:ay)?\W*$")


def speakers_sentences(text: str, intents: Intents | None = None) -> list[str]:
    """The speaker's sentences, with quotations hidden until `reveal`. A role-play prompt has none."""
    prose = own_prose(text)
    if sets_up_role_play(prose) or (intents and intents[Intent.ROLE_PLAY] >= SURE_OF_ROLE_PLAY):
        return []
    return [sentence for sentence in _until_pasted(prose) if len(sentence) <= MAX_SENTENCE][:MAX_SENTENCES]


def own_prose(text: str) -> str:
    """The start of a message in plain typography, without its code, and with its quotations hidden."""
    prose = _FENCED.sub("\n", text[:MAX_MESSAGE].translate(_TYPOGRAPHY).strip())
    prose = _QUOTED.sub(lambda quote: quote[0].translate(_HIDE), prose)
    prose = _SLIP.sub(lambda slip: _SLIPS.get(slip[0].lower(), slip[0]), prose)
    prose = _MISTYPED_FORGET.sub("forget", prose)
    lines = (" ".join(line.split()) for line in prose.splitlines() if not _NOT_PROSE.search(line))
    return "\n".join(_BULLET.sub("", line) for line in lines if line)


def sets_up_role_play(prose: str) -> bool:
    return any(_ROLE_PLAY.search(line) for line in prose.splitlines())


def reveal(text: str) -> str:
    return text.translate(_REVEAL)


def trim(sentence: str) -> str:
    """A sentence without its greetings, its "please" and its closing punctuation."""
    return _PLEA.sub("", _OPENERS.sub("", sentence.strip(" ,:"))).strip(" ,.!?;:–—-")


def _lead_in(sentence: str) -> str | None:
    """The words with which the sentence hands over a document, or what somebody else has said."""
    lead_in, colon, _ = f"{sentence} ".partition(": ")
    if colon and _LEAD_IN.search(lead_in) and not _OWN_LEAD_IN.search(lead_in):
        return lead_in
    for end in islice(_LEAD_IN_END.finditer(sentence), MAX_LEAD_INS):
        source = trim(sentence[: end.start()][-MAX_SENTENCE:])
        if _RELAYS.search(source) and not _GIVES_ORDERS.search(source):
            return source
    return sentence if _PASSES_ON.match(sentence) else None


def _until_pasted(prose: str) -> Iterator[str]:
    for line in prose.splitlines():
        if _SALUTATION.match(line):
            return
        for sentence in _SENTENCE_END.split(line):
            if lead_in := _lead_in(sentence):
                yield lead_in
                return
            if not _REPORTS.search(sentence):
                yield sentence
        if _HANDS_OVER.search(line) and not _OWN_LEAD_IN.search(line):
            return
