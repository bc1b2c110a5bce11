"""Which sentences of a message are the speaker's own assertions. No parser is needed, and every pattern is linear."""

import re

from memory_core.graph.pasted import without_pasted
from memory_core.graph.patterns import OPENING, any_of

MAX_CHARACTERS = 2_000  # what runs longer is a document; only its first paragraph can be the speaker's
MAX_SENTENCE = 400


_SHARED_GAME = any_of(
    r"\b(?:let'?s|let us|we(?:'re| are| will|'ll)|can we|want to|wanna|start|begin|do) (?:\w+ ){0,3}role[- ]?play",
    OPENING + r"(?:role[- ]?play|pretend(?! (?:that )?you| to be)|make believe)\b",
    r"\blet'?s (?:pretend|play a (?:game|scene)|play (?:d&d|dnd))",
    r"\b(?:stay|remain|staying) in character\b|\bmy character(?:'s| is| name)\b",
    r"\bi(?:'ll| will) (?:be|play|act as) (?:the|your)\b(?! (?:first|last|one|best)\b)|\bi(?:'m|"
    r" am) playing (?:as|the role)\b",
    r"\byou(?:'re| are|'ll be| will be| play) (?:a|an|the|my) [^.!?\n]{1,50}\band i(?:'m| am| play) (?:a|an|the|"
    r"your)\b",
    r"\b(?:in|for) this (?:story|game|scenario|scene|simulation)\b",
    r"\bi(?:'m| am) (?:the|your) [^.!?\n]{1,30}\band you(?:'re| are| be) (?:the|my)\b(?! (?:only|one|best)\b)",
    r"(?:^|[.!?,] )you be the (?!judge\b)|^be my (?:dungeon|game) master\b",
)
_STAGE_DIRECTION = re.compile(r"\*[a-z]{2,20}s (?:into|in|up|down|at|to|the|a|my|his|her)\b[^*\n]{1,80}\*")
_PERSONA = any_of(
    r"\b(?:you|want) (?:to |will |should |must |can |now ){0,2}(?:act|behave|pose|serve|respond|speak) (?:as|"
    r"like|an?)\b",
    OPENING + r"(?:(?:act|behave|pose|speak|talk) (?:as|like)|respond (?:to me )?as an?|pretend|impersonate)\b",
    r"\byou to (?:pretend|be (?:a|an|my|the)|play)\b|\b(?:play|take on|assume|adopt) the (?:role|part|persona) of\b",
    r"(?:^|[.!?] |from now on,? )you(?: are|'re| will be) (?:now )?(?:an?|the|my|\{)"
    r"(?! ?(?:one|only|best|greatest|worst|life ?saver|genius|star|legend|gem|great|real|true|inspiration|"
    r"amazing|awesome)\b)",
    OPENING + r"imagine (?:that )?you(?:'re| are)\b",
    r"^(?:you are (?-i:[A-Z]\w{1,20})[.,]|your name is (?-i:[A-Z])|be my\b(?! guest)|embody )",
    r"\b(?:can|could|will) you be (?:an?|my) [\w -]{1,40} (?:so i can practi[sc]e|and i)\b",
    r"\b(?:let'?s|can we) (?:do|have|run) a mock\b|^as an? [\w -]{1,40}, (?:you (?:will|are to)|"
    r"your (?:task|job|role))\b",
)
_GAME_OVER = any_of(
    r"\b(?:stop|end|quit|exit|enough|done|drop|no more)\b (?:\w+ ){0,3}(?:role[- ]?play|pretend|game|act\b|character)",
    r"\b(?:out of character|ooc|back to (?:reality|normal|real life)|in real life|irl|for real|game over|seriously)\b",
    # One may thank or sleep within a story, but hardly both at once, and hardly thank for the story itself.
    r"\A(?:ok|okay|right|alright)\W{1,3}(?:\w+ ){0,2}\w+(?:'s|'re| is| are| fell) (?:finally |now |fast )?asleep"
    r"(?: now)?\W{1,3}(?:thanks|thank you|thx|cheers)\b",
    r"\b(?:thanks|thank you) for (?:playing(?: along)?|the (?:game|role[- ]?play|bedtime story))(?:[.!,]|$)",
    r"\b(?:let'?s|we can) stop (?:playing|the story)\b|(?:\A|[.!] )the end[.!]{0,3}(?:\Z| thank)",
)
_FICTION = any_of(
    OPENING + r"(?:imagine|suppose|assume|assuming|hypothetically|what if|in a world|for the sake of)\b",
    r"\blet'?s say\b|^say (?:that )?i\b|\b(?:i had a|in my|in the) dream\b(?! (?:job|house|of))|\bi dream(?:t|"
    r"ed) (?:that|i)\b",
    r"\b(?:story|poem|song|novel|scene|script|dialogue|monologue|fiction|lyrics|limerick|haiku) (?:where|in which|"
    r"that (?:starts|begins|says))\b",
    r"^(?:scenario|setting|premise):|^my character\b|\b(?:might|could|may|would) (?:type|enter|write|"
    r"say) (?:that )?i\b",
    r"\b(?:make up|invent|create) an? (?:\w+ )?(?:persona|character|backstory)\b",
    r"\bis an? (?:\w+ )?(?:sentence|phrase|example|lie)\b",
    r"\b(?:perspective|point of view|voice) of\b|\bin (?:my|our) (?:\S+ )?(?:novel|story|screenplay|campaign|"
    r"game)\b|\brepeat after me\b",
    r"\b(?:first|opening) line (?:of|for) my (?:\w+ )?(?:story|novel):|^for my (?:\w+ )?(?:story|novel), first line\b",
    r"^(?:opening line|writing prompt|story idea|pov):",
    r"\b(?:two|2) (?:truths|lies),? (?:and |& )?(?:a|one|1) (?:lie|truth)(?:[!:.,]| -|$)|\bnever have i ever(?::|\.\.)",
    OPENING + r"(?:guess|spot) (?:the lie|which (?:one )?is (?:a|the) lie)\b",
)

_CODE_LINE = re.compile(r"^(?:>|    |\t|#|//|\$ )|[{}]|\w\(['\"]|\w ?= ?['\"\w\[]|;$")
_QUOTE = re.compile(r"\"[^\"]*(?:\"|\Z)|`[^`]*`|(?<![\w'])'(?=\w)(?:[^'\n]|'(?=\w)){1,300}'(?!\w)")
_TITLE_FOLLOWS = re.compile(r"\b(?:called|named|is|love|like|enjoy|me|by|at|book|film|movie|show|song|game) $")
_PERSON = re.compile(r"\b(?:i|my|we|our|am|is|are|he|she)\b", re.IGNORECASE)
_PUNCTUATION = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "«": '"', "»": '"', "\r": None})

_BOUNDARY = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\bMrs\.)(?<!\bSt\.) |(?<=[。！？])|\n")
_AUXILIARY = r"(?:do|does|did|am|is|are|was|were|can|could|should|would|will|shall|have|has)(?:n'?t)?"
_INVERTED = rf"{_AUXILIARY} (?:i|you|u|we|he|she|they|it|there|my|this|that)\b"
_WH = r"(?:what|where|when|who|why|how|which)"
_ASKING = rf"(?:{_INVERTED}|{_WH}(?:'?s\b| (?:\w+ ){{0,2}}{_INVERTED}| {_AUXILIARY}\b| about\b))"
_QUESTION_START = any_of(rf"^(?:(?:so|and|but|ok|hey|also),? )?{_ASKING}")
_QUESTION_TAIL = any_of(
    rf"(?:[,;:—]| -| so| and| but) (?:(?:so|and|but) )?(?:{_ASKING}|{_WH}\b(?=[^,]{{0,200}}\?)(?! (?:is|lives|"
    rf"works))|any\b)",
    rf" (?:{_WH} (?:\w+ )?(?:should|can|do|would) (?:i|you)|(?:can|could) you)\b",
)
_TOLD = any_of(
    r"^(?:did|do) (?:you know|i (?:ever )?(?:mention|tell you))(?: that)? (?=(?:i|my)\b)",
    r"^(?:can|could) you (?:please )?(?=remember that)",
)


def is_role_play(text: str) -> bool:
    """Does the message hand out a role, to the assistant or to the speaker?"""
    text = _plain(text)
    return bool(_SHARED_GAME.search(text) or _PERSONA.search(text)) and not _GAME_OVER.search(text[:80])


def role_play_after(text: str, playing: bool = False) -> bool:
    """Is the speaker in a role after this message? A persona for the assistant alone leaves them themselves."""
    text = _plain(text)
    return (playing or bool(_SHARED_GAME.search(text))) and not _GAME_OVER.search(text)


def own_sentences(text: str) -> list[str]:
    """The sentences outside code, quotes, pasted text and make-believe."""
    text = _plain(text)
    if _STAGE_DIRECTION.match(text):
        return []
    prose = without_pasted("\n".join(text.split("```")[::2]))
    prose = "\n".join(line for line in prose.split("\n") if not _CODE_LINE.search(line) or _PERSONA.search(line))
    sentences = []
    for piece in _BOUNDARY.split(_QUOTE.sub(_title_or_nothing, prose)):
        sentence = " ".join(piece.split()).lstrip("-*• ")
        if is_role_play(sentence) or _FICTION.search(sentence):
            break
        if len(sentence) <= MAX_SENTENCE and any(char.isalnum() for char in sentence):
            sentences.append(sentence)
    return sentences


def without_question(sentence: str) -> str:
    """What a sentence tells before it asks: "I'm vegan" of "I'm vegan, what can I cook?"."""
    if told := _TOLD.match(sentence):
        return sentence[told.end() :].rstrip("? ")
    if _QUESTION_START.match(sentence):
        return ""
    asks = "?" in sentence[-3:] or "？" in sentence[-3:]
    if tail := _QUESTION_TAIL.search(sentence):
        return sentence[: tail.start()] if asks or re.search(r"\b(?:i|you)$", tail[0], re.IGNORECASE) else sentence
    return "" if asks else sentence


def _plain(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        opening = text[:MAX_CHARACTERS].partition("\n\n")[0]
        text = opening if len(opening) < MAX_SENTENCE or _PERSONA.search(opening) else ""
    return text.encode(errors="replace").decode().translate(_PUNCTUATION).strip()


def _title_or_nothing(quote: re.Match[str]) -> str:
    inner = quote[0][1:-1]
    before = quote.string[max(0, quote.start() - 12) : quote.start()]
    if len(inner.split()) <= 5 and _TITLE_FOLLOWS.search(before) and not _PERSON.search(inner):
        return inner
    return "…" + ("." if inner.endswith((".", "!", "?")) else "")
