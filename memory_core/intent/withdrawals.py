"""Clauses that take a rule back: by naming it, by letting the assistant off, or by telling it to stop."""

from memory_core.intent.clauses import COMMAND, SAYING, Clause, clauses, unframe
from memory_core.intent.sentences import speakers_sentences
from memory_core.intent.styles import UNSPOKEN_NAME, read_style
from memory_core.intent.vocabulary import pattern
from memory_core.intent.wish import Wish, Withdrawal

_RULE = r"(?:rule|instruction|preference|requirement|restriction)"
_REVOKE = r"^(?:you can )?<revoking_verbs>"
_FOR_GOOD = r"(?!ignore|disregard)"
_REVOKES_ALL = pattern(
    rf"{_REVOKE} (?:all (?:of )?(?:my|the|your|those|these)|my|all) (?:standing |style )?rules(?: i (?:gave you|set))?$"
    # To ignore instructions is for one task.
    rf"|{_FOR_GOOD}{_REVOKE} (?:all )?(?:my|your) (?:standing|custom|saved) instructions$"
    rf"|{_FOR_GOOD}{_REVOKE} (?:all (?:of )?(?:the )?|every )(?:rule|instruction)s? "
    r"(?:that )?i(?:'ve| have)? (?:ever )?g[ai]ven? you$"
)
_OWN_VOICE = pattern(
    r"^(?:you (?:can|may) (?:talk|speak) normally|(?:you (?:can|may) )?(?:(?:go|switch) )?back to "
    r"(?:(?:talk|speak)ing normally|your (?:normal|usual|regular|old) (?:self|voice|tone)))(?: again| now)?$"
)
_UNDOING_CUE = pattern(r"<revoking_verbs>|\b(?:scratch|nvm|jk|kidding|joking|back|mind)\b")
_UNDOES = pattern(r"(?:(?:cancel|undo|scrap|scratch|forget|ignore|disregard) that|i take (?:that|it) back)(?:$| [–—-])")
_SHRUGS_OFF = pattern(
    r"(?:never ?mind|nvm|jk|(?:just|only|i was(?: just| only)?) (?:kidding|joking)|i changed my mind|go back to normal)"
)
_OFFERS = pattern(
    r"[?？]|```|\b(?:let me know|i(?:'ve| have| also| \w+ed)|(?!noted)\w+ed (?:the|\d+)|here(?:'s| is| are))\b"
)
_SAYS_MORE = pattern(r"[.!?;]\s|[\n`]")
_JOINS = pattern(r"[,:]| (?:and|also|then|but|[–—-]) ")
MAX_UNDOING = 200  # characters; a longer message has moved on to something else
_REVOKES_LATEST = pattern(rf"{_REVOKE} (?:that|this|(?:that|the|my) (?:last|latest|previous)) (?:rule|instruction)$")
_REVOKES_NAMED = pattern(
    rf"{_REVOKE} (?:the|that|my) (?:(?:earlier )?{_RULE} (?:about|on|to|for|of|regarding|that) (.+)|(.+) {_RULE})$"
    rf"|^(?:the|that|my) (.{{1,40}}) {_RULE} (?:no longer applies|doesn't apply|is over|is cancell?ed)"
)
_TAKES_BACK = pattern(
    rf"{_REVOKE} (?:what i (?:said|asked|told you) about (.+)|(?:the|that) (.+) thing$)|^(?:forget|never ?mind) (.+)"
    r"|^i(?:'ve| have)? changed my mind (?:about|on) (.+)"
)
_RELEASE = pattern(
    r"^(?:you (?:don't|do not|no longer) (?:need|have) to|you needn't"
    r"|(?:there's |there is )?no (?:more )?need (?:to|for)"
    r"|i (?:no longer|don't|do not) (?:need|want)(?: you to)?|you (?:can|may) (?:stop|quit|drop|skip)) (.+)"
)
_PLAINLY_RELEASES = pattern(r"^you |\bno longer\b")
_PERMISSION = pattern(
    r"^(?:you (?:can|may)|feel free to|it's (?:ok|okay|fine) to) (.+) (?:again|now)$"
    r"|^(.{1,40}) (?:is|are) (?:fine|ok|okay|allowed) (?:again|now)$"
    r"|^(?:(?:you (?:can|may) )?(?:go|switch|change|revert) )?back to (.+)"
)
_LASTING_PERMISSION = pattern(r"^(?:you (?:can|may)|feel free to|it's (?:ok|okay|fine) to) (.+)")
_STOP = pattern(r"^(?:stop|quit) (?:\w+ing|with|the)\b|^(?P<for_good>no more) (?!than)|^enough (?:with|of) ")
_STOP_SAYING = pattern(r"^\w+ (?:mention|suggest|recommend|say|ask|repeat|remind|lectur|sign|tell)(?:ing)?\b")
_DO_NOT = pattern(r"^(?:don't|no longer) ")
_ANY_MORE = pattern(r",? <any_more>")
_ANSWERING = pattern("<answering_verbs>|<manner_verbs>")


def read_withdrawal(clause: Clause) -> Wish | None:
    if clause.this_once:
        return None
    words, any_more = _ANY_MORE.subn("", clause.words)
    lasting = clause.henceforth or any_more > 0
    return _revocation(words) or _release(words, lasting) or _stop(clause, words, lasting, any_more > 0)


def takes_back(text: str, previous: str, reply: str) -> bool:
    """Whether the message calls off the previous one. "Never mind" does so only where nothing else is said."""
    if max(len(text), len(previous)) > MAX_UNDOING or not _UNDOING_CUE.search(text):
        return False
    if _OFFERS.search(reply) or not _says_one_thing(previous):
        return False  # "that" may be the offer, or the other thing
    pieces = (piece for sentence in speakers_sentences(text) for piece in sentence.split(","))
    parts = [words for piece in pieces if (words := unframe(piece)[0]) and words.lower() != "no"]
    return bool(parts) and (any(map(_UNDOES.match, parts[:2])) or all(map(_SHRUGS_OFF.fullmatch, parts)))


def _says_one_thing(text: str) -> bool:
    said = list(clauses(speakers_sentences(text)))
    return len(said) == 1 and not _SAYS_MORE.search(text.strip()) and not _JOINS.search(said[0].words)


def _revocation(words: str) -> Wish | None:
    if _REVOKES_ALL.match(words):
        return Wish.lifting("", Withdrawal.ALL)
    if _REVOKES_LATEST.match(words):
        return Wish.lifting("", Withdrawal.LATEST)
    if _OWN_VOICE.match(words):
        return Wish.lifting("", Withdrawal.VOICE)
    if named := _REVOKES_NAMED.match(words):
        return Wish.lifting(named[named.lastindex or 0], Withdrawal.NAMED)
    if (hinted := _TAKES_BACK.match(words)) and read_style(subject := hinted[hinted.lastindex or 0]).is_pure_style:
        return Wish.lifting(subject, Withdrawal.NAMED)
    return None


def _release(words: str, lasting: bool) -> Wish | None:
    """The assistant is let off something, or allowed it again. That asks for nothing new."""
    if (released := _RELEASE.match(words)) and (lasting or _PLAINLY_RELEASES.search(words)):
        return Wish.lifting(f"don't {released[1]}", Withdrawal.OPPOSING)
    if permitted := _PERMISSION.match(words):
        subject = permitted[permitted.lastindex or 0]
        if read_style(subject).is_pure_style or _ANSWERING.match(permitted[1] or ""):
            return Wish.lifting(subject, Withdrawal.OPPOSING)
    if lasting and (permitted := _LASTING_PERMISSION.match(words)) and read_style(permitted[1]).is_pure_style:
        return Wish.lifting(permitted[1], Withdrawal.OPPOSING)
    return None


def _stop(clause: Clause, words: str, lasting: bool, any_more: bool) -> Wish | None:
    stop = _STOP.match(words)
    if not (stop or (any_more and _DO_NOT.match(words))) or SAYING.search(words):
        return None
    reading = read_style(words)
    names_a_habit = reading.is_pure_style or (_STOP_SAYING.match(words) and reading.stance.subject)
    if (names_a_habit and reading.stance.choice != UNSPOKEN_NAME) or clause.henceforth:
        rule = clause.as_rule(words if COMMAND.match(words) else reading.stock_rule or words)
        return Wish.stating(rule, standing=lasting or bool(stop and stop["for_good"]), withdraws=Withdrawal.OPPOSING)
    # "Stop ending with a riddle" may lift a rule, but "stop the server" must never become one.
    return Wish.lifting(words, Withdrawal.OPPOSING) if reading.stance.subject or reading.is_pure_style else None
