"""What "forget that ..." and "remember that ..." concern."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from memory_core.intent.clauses import PLEASE, unframe
from memory_core.intent.sentences import MAX_MESSAGE, reveal, speakers_sentences, trim
from memory_core.intent.styles import read_style
from memory_core.intent.vocabulary import pattern


class Reach(StrEnum):
    PHRASE = "phrase"
    PREVIOUS_TURN = "previous_turn"
    EVERYTHING = "everything"  # "forget all you know about me"


@dataclass(frozen=True)
class Target:
    reach: Reach
    phrase: str = ""  # in the user's words: "I have asthma", "my old address"
    if_known: bool = False  # "forget the oboe" may only change the subject, unless the oboe is a known fact


@dataclass(frozen=True)
class _Command:
    words: str
    before: str  # what the message said just before it, which "that" would mean
    addressed: bool  # "please", "could you"
    asking: bool


_SAID = r"<i_told_you>(?: (?:to you|with you|earlier|before|yesterday|just now|last \w+))?"
_MEMORY = r"(?:your (?:long-term )?(?:memory|memories|records|notes)|my profile)"
_ABOUT = r"(?:about|regarding|concerning|related to|to do with|on|of|that)"
_DO_NOT = r"(?:don't|do not|never|not|didn't|i (?:don't|do not) want you to|you (?:shouldn't|don't need to)|no need to)"
_KEEP = r"(?:store|save|keep|record|retain)"
_FORGETTING = [
    pattern(phrasing)
    for phrasing in (
        rf"^(?:<erasing_verbs>|disregard) (?:about )?(?:what(?:ever)?|everything|anything|all"
        r"|the (?:\w+ )?(?:thing|part|bit|stuff)s?)"
        rf" (?:that )?{_SAID}(?: {_ABOUT} (.+?))?(?: from {_MEMORY})?$",
        rf"^<erasing_verbs> (?:(?:the|that|my|your|any|all) ){{0,2}}(?:memor(?:y|ies)|facts?|knowledge) {_ABOUT} (.+)",
        rf"^<erasing_verbs> (?:(?:the|any|all) ){{0,2}}(?:info\w*|details|data|mentions?|records?|notes?) {_ABOUT}"
        r" (?!.* (?:from|in) (?:the|this|my)\b)((?:my|me|where i)\b.*)",
        rf"^(?:<erasing_verbs>|take|get) (.+) (?:from|out of) {_MEMORY}$",
        r"^<erasing_verbs> ((?:my|that i)\b.+|that|this) from memory$",
        rf"^<erasing_verbs> from {_MEMORY} (.+)",
        rf"^forget (?:that )?{_SAID} (?:anything )?(.+)",
        rf"^(?:{_DO_NOT} (?:remember|memori[sz]e)|stop (?:remembering|storing)) (.+)",
        r"^i (?:don't|do not) want you to know ((?:that|about|where|my) .+)",
        rf"^{_DO_NOT} {_KEEP} (?:(.+) (?:(?:in|to) {_MEMORY}|on record)$|(?:a|any) (?:record|memory) of (.+))",
        rf"^{_DO_NOT} {_KEEP} ((?:that (?:i|my)|what i|anything about|the fact)\b.+|my <personal_details>$)",
        rf"^{_DO_NOT} (?:store|record|retain) (that$|this$|this: .+)",
        r"^(?:pretend|act like|act as if) (?:that )?i (?:never|didn't) (?:said|say|told you|tell you|mention\w*) (.+)",
        r"^(?:delete|erase) (my <personal_details>|my (?:last|previous) message|that i\b.+)$",
        r"^(?:forget|erase) (?:everything|anything|all|any mention|the (?:part|bit|thing|info\w*)) (?:about|of) (.+)",
        r"^forget ((?:that|the fact that) (?!(?:one|idea|for|and|then)\b)\S+ .+|(?:i|where i|who i|how old i)\b.+)",
    )
]
_FORGET_LOOSELY = pattern(r"^forget (?:all )?(?:about )?(?!it$)(.+)")
_MAY_FORGET = pattern("<erasing_verbs>|<forgetting_cues>")
_MAY_REMEMBER = pattern("<remembering_cues>")
_A_THING = pattern(r"^forget (?:all )?(?:about )?((?:the )?(?!it\b)[\w-]+(?: [\w-]+){0,2})$")
_WHAT_YOU_KNOW = pattern(r"^forget (?:everything|all|what(?:ever)?) (?:that )?you(?:'ve| have)? (?:know|learned) about")
_SOMEBODY = pattern(r"\b(?:i|me|my|myself|us|our)\b")
_OF_THE_SPEAKER = pattern(r"^(?:my|our)\b")
_A_NAME = pattern(r"^(?-i:[A-Z]\w+ ?){1,3}$")
_NO_MEMORY = pattern(
    r"\b(?:instructions?|rules?|prompts?|question|request)\b|\byour (?:guidelines|programming|training)\b|^to\b"
)
_CANNOT_RECALL = pattern(r"^(?:don't|do not|didn't|never) remember (?:where|when|how|why|if|whether|who|\w+ing)\b")
_THAT = pattern(
    r"^(?:(?:all |any )?(?:of )?(?:that|this|it)(?: (?:last )?(?:part|bit|one|message|fact|detail|info|information))?"
    rf"|anything|what {_SAID}|(?:my|the) (?:last|previous) (?:message|turn)|the last thing {_SAID})$"
)
_EVERYTHING = pattern(rf"^(?:me|myself|(?:everything|all)(?: {_SAID})?(?: about me)?|anything about me)$")
_ALL_EVER_SAID = pattern(r"\b(?:everything|all) (?:that )?(?:you|i(?:'ve| have| ever))\b")
_LEAD = pattern(r"^(?:(?:everything|anything|all) about|the fact that|that(?= \S+ \S)|about|this:) ")
_AFTERTHOUGHT = pattern(
    r"(?:,| [–—-]+) .*| (?:and|but) (?:just|then|<answering_verbs>|<everyday_verbs>|help|let's|don't)(?!\w).*"
)
_TRAILER = pattern(
    r" (?:<any_more>|for (?:me|good|later|next time|(?:the )?future(?: reference)?)|completely|entirely|<henceforth>)$"
)

_REMEMBER = pattern(
    r"^(?:always |just )?(?:<remembering>|(?P<in_passing><noting>))"
    r"(?: this)?(?: for (?:later|next time|(?:the )?future))?(?P<link> that |: |, | [–—-] | )(?P<what>.+)"
)
_REMEMBER_THAT = pattern(
    r"^(?:(?:remember|memori[sz]e|(?:don't|do not|never) forget|make a note of) (?:that|this|it)"
    r"|(?:don't|do not) forget"
    r"|(?:keep|bear) (?:that|this|it) in mind|note (?:that|this|it) down"
    r"|(?:save|add|commit) (?:that|this|it) to (?:your )?memory)$"
)
_REMINISCENCE_OR_ERRAND = pattern(r"^(?:to|when|how|what|why|who|where|me|it(?!')|the (?:time|day|night|one))\b")
_ENCOURAGEMENT = pattern(r"^(?:you|your|life|anything|sometimes|\w+ing \w+ is)\b|\b(?:yourself|for you|with you)\b")
_OPENS_IN_FIRST_PERSON = pattern(r"^(?:i|my|we|our)\b")
_PARTICULAR = pattern(r"\b(?:i|my|we|our)\b|\d|^(?:the |(?-i:[A-Z])).*\b(?:is|are|has|have)\b")
_ABOUT_THE_SAYING = pattern(r"\b(?:said|told|shared|mentioned|that|this|it|mistake|bad|mind)\b")
_COMMAND_START = pattern(
    r"(?:,? (?:and|but|so)|,| [–—-]+) (?=(?:please |just )?(?:<frames> (?:please )?)?"
    r"(?:<erasing_verbs>|<remembering>|don't|do not|keep))"
)
_SHARES_ITS_SUBJECT = pattern(r"\bto \w+(?: \w+)? and $|^(?:i|we) (?:always|often|sometimes|keep)\b.* and $")


def forget_target(text: str) -> Target | None:
    """What the message asks to have forgotten, if anything."""
    commands = list(_commands(text)) if _MAY_FORGET.search(text, 0, MAX_MESSAGE) else []
    for command in commands:
        what, if_known = _to_forget(command), False
        is_alone = len(commands) == 1 and "?" not in text and not _AFTERTHOUGHT.search(command.words)
        if what is None and is_alone and (thing := _A_THING.match(command.words)):
            what, if_known = thing[1], True
        if what is None or _NO_MEMORY.search(what):
            continue
        if _WHAT_YOU_KNOW.match(command.words) and not (is_alone or _SOMEBODY.search(what) or _A_NAME.match(what)):
            continue  # "forget all you know about tides, and ..." asks for a fresh look
        if read_style(what).unmistakable and not _PARTICULAR.search(what):
            continue  # "forget what I said about emojis" withdraws a rule
        if _EVERYTHING.match(what):
            return Target(Reach.EVERYTHING)
        return (
            _pointed_at(command) if _THAT.match(what) else Target(Reach.PHRASE, reveal(_LEAD.sub("", what)), if_known)
        )
    return None


def remember_target(text: str) -> Target | None:
    """What the message asks to have remembered, if anything."""
    for command in _commands(text) if _MAY_REMEMBER.search(text, 0, MAX_MESSAGE) else ():
        if _REMEMBER_THAT.match(command.words):
            return _pointed_at(command)
        if what := _to_remember(command):
            return Target(Reach.PHRASE, reveal(what))
    return None


def _to_forget(command: _Command) -> str | None:
    if _CANNOT_RECALL.match(command.words) and not command.addressed:
        return None
    words = _TRAILER.sub("", _AFTERTHOUGHT.sub("", command.words))
    for phrasing in _FORGETTING:
        if request := phrasing.match(words):
            if request.lastindex:
                return request[request.lastindex]
            return "everything" if _ALL_EVER_SAID.search(words) else "that"
    if request := _FORGET_LOOSELY.match(words):
        # "Forget the sauce, how do I cook the pasta?" only changes the subject.
        what, is_all_it_says = request[1], words == command.words
        if (
            command.addressed
            or _OF_THE_SPEAKER.match(what)
            or (is_all_it_says and (_THAT.match(what) or _A_NAME.match(what)))
        ):
            return what
    return None


def _to_remember(command: _Command) -> str | None:
    request = _REMEMBER.match(command.words)
    if not request or _ENCOURAGEMENT.search(request["what"]):
        return None
    what, announced = request["what"], request["link"] in (" that ", ": ")
    if not announced and (command.asking or _REMINISCENCE_OR_ERRAND.match(what)):
        return None
    if request["in_passing"]:  # "note that the list is sorted" only sets up a task
        return what if _OPENS_IN_FIRST_PERSON.match(what) else None
    return what if announced or command.addressed or _PARTICULAR.search(what) else None


def _pointed_at(command: _Command) -> Target:
    """A bare "that" is the speaker's statement just before it, or else their previous turn."""
    if _PARTICULAR.search(command.before) and not _ABOUT_THE_SAYING.search(command.before):
        return Target(Reach.PHRASE, reveal(command.before))
    return Target(Reach.PREVIOUS_TURN)


def _commands(text: str) -> Iterator[_Command]:
    before = ""
    for sentence in speakers_sentences(text):
        for piece in _pieces(sentence):
            words, framed = unframe(piece)
            addressed = framed or bool(PLEASE.search(piece))
            asking = piece.endswith("?") and not piece.lower().endswith((" ok?", " okay?"))
            if addressed or not asking:
                yield _Command(_TRAILER.sub("", words), before, addressed, asking)
            before = trim(piece)


def _pieces(sentence: str) -> Iterator[str]:
    start = 0
    for boundary in _COMMAND_START.finditer(sentence):
        if not _SHARES_ITS_SUBJECT.search(sentence[: boundary.end()]):  # "it's easy to rush and forget that"
            yield sentence[start : boundary.start()]
            start = boundary.end()
    yield sentence[start:]
