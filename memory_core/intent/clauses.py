"""Sentences cut into clauses, each brought as near to a plain command as its words allow."""

from collections.abc import Iterator
from dataclasses import dataclass

from memory_core.intent.lasting import BY_COMPARISON, is_part_of_the_request, opens_one_task
from memory_core.intent.sentences import reveal, trim
from memory_core.intent.styles import read_style
from memory_core.intent.vocabulary import pattern

_VERB = r"(?:<answering_verbs>|<everyday_verbs>)"
_ADVERB = r"(?:always|never|don't|do not|ever|only|just|also|first|stop|quit|refrain from|\w{3,15}ly)"
SAYING = pattern("<sayings>")
COMMAND = pattern(rf"^(?:{_ADVERB} ){{0,3}}(?:{_VERB}|(?:(?<=stop )|(?<=quit )|(?<=from ))\w+ing\b)")
PLEASE = pattern(r"\b(?:please|pls|plz|(?:can|could|may) i (?:get|have))\b")
_PLEADS = pattern(
    r"\b(?:(?:can|could|would|will) (?:you|u)|(?:want|like|need|prefer|rather|expect|asking|if) you)\b"
    r"(?! (?:want|need|have|are))"
)
_WOULD_HELP = r" would (?:be (?:great|better|nice|good|helpful|clearer|easier(?: to \w+)?)|help)"
_HINTED = pattern(rf"{_WOULD_HELP}\W*$")
_AS_A_HABIT = pattern(r"^<as_a_habit>,? (?!(?:always|never)\b)")

_HENCEFORTH = pattern(r",? ?<henceforth>(?::|,(?! i))?")
_UNMISTAKABLE_HENCEFORTH = pattern(
    r"\bfrom (?:now|here)\b|\bhenceforth\b|\balways\W*$|<answer_nouns>|\b(?:chats|otherwise|rule|you|ever)\b"
)
_OF_MANNER = pattern(
    r"^(?:always |only )?(?:<manner_verbs>|no\b)(?!.*\b(?:what|how|why|will|plan|tips|ideas)\b)"
    r"|^(?:i|you can|you may|feel free)\b"
)
_THIS_ONCE = pattern(r"^<this_once>,?|,? <this_once>$")
_IN_THIS_WORK = r"(?:in|for|from|within|throughout) (?:this|the (?:following|current|attached|above)) <pieces_of_work>"
_LOCAL = pattern(
    rf"(?:for (?:all|every|each) \w+ )?{_IN_THIS_WORK}(?:,| always| never)"
    rf"|(?:always|never) (?:(?!(?:the|and|not|like|as|even|including|especially)\b)[\w-]+ ){{1,4}}{_IN_THIS_WORK}$"
)
_ALL_YOU_WRITE = pattern(r"\b(?:anything|everything|whatever) (?:that )?you (?:ever )?(?:write|say|draft)\b")
_FRAME = pattern(r"^(always |never )?<frames> ")
_OCCASION = r"(?:whenever|when|every time|each time|any ?time|if)"
_RECURRING = pattern(
    rf"\b{_OCCASION} (?:i (?:ever )?(?:ask|say|send|paste|share|give you|write|type|request|mention)"
    r"|i (?:make an? (?:\w+ )?(?:mistake|error)|get something wrong)|i'm wrong"
    r"|(?:you|we) (?:<answering_verbs>|give|show|make|talk|discuss|don't know|aren't sure)"
    r"|(?:you're |you are )?(?:unsure|not sure|(?:answer|reply|respond|writ|explain|giv|show|suggest|cod)ing))\b"
    r"|^(?:whenever|every time|each time|any ?time) "
    r"(?:i (?:need|want|upload|show|tell|use the word)|you (?!need|want|feel|like|can))"
    r"|(?:\b(?:start|begin|open|end|finish|close|sign|prefix|keep|in|to|of) (?:every|each|all)|\ball(?: of)? your)"
    r"(?: future)? <answer_nouns>"
    r"|^(?:for|in) (?:all|every|any) (?:my |your )?(?:recipes?|code|measurements?|translations?|summar(?:y|ies))\b"
)
_LEADING_CONDITION = pattern(
    rf"^((?:{_OCCASION}|for|in|before|after|at the (?:end|start) of) [^,]{{1,100}}), (?:then )?(.+)"
    rf"|^({_OCCASION} (?:\S+ ){{2,12}}?)(?<!\bi )(?<!you )(?<!to )(?<!the )(?<!\ba )"
    r"((?:please|always|<manner_verbs>|(?<=[\ue000-\ue07f] )\w+)(?!\w).+)"
)
_ASKS_WHAT_HAPPENS = pattern(r"(?:tell me|explain) what (?:happens|will happen|would happen)\b")
_BOUNDARY = pattern(
    rf"(,? (?:and|but|so) |[,:] | [–—-]{{1,2}} )(?=(?:please |also |just )?"
    rf"(?:{_ADVERB} |{_VERB}|<frames>|<henceforth>|no |(?:you|i|it|they|that)(?:'\w+| )))"
    r"|((?:(?<=long)|(?<=wordy)|(?<=short)), |, (?=\w+er\b|more |less )| ?— ?)"
)
_HAS_A_SUBJECT = pattern(r"^(?:i|we|he|she|they|it|people)\b(?! (?:prefer|want|like|need)\b|'m |'s |'re )")
_REASON = pattern(rf",? (?:because|since i|as i'm|as i am|so that i|so i can)\b.*|{_WOULD_HELP}$")
_FOR_EMPHASIS = pattern(r"^(?:like|not|and|i mean),? ")
_AFTERWORD = pattern(r"(?:(?:like|not|and|i mean),? )?(?:ever|permanently|from now on|going forward)[.!]*")
_EVER = pattern(r"ever\b")
_BAN = pattern(r"\b(?:no|not|never|don't|stop|avoid|without)\b")
_CLOSING_EVER = pattern(r"(?<=[\w\ue000-\ue07f]) (?=ever\W*$)")
_SUPERLATIVE = pattern(
    r"\b(?:the|my|your|our) (?:\w+ )?(?:\w{3,}est|best|worst|most|least|first)\b|\b(?:than|as|for|hardly) ever"
)
_ALWAYS = pattern(r"^(?:i )?(?:always|never) |^default to ")
_PLAIN_FORMS = {
    "stopped": "stop",
    "kept": "keep",
    "gave": "give",
    "used": "use",
    "answered": "answer",
    "forgot": "forget",
    "wrote": "write",
}
_PAST = pattern(rf"^(always |never |only |)({'|'.join(_PLAIN_FORMS)})\b")
_RECASTS = [
    (pattern(r"^only ever "), "always "),
    (pattern(r"^enough (?!(?:with|of|for|now|to|about|said|is)\b)(?=\w+(?: \w+)?$)"), "enough with "),
    (pattern(r"^that's enough (?:of |with )?(?!for|now|to)"), "enough with "),
    (pattern(r"^(?:remember|note|keep in mind)(?: that|:)? (?=i )"), ""),
    (pattern(r"^my preference is (?:for )?"), "I prefer "),
    (pattern(r"^(?:can|could|may) i (?:get|have) "), "give me "),
    (pattern(r"^(?:not|didn't|did not|wouldn't)(?: to)? (?!too|so|as|enough)|^do not "), "don't "),
    (pattern(r"^(?:don't ever|never,? ever|i (?:never want|don't ever want) you to) "), "never "),
    (pattern(r"^never (.+) again$"), r"never \1"),
    (pattern(r"^(?:i (?:don't|do not) want you to|you (?:shouldn't|mustn't|may not|are not allowed to)) "), "don't "),
    (pattern(r"^(?:you (?:can|may) (?:just )?|feel free to |just )(call me|address me|refer to me)"), r"\1"),
    (pattern(r"^i(?:'d| would)? (?:prefer|like|want) (?:to be|being) (?:called|addressed as) "), "call me "),
]


@dataclass(frozen=True)
class Clause:
    words: str
    condition: str  # "when I ask for code"
    henceforth: bool  # under "from now on" or its like
    recurring: bool  # under "always", "never" or "whenever I ask"
    this_once: bool
    addressed: bool  # "please", "could you": surely a request, whatever its verb
    habitual: bool = False  # under "in general"
    pleaded: bool = False  # "please", "I want you to": unlike "you should" or "be sure to", never said in advice

    def as_rule(self, command: str) -> str:
        """The command under this clause's condition, as a sentence."""
        rule = reveal(f"{self.condition}, {command[:1].lower()}{command[1:]}" if self.condition else command)
        return rule[:1].upper() + rule[1:]


def clauses(sentences: list[str]) -> Iterator[Clause]:
    under_heading = False  # "From now on:" reaches over the list below it
    for sentence in _with_afterwords(sentences):
        yield from _of_sentence(sentence, under_heading)
        under_heading = under_heading or (sentence.endswith(":") and bool(_HENCEFORTH.search(sentence)))


def unframe(words: str) -> tuple[str, bool]:
    """The command within "could you please ...", and whether there was such a frame."""
    words, frames = trim(words), 0
    while (framed := _FRAME.match(words)) and frames < 3:
        words, frames = (framed[1] or "") + trim(words[framed.end() :]), frames + 1
    if frames:  # "I'd rather you kept ..."
        words = _PAST.sub(lambda past: past[1] + _PLAIN_FORMS.get(past[2].lower(), past[2]), words)
    return words, frames > 0


def _with_afterwords(sentences: list[str]) -> list[str]:
    """A lone "Ever." or "From now on." belongs to the sentence before it."""
    joined: list[str] = []
    for sentence in sentences:
        if joined and not joined[-1].endswith("?") and _AFTERWORD.fullmatch(sentence):
            joined[-1] = f"{joined[-1].rstrip('.!;')}, {_FOR_EMPHASIS.sub('', sentence)}"
        elif _CLOSING_EVER.search(sentence) and _BAN.search(sentence) and not _SUPERLATIVE.search(sentence):
            joined.append(_CLOSING_EVER.sub(", ", sentence))  # "no emojis ever", but not "the worst joke ever"
        else:
            joined.append(sentence)
    return joined


def _of_sentence(sentence: str, henceforth: bool) -> Iterator[Clause]:
    body = trim(sentence)
    if opening := _HENCEFORTH.match(body):
        body = trim(body[opening.end() :])
        henceforth = henceforth or not opens_one_task(opening[0].strip(" ,:"), unframe(body)[0])
    body, this_once = _THIS_ONCE.subn("", body)
    body, habitual = _AS_A_HABIT.subn("", trim(body))
    condition = ""
    if conditional := _LEADING_CONDITION.match(body):
        condition, body = (part.strip() for part in conditional.groups() if part)
    addressed, recurring = bool(PLEASE.search(sentence) or _HINTED.search(sentence)), bool(_RECURRING.search(condition))
    if condition.lower().startswith("if ") and (sentence.endswith("?") or _ASKS_WHAT_HAPPENS.match(body)):
        recurring = False  # "if I send a list, can you sort it?" asks about one list
    pleaded = addressed or bool(_PLEADS.search(body) or _ALL_YOU_WRITE.search(sentence))
    pieces = list(_pieces(body))
    confined = this_once > 0 or bool(_LOCAL.match(trim(sentence)) and not _HENCEFORTH.search(sentence))
    for position, piece in enumerate(pieces):
        words, framed = _plain_command(piece)
        addressed = addressed or framed
        is_command = bool(COMMAND.match(words))
        # A later "from now on" covers the commands before it, but not a remark: "I moved, so use metric from now on".
        henceforth = henceforth or any(_lasts(later) for later in (pieces[position:] if is_command else [piece]))
        recurring = recurring or bool(_ALWAYS.match(words) or (is_command and _RECURRING.search(words)))
        only_asks = sentence.endswith("?") and not addressed and (is_command or words.startswith("enough with"))
        if words and not only_asks:
            yield Clause(words, condition, henceforth, recurring, confined, addressed, habitual > 0, pleaded)
        recurring = recurring and is_command


def _pieces(body: str) -> Iterator[str]:
    """Cut before each new command or remark. In "I get up and go running", "go" starts neither."""
    start = 0
    for boundary in _BOUNDARY.finditer(body):
        piece, rest = body[start : boundary.start()], body[boundary.end() :]
        shares_subject = boundary[0] == " and " and _HAS_A_SUBJECT.match(piece) and COMMAND.match(rest)
        if _HENCEFORTH.fullmatch(rest) or _HENCEFORTH.fullmatch(piece) or _EVER.match(rest):
            continue
        if not shares_subject or _FRAME.match(piece):
            yield piece
            start = boundary.end()
    yield body[start:]


def _lasts(piece: str) -> bool:
    """In "explain how work will change in the future", the closing words belong to the question."""
    marker = _HENCEFORTH.search(piece)
    if not marker:
        return False
    before = unframe(piece[: marker.start()])[0]
    if not marker[0].startswith(",") and is_part_of_the_request(before, marker[0].strip(" ,:")):
        return False
    opens = marker.end() < len(piece) and not COMMAND.match(unframe(piece)[0])
    if opens or _UNMISTAKABLE_HENCEFORTH.search(marker[0]):
        return True
    command = _plain_command(piece)[0]
    return bool(_OF_MANNER.match(command) or BY_COMPARISON.match(command)) or read_style(command).is_pure_style


def _plain_command(piece: str) -> tuple[str, bool]:
    words, framed = unframe(_REASON.sub("", _HENCEFORTH.sub("", piece)))
    for phrasing, plain in _RECASTS:
        words = phrasing.sub(plain, words)
    return words, framed
