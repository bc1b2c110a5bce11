"""Names a way through a family, of any length. Steps are to a Parent, Child, Sibling, by Marriage or Remarriage."""

import re
from functools import lru_cache

from memory_core.language.relations import relation, table

_ORDINALS = ("", "", "second_", "third_", "fourth_", "fifth_", "sixth_")
_REMOVALS = ("", "_once_removed", "_twice_removed", "_three_times_removed")
_NEUTRAL = {"PS": "aunt_or_uncle", "PSM": "aunt_or_uncle", "SC": "niece_or_nephew", "MSC": "niece_or_nephew"}
_PLAIN_STEPS = {"P": "parent", "C": "child", "S": "sibling", "M": "spouse", "R": "spouse"}


@lru_cache(maxsize=4096)
def term(steps: str, gender: str) -> str | None:
    """The word for it, where English has one: "PPP" and "f" give great_grandmother."""
    for wanted in (gender, ""):
        for row in table().values():
            if row.gender == wanted and steps in row.kin.split():
                return row.name
    if steps in _NEUTRAL:
        return _NEUTRAL[steps]
    if re.fullmatch("P{3,}|PP+SM?", steps):
        return f"great_{term(steps[1:], gender)}"
    if re.fullmatch("C{3,}|M?SCC+", steps):
        return f"great_{term(steps[:-1], gender)}"
    if cousins := re.fullmatch("(P+)S(C+)", steps):
        degree, removal = min(len(cousins[1]), len(cousins[2])), abs(len(cousins[1]) - len(cousins[2]))
        if degree >= len(_ORDINALS) or removal >= len(_REMOVALS):
            return "distant_cousin"
        return f"{_ORDINALS[degree]}cousin{_REMOVALS[removal]}"
    if re.fullmatch("MPP+|CC+M", steps):
        return f"{term(steps.strip('M'), gender)}_in_law"
    return term("SM", gender) if steps == "MSM" else None


def spelled_out(steps: str, gender: str) -> str:
    """For a way that has no word: "sibling's spouse's mother"."""
    return "'s ".join([*(_PLAIN_STEPS[step] for step in steps[:-1]), term(steps[-1].replace("R", "M"), gender) or ""])


def answers_to(name: str, steps: str, gender: str, role: str) -> bool:
    """Is a relative of this term one of that role? A son is a child; a child of unknown gender is not yet a son."""
    row = relation(role)
    if name == role or relation(name).is_a(role):
        return True
    return name != "co_parent" and steps in row.kin.split() and row.gender in ("", gender)
