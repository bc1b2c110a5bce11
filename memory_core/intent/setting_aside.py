"""Tells "forget my diet for a second" from a request to have it forgotten. In doubt it is a request."""

from memory_core.intent.memory_requests import Command
from memory_core.intent.vocabulary import pattern

_MAY_SET_ASIDE = pattern(r"^(?:forget|disregard|pretend|act)\b")
_TIME_LIMIT = pattern(r"^forget <for_a_while>|<for_a_while>$")
_ONLY_A_TIME_LIMIT = pattern(r"\W*(?:just )?<for_a_while>")
_OPENS_WITH_A_LIMIT = pattern(r"just for (?:today|tonight|now)|just this once|hypothetically")
_LIMITS_SOMETHING_ELSE = pattern(
    r"\bnot (?:just|only)\b|^forget (?:that|the fact|i)\b.*(?: for (?:now|the moment)$|\b(?:was|were|trying)\b)"
)
_FOR_KEEPS = pattern(r"<for_ever>|<privacy>|from now on|\b(?:delete|erase|wipe) (?:it|that|them)\b")
# After anything more private than these, a question may be about the forgetting: "..., where can I see the list?"
_A_CONSTRAINT = pattern(r"forget (?:about )?(?:my|our) (?:budget|diet|deadline|schedule)")
_OTHER_BUSINESS = pattern(
    r"\W+(?:and )?(?:just )?<other_business>(?!.*\b(?:you|your|it|that|memor\w+|stor\w+)\b)[^,–—]*"
)


def is_set_aside(command: Command) -> bool:
    """Whether the command has a time limit, or only lifts a constraint for the question or task that follows."""
    if not _MAY_SET_ASIDE.match(command.words) or _FOR_KEEPS.search(command.message):
        return False
    if _TIME_LIMIT.search(command.core):
        return not _LIMITS_SOMETHING_ELSE.search(command.core)
    opening = command.earlier[-1] if command.earlier else ""
    if _ONLY_A_TIME_LIMIT.fullmatch(command.afterthought) or _OPENS_WITH_A_LIMIT.fullmatch(opening):
        return True
    if command.earlier or command.later or command.addressed:
        return False  # there may be a reason in it, and "please" asks in earnest
    return bool(_A_CONSTRAINT.fullmatch(command.core) and _OTHER_BUSINESS.fullmatch(command.afterthought))
