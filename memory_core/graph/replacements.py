"""Claims that give a new value and the one it replaces, and leave the graph to say of which relation.

The replaced value is the claim's `slot`. Where the facts do not settle it, such a claim does nothing.
"""

from dataclasses import replace

from memory_core.graph.claims import Claim, Mention
from memory_core.graph.directory import Directory, Node
from memory_core.graph.ledger import Entry, FactLedger
from memory_core.graph.places import TOWN, extent
from memory_core.graph.relations import relation
from memory_core.graph.words import name_key

AMENDS = "*amends"  # the predicate of a bare "X, not Y"
NEXT = "*next "  # before a predicate, for the B of "I left A for B": it holds if it did of A


class Replacements:
    def __init__(self, directory: Directory, ledger: FactLedger) -> None:
        self._directory, self._ledger = directory, ledger
        self._changes_job: tuple[str, Node] | None = None

    def amended(self, speaker: Node, claim: Claim) -> Entry | None:
        """The one current fact that has the wrong value. A named speaker corrects only their own."""
        wrong, user = claim.slot or claim.wording, self._directory.user
        # Not by an alias, as which a mended name lives on.
        people = (node for node in self._directory.named(wrong) if name_key(wrong) in _names(node))
        nodes = {self._directory.thing(wrong), *people} - {user}
        held = [entry for node in nodes if node for entry in self._ledger.towards(node)]
        if len(held) != 1 or held[0].negated or speaker not in (user, held[0].subject):
            return None
        return held[0]

    def plain(self, turn_id: str, subject: Node, claim: Claim) -> Claim | None:
        """The claim under the relation that the facts show it to be about."""
        if claim.predicate.startswith(NEXT):
            meant = replace(claim, predicate=claim.predicate.removeprefix(NEXT), slot="", change=True)
            return meant if claim.time == "mistaken" or self._has_left(turn_id, subject, meant, claim.slot) else None
        if claim.predicate != "lives_in":
            return claim
        # "I moved from A to B" is a change of job if A is the employer.
        if claim.time == "ended" and not claim.if_known and self._is_only_employer(subject, claim.wording):
            self._changes_job = (turn_id, subject)
            return replace(claim, predicate="works_at")
        if claim.time == "present" and self._changes_job == (turn_id, subject):
            self._changes_job = None
            return replace(claim, predicate="works_at") if self._suits("works_at", claim.wording) else claim
        return claim

    def _has_left(self, turn_id: str, subject: Node, claim: Claim, old: str) -> bool:
        """In this turn, or earlier with nothing in its place since."""
        node = self._directory.thing(old)
        is_vacant = all(entry.negated for entry in self._ledger.values(subject, claim.predicate).values())
        return self._suits(claim.predicate, claim.wording) and any(
            (entry.subject, entry.predicate, entry.negated) == (subject, claim.predicate, False)
            and (entry.retired_by == turn_id or is_vacant)
            for entry in (self._ledger.former(node) if node else ())
        )

    def _is_only_employer(self, subject: Node, name: str) -> bool:
        node = self._directory.thing(name)
        return node is not None and node.kind != "place" and bool(self._ledger.find(subject, "works_at", node))

    def _suits(self, predicate: str, name: str) -> bool:
        """One may leave a town for a person or a firm, and a firm for a country."""
        known = self._directory.thing(name)
        kind = "place" if extent(name) != TOWN else known.kind if known else "thing"
        return kind in (relation(predicate).kind, "thing", "value") and not self._directory.named(name)


def restating(entry: Entry, claim: Claim) -> Claim:
    """An amendment as a plain claim about the fact that it amends."""
    value = Mention(claim.wording) if entry.object.is_being else claim.wording
    return replace(claim, predicate=entry.predicate, object=value, slot=entry.slot)


def _names(node: Node) -> tuple[str, ...]:
    return name_key(node.name), *name_key(node.name).split()
