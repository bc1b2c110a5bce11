"""Tells a "from now on" that makes a wish last from one that is part of what is asked for."""

from memory_core.intent.styles import names_a_style
from memory_core.intent.vocabulary import pattern

_WITHIN_A_PHRASE = pattern(
    r"\b(?:(?:second|minute|hour|day|night|week|fortnight|month|year|decade)s?|centur(?:y|ies)) from now$"
    r"|\b(?:as|than) always$|\bthe hereafter$"
    r"|\b(?:about|of|for|on|keep|and|start|is|are|am|be|not) (?:going|moving) forwards?$"
)
_OF_EVERY_ANSWER = pattern(
    r"<answer_nouns>|\b(?:when|whenever|if|before|after|each|your?|at the (?:end|start|top|bottom|beginning))\b"
    r"|\b(?:summary|example|recap|tl;?dr) (?:that|to|so)\b|\bonly$"
)
_ONE_THING = pattern(
    # A piece of work, with what it is to say or do.
    r"^(?:<making_verbs>|give|make|build|suggest|recommend|find|send|plan|design) (?:me |us )?(?:an?|some|\d+) "
    r".*\b(?:that|which|where|who|saying|telling|asking|announcing|explaining|about|to|so|i)\b"
    r"|^<making_verbs> (?:me )?an? (?:\w+ ){0,2}(?:<pieces_of_work>|<document_nouns>)$"
    # A question, or an errand.
    r"|^(?:tell|show|teach|explain|describe|list)(?: to)?(?: me| us)? (?:how|what|why|where|which|whether)"
    r"(?: \w+){0,2} (?:to|(?:i|we) (?:can|must|need)|will|would|should|changes|happens)\b"
    r"|^(?:tell|give|show) (?:me|us) the (?:best |next |(?:\w+ ){1,2}to )"
    r"|^(?:tell|ask|e-?mail|text|let|remind) (?:my|our|the|him|her|them)\b|^help (?:me|us) (?!by |with )"
)
_OF_A_PROGRAM = pattern(
    r"^(?:keep|show|hide|put|open|close|start|expand|collapse|enable|disable) the "
    r"(?!(?:tone|style|language|sources?|steps|code)\b)"
)
_PARTS_OF_A_SCREEN = pattern(
    r"\b(?:\w*bar|menu|tab|panel|pane|modal|dialog|popup|button|window|header|footer|dropdown|tooltip|checkbox|page)s?\b"
)
_SAID_OF_PROGRAMS_TOO = pattern(r"by default|at all times|permanently|always|(?:every|each) (?:single )?time")
_ALSO_A_SUBJECT = pattern(r"(?:in|for) the future|from today onwards?")  # as of an essay, or a report
_A_MANNER = pattern(
    r"^(?:use(?! an? )|add|avoid|skip|omit|leave out|cite|include|call me|ask|\w+ like|don't|do not|never|stop)\b"
)
_ALSO_A_TRANSITION = pattern(r"(?:going|moving) forwards?|starting (?:now|today)|effective \w+|(?:in|for) the future")
_A_TASK = pattern(
    r"^(?:write|draft|compose|create|generate|send) (?:me |us )?an? (?:[\w-]+ ){0,3}"
    r"(?:<pieces_of_work>|<document_nouns>|plan) (?:about|(?:to|for) (?:my|our|the)|saying|telling|asking|announcing)\b"
    r"|^(?:give|make|write|create|build|design|plan) (?:me |us )?an? \w+[ -](?:day|week|month|year) "
    r"|^(?:describe|explain|predict|tell me) (?:how|what|which|where) (?:\w+ ){1,3}(?:will|(?:we|i) should)\b"
    r"|^(?:list|name|give me|tell me) the (?:top |\w+ )?(?:\w+est|best|worst|main) \w+ (?:for|to|of) (?:our|my|the)\b"
)
_OF_SOMETHING = pattern(r"\b(?:of|about) (?!(?:it|them|that|this)$)\w+(?: \w+)?$")
BY_COMPARISON = pattern(
    r"^(?:suggest|recommend|offer|pick|choose) (?:\w{3,}er|more|less|fewer) \w+(?: in (?:the )?future)?$"
)


def opens_one_task(marker: str, command: str) -> bool:
    """ "Moving forward, draft an email to my landlord" only turns to the next matter."""
    if _OF_EVERY_ANSWER.search(command):
        return False
    if _SAID_OF_PROGRAMS_TOO.fullmatch(marker):
        return bool(_OF_A_PROGRAM.match(command) and _PARTS_OF_A_SCREEN.search(command))
    return bool(_ALSO_A_TRANSITION.fullmatch(marker) and _A_TASK.match(command))


def is_part_of_the_request(command: str, marker: str) -> bool:
    """`command` is all that stands before the `marker`, with no comma between them."""
    if _WITHIN_A_PHRASE.search(f"{command} {marker}"):
        return True
    if not command or _OF_EVERY_ANSWER.search(command):
        return False
    is_a_style = names_a_style(command) and not _OF_SOMETHING.search(command)
    if _ALSO_A_SUBJECT.fullmatch(marker) and not (
        _A_MANNER.match(command) or BY_COMPARISON.match(command) or is_a_style
    ):
        return True
    return bool(_ONE_THING.match(command) or (_OF_A_PROGRAM.match(command) and _SAID_OF_PROGRAMS_TOO.fullmatch(marker)))
