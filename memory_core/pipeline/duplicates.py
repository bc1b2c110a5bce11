"""Phase 1's plain duplicates: entities whose names differ only in spacing or in a company's legal form."""

from collections import defaultdict
from collections.abc import Iterator

from memory_core.graph.survey import Member, Survey
from memory_core.language.words import tokens

MAX_GROUP = 10
_LEGAL_FORMS = frozenset({"inc", "ltd", "llc", "llp", "plc", "gmbh", "corp", "corporation", "limited", "incorporated"})


def plain_duplicates(survey: Survey) -> Iterator[tuple[str, str]]:
    """Pairs of the first met and a later one. People need a full name, as many share a first."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, member in survey.members.items():
        if spelling := _spelling(member):
            groups[member.kind, spelling].append(key)
    for first, *later in groups.values():
        yield from ((first, other) for other in later[:MAX_GROUP])


def _spelling(member: Member) -> str:
    if member.kind not in ("organisation", "place", "person"):
        return ""
    said = tokens(member.name)
    if member.kind == "person":
        return " ".join(said) if len(said) > 1 and min(map(len, said)) > 2 else ""
    return "".join(said[:-1] if len(said) > 1 and said[-1] in _LEGAL_FORMS else said)
