"""The health of the user's nearest, which matters though the words name none of them."""

from collections.abc import Iterator

from memory_core.graph.directory import Node
from memory_core.graph.ledger import Entry, FactLedger
from memory_core.language.relations import narrower
from memory_core.language.words import tokens, words

_NEAREST = ("child", "partner", "stepchild", "grandchild", "parent", "sibling")  # the likeliest at the table first


def dietary_needs(ledger: FactLedger, user: Node) -> Iterator[Entry]:
    """These bear on any meal."""
    ties = (tie for role in _NEAREST for name in narrower(role) for tie in ledger.values(user, name).values())
    for relative in dict.fromkeys(tie.object for tie in ties if not tie.negated and not tie.object.has_died):
        yield from filter(_is_dietary, ledger.about(relative))


def _is_dietary(entry: Entry) -> bool:
    if entry.predicate == "has_condition":
        return not entry.negated and not words("dietary_conditions").isdisjoint(tokens(entry.value))
    return not entry.negated and entry.predicate in ("allergic_to", "intolerant_to")
