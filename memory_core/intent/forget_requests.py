"""What "forget that ..." concerns."""

from memory_core.intent.memory_requests import PARTICULAR, Command, Reach, Target, commands, pointed_at
from memory_core.intent.sentences import MAX_MESSAGE, own_prose, reveal, trim
from memory_core.intent.setting_aside import is_set_aside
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
        rf"^{_DO_NOT} (?:store|record|retain) (that$|this$|this: .+)",
        rf"^{_DO_NOT} save (this: (?:i|my|we|our)\b.+)",
        r"^(?:pretend|act like|act as if) (?:that )?i (?:never|didn't) (?:said|say|told you|tell you|mention\w*) (.+)",
        r"^(?:pretend|act like) you (?:never|didn't) (?:heard?|saw|see) (that|this)$",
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
    rf"^(?:(?:forget(?: about)?|delete|erase|wipe|clear|purge|{_DO_NOT} (?:{_KEEP}|remember))"
    rf" (?:{_THIS_CHAT}|the (?:whole|entire) <chats>)(?: (?:ever )?happened| so far)?"
    rf"|<erasing_verbs> {_THIS_CHAT} from {_MEMORY}"
    r"|(?:forget|pretend) (?:that )?(?:we (?:ever |never )?had this <chats>|this <chats> never happened))$"
)
_OF_TODAY = pattern(rf"^(?:forget|delete|erase) (?:everything|all) (?:that )?{_SAID} today$")
_OF_ALL_MEMORY = pattern(
    r"^(?:forget|delete|erase|wipe|clear|purge|reset) "
    r"(?:(?:all (?:of )?)?your (?:whole |entire |long-term )?memor(?:y|ies)"
    r"(?: clean| of me| about me)?|all (?:of )?our (?:past |previous )?(?:chats|conversations))$"
)
_DESTROYS = pattern(r"^(?:delete|erase|wipe|purge|don't|do not)\b")
_OWN_REASON = pattern(r"\W*(?:i'm|i am|my)\b")
_OF_ME = pattern(r" (?:of|about) me$")
_FOR_KEEPS = pattern(r"(?:memory|<chats>),? <for_ever>|<privacy>")
_THANKS = pattern(r"thanks?(?: you)?|thx|cheers")
_IT = r"(?:(?:any|all) of )?(?:this|that|it)(?: (?:last )?(?:part|bit|info|information|detail))?"
_DO_NOT_SAVE = pattern(rf"^{_DO_NOT} (?:save|store|record|retain)(?: or \w+)? {_IT}(?: anywhere| though)?$")
_OFF_THE_RECORD = pattern(
    rf"^(?:keep {_IT} |(?:this|that)(?:'s| is| was| stays) )(?:all |strictly )?off the record(?:$|:)"
)
_CONFIDES = pattern(r"^(?:strictly |just )?off the record\b[,:]?(?: but)? (?=i\b|my\b)")
_OF_STORAGE = pattern("<saved_things>")
_STARTS = r"(?:^|[.,!] |but )"
_OF_MY_LIFE = pattern(rf"{_STARTS}(?:i (?:earn|owe)|my (?:<personal_details>|<relatives>|rent) (?:is|was|has|had))\b")
_OF_MYSELF = pattern(
    rf"{_STARTS}(?:i(?:'m| am| was)(?! (?:just|only|not|done|wrong|sorry|serious|\w+ing)\b)|i(?:'ve| have) been"
    r"|i (?:have|had)(?! (?:to|an?|the|this|some|no|\d+)\b)|i (?:live|take))\b"
)
_PRIVACY = pattern(r"(?!(?:it's|it is|this is) private)<privacy>")  # so may a key be, or a field
_OF_THE_SAYING = pattern(
    r"<privacy>|\b(?:scratch that|never ?mind|mistake|my bad|regret|sorry|embarrassed|oops|thanks)\b"
)
_TELLS_NEXT = pattern(r"\bthis(?:,? but | is off the record: )((?:i|my)\b.+)")
_IS_NEWS = pattern(r"i have (?!an? )")
_FIRST_PERSON = pattern(r"i\b|my\b")
_OF_HEARTACHE = pattern(r"\W+(?:it (?:still hurts|hurts (?:too|so) much)|we (?:broke|split) up)")
_A_SECRET = pattern("<secrets>$")
_MY_NUMBER = pattern(r"\b(?:my|our) (?:\S{1,20} ){0,2}number|^number|number(?: is|'s|:)? \d|\d(?:[ ().-]{0,2}\d){4}")


def forget_target(text: str) -> Target | None:
    """What the message asks to have forgotten, if anything."""
    for command in commands(text) if _MAY_FORGET.search(text, 0, MAX_MESSAGE) else ():
        if is_set_aside(command):
            continue
        if target := _wholesale(command) or _named(command, "?" in text) or _off_the_record(command):
            return target
    return None


def discloses(text: str, states_a_fact: bool = True) -> bool:
    """Whether the speaker tells of themselves, so that "don't save it" cannot mean a file or its like."""
    prose = own_prose(text)
    lines = map(trim, prose.splitlines())
    tells = any(_OF_MY_LIFE.search(line) or (states_a_fact and _OF_MYSELF.search(line)) for line in lines)
    return tells and not _OF_STORAGE.search(prose)


def names_a_secret(phrase: str) -> bool:
    return bool(_A_SECRET.search(phrase))


def may_tell_of(text: str, phrase: str) -> bool:
    """Whether a text that has the phrase's words means the same by them: a prime number is not "my number"."""
    return phrase.lower() != "my number" or bool(_MY_NUMBER.search(text))


def _wholesale(command: Command) -> Target | None:
    """Amid other talk, "clear your memory" and "forget this chat" only ask for a fresh look."""
    core = command.core
    goes_on = command.afterthought or not all(map(_THANKS.fullmatch, command.later))
    is_meant = not (command.earlier or goes_on) or bool(_FOR_KEEPS.search(command.message))
    if _OF_ALL_MEMORY.match(core):
        return Target(Reach.EVERYTHING) if is_meant or _OF_ME.search(core) else None
    gives_a_reason = _DESTROYS.match(core) and _OWN_REASON.match(command.afterthought) and not command.later
    is_meant = is_meant or (all(map(discloses, command.earlier)) and bool(gives_a_reason or not goes_on))
    if is_meant and _OF_THE_CONVERSATION.match(core):
        return Target(Reach.CONVERSATION)
    return Target(Reach.TODAY) if is_meant and _OF_TODAY.match(core) else None


def _off_the_record(command: Command) -> Target | None:
    if _CONFIDES.match(command.words):
        return Target(Reach.THIS_TURN)
    is_off_the_record = _OFF_THE_RECORD.match(command.core)
    if not (is_off_the_record or _DO_NOT_SAVE.match(command.core)):
        return None
    if remarks := [remark for remark in command.earlier if not _OF_THE_SAYING.search(remark)]:
        # Otherwise "it" is some thing that the message has named.
        is_told = discloses(remarks[-1]) or ("this" in command.core.lower() and _FIRST_PERSON.match(remarks[-1]))
        target = pointed_at(command)
        return (target if target.reach is Reach.PHRASE else Target(Reach.THIS_TURN)) if is_told else None
    if told := _TELLS_NEXT.search(command.words):
        return Target(Reach.THIS_TURN, if_known=not _IS_NEWS.match(told[1]))
    if is_off_the_record or _PRIVACY.search(command.message):
        return Target(Reach.PREVIOUS_TURN)
    return None if _OF_STORAGE.search(command.message) else Target(Reach.PREVIOUS_TURN, if_known=True)


def _named(command: Command, has_question: bool) -> Target | None:
    what, if_known = _to_forget(command), False
    is_alone = not (has_question or command.earlier or command.later or command.afterthought)
    if what is None and is_alone and (thing := _A_THING.match(command.words)):
        what, if_known = thing[1], True
    if what is None and _OF_HEARTACHE.fullmatch(command.afterthought) and (thing := _A_THING.match(command.core)):
        return Target(Reach.PHRASE, reveal(thing[1]), if_person=True)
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
        if command.addressed or _OF_THE_SPEAKER.match(what):
            return what
        # "Forget the sauce, how do I cook the pasta?" only changes the subject.
        if is_all_it_says and (_THAT.match(what) or _A_NAME.match(what)):
            return what
    return None


def _meant_by_that(command: Command) -> Target:
    told = _TELLS_NEXT.search(command.words)
    return Target(Reach.THIS_TURN) if told and _IS_NEWS.match(told[1]) else pointed_at(command)
