"""What "forget that ..." concerns."""

from dataclasses import replace

from memory_core.intent.memory_requests import PARTICULAR, Command, Reach, Target, commands, pointed_at
from memory_core.intent.sentences import MAX_MESSAGE, reveal, trim
from memory_core.intent.setting_aside import is_for_keeps, is_for_the_moment, moves_on
from memory_core.intent.styles import read_style
from memory_core.intent.vocabulary import pattern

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
        rf"^{_DO_NOT} (?:save|store|record|retain) (this: (?:i|my|we|our)\b.+)",
        r"^(?:pretend|act like|act as if) (?:that )?i (?:never|didn't) (?:said|say|told you|tell you|mention\w*) (.+)",
        r"^(?:pretend|act like) you (?:never|didn't) (?:heard?|saw|see|read) (that|this|it)$",
        r"^(?:delete|erase) (my <personal_details>|my (?:last|previous) message|that i\b.+)$",
        r"^(?:forget|erase) (?:everything|anything|all|any mention|the (?:part|bit|thing|info\w*)) (?:about|of) (.+)",
        r"^forget ((?:that|the fact that) (?!(?:one|idea|for|and|then)\b)\S+ .+|(?:i|where i|who i|how old i)\b.+)",
    )
]
_FORGET_LOOSELY = pattern(r"^forget (?:all )?(?:about )?(?!it$)(.+)")
_MAY_FORGET = pattern("<erasing_verbs>|<forgetting_cues>|<mistyped_forget>")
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

_THIS_CHAT = (
    rf"(?:(?:all|any|everything|anything) (?:{_SAID} )?(?:of|from|in) )?"
    r"(?:this|our|today's)(?: whole| entire| current)? <chats>"
)
_OF_THE_CONVERSATION = pattern(
    rf"^(?:(?:forget(?: about)?|delete|erase|wipe|clear|purge|{_DO_NOT} (?:{_KEEP}|remember|log))"
    rf" (?:{_THIS_CHAT}|the (?:whole|entire) <chats>)(?: (?:ever )?happened| so far)?"
    rf"|<erasing_verbs> {_THIS_CHAT} from {_MEMORY}"
    r"|(?:forget|pretend) (?:that )?(?:we (?:ever |never )?had this <chats>|this <chats> never happened))$"
)
_OF_ALL_MEMORY = pattern(
    r"^(?:forget|delete|erase|wipe|clear|purge|reset) "
    r"(?:(?:all (?:of )?)?your (?:whole |entire |long-term )?memor(?:y|ies)"
    r"(?: clean| of me| about me)?|all (?:of )?our (?:past |previous )?(?:chats|conversations))$"
)
_SETS_A_TASK = pattern(r"\W+(?:and|then|let's) (?!start (?:over|again|a?fresh|from scratch)$)")
_IT = r"(?:(?:any|all) of )?(?:this|that|it)(?: (?:last )?(?:part|bit|info|information|detail))?"
_DO_NOT_SAVE = pattern(rf"^{_DO_NOT} (?:save|store|record|retain|log)(?: or \w+)? {_IT}(?: anywhere| though)?$")
_OFF_THE_RECORD = pattern(
    rf"^(?:keep {_IT} |(?:this|that|it)(?:'s| is| was| stays) )(?:all |strictly )?off the record(?:$|:)"
)
_CONFIDES = pattern(r"^(?:strictly |just )?off the record\b[,:]?(?: but)? (?=i\b|my\b)")
_OF_STORAGE = pattern("<saved_things>")
_TELLS = pattern(r"\b(?:i|my|we|our)\b|\d")
_EXPLAINS_ITSELF = pattern(
    r"<for_keeps>|\b(?:(?:said|told you|shared|mentioned|sent|typed) (?:that|this|it)|mistake|my bad|my mind|mean to"
    r"|i (?:don't|do not) want|i'd rather|i take|i was (?:just|only)|venting)\b"
)
_MY_DETAIL = pattern("my (<everyday_details>)")
_AS_A_DETAIL = pattern(
    r"\b(?:my|our) (?:\S{1,20} ){0,2}(<everyday_details>)|\b(<everyday_details>|\w+(?='s))(?: is\b|'s|:)"
)
_THIS = pattern(r"\bthis\b")


def forget_target(text: str) -> Target | None:
    """What the message asks to have forgotten, if anything."""
    for command in commands(text) if _MAY_FORGET.search(text, 0, MAX_MESSAGE) else ():
        if is_for_the_moment(command):
            continue
        if target := _wholesale(command) or _off_the_record(command) or _named(command, "?" in text):
            return target
    return None


def is_about_storage(text: str) -> bool:
    """Whether a "don't save it" that follows this text would mean a file or its like."""
    return bool(_OF_STORAGE.search(text, 0, MAX_MESSAGE))


def may_tell_of(text: str, phrase: str) -> bool:
    """Whether a text that has the phrase's words means the same by them: a prime number is not "my number"."""
    detail = _MY_DETAIL.fullmatch(phrase)
    if detail is None:
        return True
    return any(each.lower() == detail[1].lower() for found in _AS_A_DETAIL.findall(text) for each in found)


def _wholesale(command: Command) -> Target | None:
    if _OF_THE_CONVERSATION.match(command.core):
        return Target(Reach.CONVERSATION)
    # "Clear your memory and start the essay again" asks for a fresh look.
    return (
        Target(Reach.EVERYTHING)
        if _OF_ALL_MEMORY.match(command.core) and not _SETS_A_TASK.match(command.afterthought)
        else None
    )


def _off_the_record(command: Command) -> Target | None:
    if _CONFIDES.match(command.words):
        return Target(Reach.THIS_TURN)
    if _OFF_THE_RECORD.match(command.core):
        return _meant_by_that(command)
    if not _DO_NOT_SAVE.match(command.core):
        return None
    target = _meant_by_that(command)
    if is_for_keeps(command):
        return target
    return None if is_about_storage(command.message) else replace(target, if_known=target.reach is Reach.PREVIOUS_TURN)


def _named(command: Command, has_question: bool) -> Target | None:
    what, if_known = _to_forget(command), False
    is_alone = not (has_question or command.earlier or command.later or command.afterthought)
    if what is None and is_alone and (thing := _A_THING.match(command.words)):
        what, if_known = thing[1], True
    if what is None or _NO_MEMORY.search(what):
        return None
    if _WHAT_YOU_KNOW.match(command.words) and not (is_alone or _SOMEBODY.search(what) or _A_NAME.match(what)):
        return None  # "forget all you know about tides, and ..." asks for a fresh look
    if read_style(what).unmistakable and not PARTICULAR.search(what):
        return None  # "forget what I said about emojis" withdraws a rule
    if _EVERYTHING.match(what):
        return Target(Reach.EVERYTHING)
    return _meant_by_that(command) if _THAT.match(what) else Target(Reach.PHRASE, reveal(_LEAD.sub("", what)), if_known)


def _to_forget(command: Command) -> str | None:
    if _CANNOT_RECALL.match(command.words) and not command.addressed:
        return None
    words = command.core
    for phrasing in _FORGETTING:
        if request := phrasing.match(words):
            if request.lastindex:
                return request[request.lastindex]
            return "everything" if _ALL_EVER_SAID.search(words) else "that"
    if request := _FORGET_LOOSELY.match(words):
        what, is_all_it_says = request[1], words == command.words
        if _THAT.match(what):
            return what if command.addressed or is_all_it_says else None
        # "Forget the sauce, how do I cook the pasta?" and "forget my job, let's talk holidays" only change the subject.
        if command.addressed or _OF_THE_SPEAKER.match(what) or (is_all_it_says and _A_NAME.match(what)):
            return None if moves_on(command) else what
    return None


def _meant_by_that(command: Command) -> Target:
    """What the message itself tells, if it does: before the request, or after one that says "this"."""
    target = pointed_at(command)
    if target.reach is Reach.PHRASE and not _EXPLAINS_ITSELF.search(target.phrase):
        return target
    ahead = (trim(command.afterthought), command.words.partition(": ")[2], *command.later)
    remarks = (*command.earlier, *(ahead if _THIS.search(command.core) else ()))
    tells = any(_TELLS.search(remark) and not _EXPLAINS_ITSELF.search(remark) for remark in remarks)
    return Target(Reach.THIS_TURN if tells else Reach.PREVIOUS_TURN)
