"""What "remember that ..." concerns."""

from memory_core.intent.memory_requests import PARTICULAR, Command, Reach, Target, commands, pointed_at
from memory_core.intent.sentences import MAX_MESSAGE, reveal
from memory_core.intent.vocabulary import pattern

_MAY_REMEMBER = pattern("<remembering_cues>")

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


def remember_target(text: str) -> Target | None:
    """What the message asks to have remembered, if anything."""
    for command in commands(text) if _MAY_REMEMBER.search(text, 0, MAX_MESSAGE) else ():
        if _REMEMBER_THAT.match(command.words):
            return pointed_at(command)
        if what := _to_remember(command):
            return Target(Reach.PHRASE, reveal(what))
    return None


def _to_remember(command: Command) -> str | None:
    request = _REMEMBER.match(command.words)
    if not request or _ENCOURAGEMENT.search(request["what"]):
        return None
    what, announced = request["what"], request["link"] in (" that ", ": ")
    if not announced and (command.asking or _REMINISCENCE_OR_ERRAND.match(what)):
        return None
    if request["in_passing"]:  # "note that the list is sorted" only sets up a task
        return what if _OPENS_IN_FIRST_PERSON.match(what) else None
    return what if announced or command.addressed or PARTICULAR.search(what) else None
