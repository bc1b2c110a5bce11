"""Whether an object suits a relation: a flat is no town, Monday is no employer, "the ending" is no taste."""

import re

from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.reading import Reading
from memory_core.graph.extraction.values import Value, is_cut_short
from memory_core.graph.places import TOWN, extent
from memory_core.graph.relations import relation
from memory_core.graph.words import singular, words

# Word lists of what the same verb takes in another sense: "I go by train", "I drive traffic".
_NEVER_OF = {
    "studies_at": "not_employers",
    "allergic_to": "irritations",
    "drives": "not_driven",
    "nickname": "ways_to_go",
}
_TIME_OR_STAGE = re.compile(r"(?:level|step|chapter|page|line|row) \d+|[\d:.]+ ?(?:[ap]m|o'clock)?", re.IGNORECASE)
_PRODUCT_NAME = re.compile(r"[a-z]{3}[A-Z]{2}|\.js$")  # TypeORM, next.js


def fitting_predicate(reading: Reading, clause: Clause, predicate: str, value: Value) -> str | None:
    """The predicate itself, a neighbouring one that suits the object better, or None."""
    if predicate == "birthday":
        return predicate
    if value.is_vague or (value.is_time and predicate not in ("likes", "dislikes")):
        return None
    last = reading.sentence[value.end - 1]
    named = is_named(reading, value)
    if relation(predicate).kind == "place":
        is_place = clause.verb != "move" or _may_be_a_town(value)
        return _place(clause, predicate, value, named) if is_place else None
    if predicate in ("works_at", "works_in"):
        is_member = clause.verb == "join" and _is_membership(reading, value)
        return "member_of" if is_member else _workplace(clause, predicate, value, named)
    if predicate in ("has_read", "has_watched"):
        return predicate if named or reading.sentence[value.start].is_namelike else None
    if predicate in _NEVER_OF and value.head in words(_NEVER_OF[predicate]):
        return None
    if predicate == "home":
        return predicate if value.head in words("dwellings") else None
    if (predicate == "nickname" and value.determiner) or (predicate == "speaks" and "adv" in last.kinds and not named):
        return None
    if _is_at_hand(predicate, value, named):
        return None
    if predicate in words("taste_verbs") and _is_passing_remark(reading, value):
        return None
    if (clause.negated or predicate in words("taste_verbs")) and is_cut_short(reading.sentence, value):
        return None
    return None if last.pos in ("ADV", "NUM") and not named and predicate != "address" else predicate


def is_named(reading: Reading, value: Value) -> bool:
    last = reading.sentence[value.end - 1]
    return value.is_proper or last.pos == "PROPN" or not last.is_common


def _is_at_hand(predicate: str, value: Value, named: bool) -> bool:
    """As in "I love my desk", "I live at the gym" and "I study the menu"."""
    if value.determiner == "the" and predicate in ("address", "studies"):
        return not named and " " not in value.text and value.head not in words("instruments")
    return value.determiner in ("my", "our") and predicate not in ("drives", "owns", "reads")


def _is_passing_remark(reading: Reading, value: Value) -> bool:
    """About what is at hand rather than a taste: "I love the ending", "I love seeing them"."""
    first, after = reading.sentence[value.start], reading.sentence[value.end]
    if first.tag == "VBG" and value.end == value.start + 1:
        has_object = after.pos in ("PRON", "DET") and after.lower not in ("i", "every")
        return has_object or first.lemma in words("idle_verbs")
    general = value.is_proper or value.head in words("outdoors") | words("colors") | words("seasons") | {"fall"}
    general = general or (value.head in ("color", "colour") and first.lower in words("colors"))
    return value.determiner == "the" and not general


def _may_be_a_town(value: Value) -> bool:
    """One also moves to a shift, a department or a tool."""
    if extent(value.text) != TOWN:
        return True
    # Of a name, the last word alone tells nothing: Saint Cloud, Park Lane.
    said = value.text.lower() if value.is_proper else value.head
    is_listed = any({said, singular(said)} & words(name) for name in ("departments", "arrangements", "products"))
    return not (is_listed or _PRODUCT_NAME.search(value.text))


def _is_membership(reading: Reading, value: Value) -> bool:
    """Whoever joins a gym or a society keeps their job, unless they join it as something."""
    said = value.text.lower()
    is_listed = said in words("memberships") or not words("memberships").isdisjoint(said.split())
    is_a_job = any(word.lower == "as" or word.lower in words("job_words") for word in reading.sentence.words)
    return is_listed and not value.determiner and not is_a_job


def _place(clause: Clause, predicate: str, value: Value, named: bool) -> str | None:
    if predicate == "born_in" and value.head.isdecimal():
        return predicate
    common = (
        value.head in words("dwellings")
        and not value.is_proper
        and not (named and not value.determiner and " " in value.text)
    )
    if common or value.determiner in ("a", "an", "my", "our", "another"):
        return "home" if predicate == "lives_in" and common and value.determiner and clause.verb == "live" else None
    plain = not value.determiner and clause.verb in ("live", "move", "be", "relocate") and predicate != "visited"
    tool = any({value.head, value.text.lower()} & words(name) for name in ("tools", "platforms", "drinks"))
    return predicate if (named or plain) and not tool and not value.head[0].isdigit() else None


def _workplace(clause: Clause, predicate: str, value: Value, named: bool) -> str | None:
    if value.text == "home" or value.head in words("not_employers") | words("tools"):
        return None
    if _TIME_OR_STAGE.fullmatch(value.text):
        return None
    if clause.verb == "join" and value.text.lower() in words("departments"):
        return None
    if clause.verb == "join" and value.text.rpartition(" ")[2] in words("gatherings"):
        return None
    is_club = value.head in words("clubs") and (" " in value.text or value.head in ("choir", "band"))
    if clause.verb == "join" and is_club and value.determiner in ("a", "an"):
        return "member_of"
    if clause.verb in ("join", "leave", "quit", "start") and not named and value.head not in words("forces"):
        return None if clause.verb in ("join", "start") or value.determiner else predicate
    if clause.verb == "join" and value.head in words("platforms"):
        return None
    if clause.verb == "join" and value.head in words("clubs"):
        return "member_of"
    return "works_at" if value.head in words("workplaces") else predicate
