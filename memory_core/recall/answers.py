"""The graph's answer to the user's question, as a reference that the recall log can hold and a line can be made from.

Its id reads `VALUE|FACT,FACT`. The value is yes, no, a count, a kin term, or places among the facts: `@o1` is
the object of the second.
"""

from collections.abc import Sequence

from memory_core.graph import Answer, Fact, KnowledgeGraph
from memory_core.graph.records import USER_ID
from memory_core.graph.timeline import RETIRES
from memory_core.model import Reference

MAX_PREMISES = 12
SHOWN_PREMISES = 4


def reference_to(answer: Answer, graph: KnowledgeGraph) -> Reference | None:
    """None for what is unknown, in doubt or past, and for a stated fact that the symbolic query merely looked up."""
    keys = dict.fromkeys(key for fact in answer.facts for key in (fact.premises if fact.inferred else (fact.id,)))
    premises = _current(graph, list(keys)) if len(keys) <= MAX_PREMISES else []
    if answer.answer is None or not premises or any(fact.confidence < RETIRES for fact in premises):
        return None
    if type(answer.answer) is int and any(fact.object.startswith(f"{fact.subject}'s ") for fact in premises):
        return None  # there is no telling how many "my son" stands for
    if isinstance(answer.answer, bool | int):
        value = {True: "yes", False: "no"}[answer.answer] if isinstance(answer.answer, bool) else str(answer.answer)
    else:
        names = [answer.answer] if isinstance(answer.answer, str) else answer.answer
        is_look_up = answer.by == "query" and len(premises) <= len(names) and not any(f.inferred for f in answer.facts)
        if is_look_up or _has_rivals(answer):
            return None
        ends = _ends(premises)
        places = {name: place for place, name in ends.items()}
        value = ",".join(places.get(name, name) for name in names)  # what no fact holds is a term of the relation table
    return Reference(f"{value}|{','.join(keys)}", "answer")


def described(key: str, graph: KnowledgeGraph) -> tuple[str, tuple[str, ...]]:
    """The line and the turns behind it; nothing once any of its facts is gone."""
    value, _, keys = key.partition("|")
    if not (premises := _current(graph, keys.split(","))):
        return "", ()
    ends = _ends(premises)
    said = ", ".join(ends.get(part, part) for part in value.split(","))
    said = f"at least {said}" if value.isdigit() else said  # there may be others who were never mentioned
    path = "; ".join(fact.sentence for fact in premises[:SHOWN_PREMISES]) + "; …" * (len(premises) > SHOWN_PREMISES)
    sources = tuple(dict.fromkeys(turn for fact in premises for turn in fact.sources))
    return f"answer, as far as known: {'the user' if said == USER_ID else said} (inferred), as {path}", sources


def _has_rivals(answer: Answer) -> bool:
    """A step-parent is a far-fetched second reading; another person or another value is a real one."""
    return any(not other.startswith("step") for other in answer.alternatives)


def _current(graph: KnowledgeGraph, keys: Sequence[str]) -> list[Fact]:
    facts = [fact for fact in map(graph.stated, keys) if fact and fact.state == "current"]
    return facts if len(facts) == len(keys) else []


def _ends(premises: Sequence[Fact]) -> dict[str, str]:
    return {
        place: name
        for position, fact in enumerate(premises)
        for place, name in ((f"@s{position}", fact.subject), (f"@o{position}", fact.object))
    }
