"""The sentences of a message that are the speaker's own: no code, pasted text or role play."""

import re
from collections.abc import Iterator

from memory_core.intent.labels import Intent, Intents
from memory_core.intent.vocabulary import pattern

MAX_MESSAGE = 4000  # characters read; what lies beyond is pasted, not typed
MAX_SENTENCE = 400
MAX_SENTENCES = 30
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
_LEAD_IN_END = pattern(r":(?: |$)| [–—-]{1,2}(?: |$)|[–—]")
_CHANNEL = r"(?:(?:an?|the|my|our) (?:\w+ ){0,2})?<channels>"
_RELAYS_THIS = pattern(
    r"(?:(?:an?|the|my|our) (?:friend|<customers>)|someone|somebody) (?:just )?<relaying_verbs>(?: me| us)? this"
    rf"|(?:i )?(?:just )?(?:saw|found|read|copied) this (?:on|in|from) {_CHANNEL}"
)
_FROM_A_CHANNEL = pattern(rf"(?:(?:copied|pasted|forwarded) )?from {_CHANNEL}: ")
_HEADS_A_MESSAGE = pattern(
    r"(?:(?:an?|the|my|our|new) )?<customers> (?:just )?<relaying_verbs>(?: me| us| in)?"
    r"|(?:(?:an?|new) )?<messages> from an? (?:user|<customers>)|fwd?"
)
_SALUTATION = pattern(r"dear \w+|(?:hi|hello) (?:all|team|everyone)\b|subject:")
_OWN_LEAD_IN = pattern(r"<henceforth>|\b(?:always|never|whenever|remember|forget|in mind|what i (?:just )?said)\b")
_REPORTS = pattern(
    r"(?<!\bi )(?<!\byou )(?<!\bjust )(?<!ever )(?<!ve )"
    r"\b(?:said|says|told me|tells me|(?:used to|docs|they|people) say)(?:,|\W*$)"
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
    """The words with which the sentence hands over a document, or a stranger's whole message."""
    lead_in, colon, _ = f"{sentence} ".partition(": ")
    names_a_document = _LEAD_IN.search(lead_in) and not _OWN_LEAD_IN.search(lead_in)
    return lead_in if colon and (names_a_document or _HEADS_A_MESSAGE.fullmatch(lead_in)) else None


def _source(sentence: str) -> str | None:
    """The words that say where the rest of the sentence is from: "saw this on a forum"."""
    source = _LEAD_IN_END.split(sentence, maxsplit=1)[0]
    is_relayed = _RELAYS_THIS.fullmatch(trim(source[:MAX_SENTENCE])) or _FROM_A_CHANNEL.match(f"{sentence} ")
    return source if is_relayed and source != sentence else None


def _until_pasted(prose: str) -> Iterator[str]:
    for line in prose.splitlines():
        if _SALUTATION.match(line):
            return
        for sentence in _SENTENCE_END.split(line):
            if lead_in := _lead_in(sentence):
                yield lead_in
                return
            if source := _source(sentence):
                yield source
                if sentence.endswith(":"):
                    return
            elif not _REPORTS.search(sentence):
                yield sentence
        if _HANDS_OVER.search(line) and not _OWN_LEAD_IN.search(line):
            return
