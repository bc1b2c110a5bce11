"""Whom "they" stands for: named relatives or pets of one role, where nothing else could be meant."""

from memory_core.graph.claims import Claim, Mention
from memory_core.graph.extraction.mentions import Span
from memory_core.graph.extraction.reading import Reading
from memory_core.graph.relations import role_of
from memory_core.graph.words import tokens


def may_name_group(text: str) -> bool:
    return any((role := role_of(word)) and role[1] for word in tokens(text[:2000]))


def group_of(reading: Reading, claims: list[Claim]) -> Span | None:
    """The sentence's one plural. In "my sons got new boots", there are two."""
    plurals = [word for word in reading.sentence if word.tag == "NNS" or (role_of(word.lower) or ("", False))[1]]
    role = role_of(plurals[0].lower) if len(plurals) == 1 else None
    if role is None:
        return None
    members = [
        claim.object
        for claim in claims
        if claim.predicate == role[0] and isinstance(claim.object, Mention) and claim.time == "present"
    ]
    names = tuple(dict.fromkeys(member.name for member in members if member.name))
    if len(names) > 1 and len({member.owner for member in members}) == 1:
        return Span(0, 0, Mention(role=role[0], owner=members[0].owner), plural=True, names=names)
    unnamed = (span for span in reading.spans if span.plural and span.mention.role == role[0] == "parent")
    return next(unnamed, None)
