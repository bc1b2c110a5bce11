"""Tells "forget my diet for today", which only sets a thing aside, from a request to have it forgotten."""

from memory_core.intent.memory_requests import Command
from memory_core.intent.vocabulary import pattern

_MAY_SET_ASIDE = pattern(r"^(?:forget|disregard|pretend|act)\b")
_FOR_A_WHILE = pattern("<for_a_while>")
_OF_THE_SAYING = pattern(r"<i_told_you> (?:\S+ ){0,4}(?:today|tonight|here|this \w+)\b")
_FOR_KEEPS = pattern("<for_keeps>")
_NO_LONGER_SO = pattern("<no_longer_so>")
_AN_IDENTIFIER = pattern(r"\bmy (?:\S+ )?<identifiers>$")
_SUPPOSES = pattern(r"^forget (?:that |the fact that )?i(?:'m| am|'ve| have| can't| don't)\b(?! (?:said|told|ever))")
_ASKS_ON = pattern(r"^\W+(?:and )?(?:just )?(?:what|which|how|where|give|show|recommend|suggest|find|let's)\b")


def is_for_the_moment(command: Command) -> bool:
    """Whether the message says that it is: "for a second", "this is for a friend", or by asking on regardless."""
    if not _MAY_SET_ASIDE.match(command.words):
        return False
    if _FOR_A_WHILE.search(_OF_THE_SAYING.sub("", command.core)):
        return True
    around = (*command.earlier, command.afterthought, *command.later[:1])
    supposes = _SUPPOSES.match(command.words) and _ASKS_ON.match(command.afterthought)
    return bool(supposes or any(map(_FOR_A_WHILE.search, around))) and not is_for_keeps(command)


def is_for_keeps(command: Command) -> bool:
    """Whether the message speaks of privacy, or of for ever."""
    return bool(_FOR_KEEPS.search(command.message.replace(command.core, "", 1)))


def moves_on(command: Command) -> bool:
    """Whether the message goes on to other business, with no sign that the thing is to be gone for good."""
    if is_for_keeps(command) or _NO_LONGER_SO.search(command.message) or _AN_IDENTIFIER.search(command.core):
        return False
    # "Please forget my salary." stands by itself, whatever comes next.
    return bool(command.afterthought or ((command.earlier or command.later) and not command.addressed))
