"""One sentence as the rules see it, and the claims they build from it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from memory_core.graph.claims import FIRM, HEDGED, Claim, Mention, Time
from memory_core.graph.extraction.clauses import Clause
from memory_core.graph.extraction.mentions import Span
from memory_core.graph.extraction.parser import Sentence
from memory_core.graph.relations import relation, spoken, table
from memory_core.graph.words import words


@dataclass(frozen=True)
class Reading:
    sentence: Sentence
    spans: list[Span]
    speaker: Mention

    def span_at(self, i: int) -> Span | None:
        return next((span for span in self.spans if span.start == i), None)


def claims_of(
    clause: Clause, predicate: str, value: Mention | str, time: Time | None = None, slot: str = ""
) -> Iterator[Claim]:
    """The claim that a clause makes about each of its subjects."""
    subject, row, time = clause.subject, relation(predicate), time or clause.time
    if subject.plural and subject.mention.is_speaker and not (row.shared or row.group):
        return
    if subject.is_they and not row.personal:
        return  # "they sell bread there" is about people at large
    if clause.negated and (time != "present" or (clause.perfect and clause.verb != "have")):
        return  # "I didn't like it then" and "I never quit" say nothing of what holds
    if predicate == "diet" and value in words("rival_diets"):
        slot = "meat"
    is_birth = (value, time) == ("pregnant", "ended")  # a father says "we had the baby" too
    for member in subject.members or _both_parents(subject):
        bare_name = not member.role and not member.is_speaker
        yield Claim(
            member,
            predicate,
            value,
            negated=clause.negated,
            time=time,
            confidence=HEDGED if clause.hedged else FIRM,
            additional=clause.additional,
            slot=slot,
            if_known=is_birth or (bare_name and (subject.doubtful or not row.personal)),
            premises=subject.premises,
        )


def _both_parents(span: Span) -> list[Mention]:
    """Parents are few and fixed enough to stand as one subject."""
    return [replace(span.mention, qualifier="both")] if span.mention.role in ("parent", "grandparent") else []


def link(mention: Mention, premises: tuple[str, ...] = ()) -> Claim:
    """The claim within "my sister X": that she is my sister."""
    assert mention.owner is not None
    return Claim(mention.owner, mention.role, mention, premises=premises)


def links(mention: Mention, premises: tuple[str, ...] = ()) -> Iterator[Claim]:
    """One claim for each step of a possessive chain, from its root."""
    if mention.owner:
        yield from links(mention.owner, premises)
        yield link(mention, premises)


def headcount(span: Span) -> str:
    """As in "two sisters"."""
    role = span.mention.role
    plural = table()[role].plural if role in table() else ""
    return f"{span.count} {spoken(plural or role + 's' if span.plural else role)}".strip()
