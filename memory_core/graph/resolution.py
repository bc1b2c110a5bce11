"""Decides whom a mention means. Two mentions become one person only on evidence."""

from itertools import islice

from memory_core.graph.directory import Directory, Node
from memory_core.graph.ledger import Entry, FactLedger
from memory_core.language.relations import Relation, compatible, narrower, relation
from memory_core.language.words import quantity
from memory_core.reading.record import Mention

RECENT_TURNS = 4
MAX_NAMESAKES = 20
_DISTINCT = frozenset({"other", "another", "new", "second", "third"})


class Resolver:
    def __init__(self, directory: Directory, ledger: FactLedger) -> None:
        self._directory, self._ledger = directory, ledger

    def by_name(self, mention: Mention, now: int) -> list[Node]:
        """Everyone whom a bare name may mean. Of namesakes, one who alone was just spoken of wins."""
        found = self._directory.named(mention.name)[-MAX_NAMESAKES:]
        if mention.is_speaker:
            speakers = [node for node in found if node.is_speaker and node is not self._directory.user]
            return speakers or [node for node in found if not node.is_speaker and not node.role][:1]
        for window in (0, RECENT_TURNS):
            recent = [node for node in found if now - node.last_heard <= window]
            if len(recent) == 1:
                return recent
        return found

    def by_role(self, owner: Node, mention: Mention, introduced: bool) -> list[Node]:
        """The one meant by "my sister" or "my sister X", if known; then any other who turns out to be the same."""
        if not mention.name:
            return list(filter(None, [self._unnamed(owner, mention)]))
        namesakes = [node for node in self._directory.named(mention.name)[-MAX_NAMESAKES:] if node is not owner]
        shorter = self._directory.named_in_short(mention.name)[-MAX_NAMESAKES:]
        holder = next((node for node in (*namesakes, *shorter) if self._holds(owner, mention.role, node)), None)
        others = (node for node in namesakes if node is not holder)
        free = [node for node in others if self._may_hold(owner, mention.role, node, introduced)]
        if holder:  # "X Y" may have been met on her own, and now turn out to be sister X
            return [holder, *free] if len(free) == 1 and " " in mention.name and not free[0].is_speaker else [holder]
        return list(filter(None, [free[0] if len(free) == 1 else None, self._awaiting_name(owner, mention)]))

    def holders(self, owner: Node, role: str, limit: int = MAX_NAMESAKES) -> list[Node]:
        """Those stated to hold a role, a kind of it, or a broader one that their gender allows."""
        row = relation(role)
        found = [
            entry.object
            for name in (*narrower(role), *row.broader)
            for entry in islice(reversed(self._ledger.values(owner, name).values()), limit)
            if not entry.negated and (name not in row.broader or self._fits_broader(entry.object, role))
        ]
        return list(dict.fromkeys(found))

    def _fits_broader(self, node: Node, role: str) -> bool:
        row = relation(role)
        return row.group == "family" and row.one and node.gender in ("", row.gender) and node.qualifier != "both"

    def _unnamed(self, owner: Node, mention: Mention) -> Node | None:
        if relation(mention.role).vague or mention.qualifier in _DISTINCT:
            return None
        holders = self.holders(owner, mention.role) or self._along_stated_ties(owner, mention.role)
        if mention.qualifier == "both":
            return next((node for node in holders if node.qualifier == "both"), None)
        if alike := [node for node in holders if node.qualifier == mention.qualifier != ""]:
            return alike[0]
        is_only = len(holders) == 1 and not self._has_more(owner, mention)
        if is_only and not (mention.qualifier and holders[0].qualifier):
            return holders[0]
        return next((node for node in holders if not node.name and node.qualifier == mention.qualifier), None)

    def _along_stated_ties(self, owner: Node, role: str) -> list[Node]:
        """My father-in-law is my wife's father, if I have told of one. This follows ties; it infers none."""
        row, reached = relation(role), [owner]
        for step in row.kin.partition(" ")[0]:
            ties = (tie for node in reached for tie in self._ties(node, step))
            reached = list(dict.fromkeys(islice(ties, MAX_NAMESAKES)))
        genders = (row.gender, "") if row.kin == "M" else (row.gender,)
        return [node for node in reached if node is not owner and (not row.gender or node.gender in genders)]

    def _ties(self, node: Node, step: str) -> list[Node]:
        back = {"P": "C", "C": "P"}.get(step, step)
        return [
            tie.object if tie.subject is node else tie.subject
            for tie in islice(self._ledger.kin(node), 5 * MAX_NAMESAKES)
            if relation(tie.predicate).kin == (step if tie.subject is node else back)
        ]

    def _awaiting_name(self, owner: Node, mention: Mention) -> Node | None:
        if relation(mention.role).vague or mention.qualifier in _DISTINCT - {"new"}:
            return None
        holders = self.holders(owner, mention.role)
        nameless = [node for node in holders if not node.name and node.qualifier in ("", mention.qualifier, *_DISTINCT)]
        if len(nameless) != 1 or (len(holders) > 1 and not nameless[0].qualifier) or self._has_more(owner, mention):
            return None
        return nameless[0]

    def _has_more(self, owner: Node, mention: Mention) -> bool:
        counts = (entry for entry in self._ledger.values(owner, "has").values() if entry.slot == mention.role)
        return any(not entry.negated and quantity(entry.value) != 1 for entry in counts)

    def _links(self, owner: Node, node: Node) -> list[Entry]:
        known = (*islice(self._ledger.towards(node), 50), *islice(self._ledger.former(node), 50))
        return [e for e in known if e.subject is owner and e.object is node and relation(e.predicate).group]

    def _holds(self, owner: Node, role: str, node: Node) -> bool:
        held = (link.predicate for link in self._links(owner, node))
        return any(compatible(other, role) or _both_romantic(other, role) for other in held)

    def _may_hold(self, owner: Node, role: str, node: Node, introduced: bool) -> bool:
        """Can this namesake be the holder? "My friend X" introduces one; "X is my friend" means a known one."""
        row = relation(role)
        if _cannot_be(node, row, owner) or (node is self._directory.user and introduced and not row.kin):
            return False
        if links := [link for link in self._links(owner, node) if link.state == "current" and not link.negated]:
            return not introduced and not any(relation(link.predicate).kin for link in links)
        if not introduced or not node.role or node.is_speaker:
            return True
        is_of_the_group = relation(node.role).group == row.group != "social"
        return is_of_the_group and (row.group == "family" or compatible(role, node.role))


def _cannot_be(node: Node, row: Relation, owner: Node) -> bool:
    """Gender, species or generation rules it out."""
    if row.gender and node.gender not in ("", row.gender):
        return True
    if node.role and (node.kind == "pet") != (row.group == "pet"):
        return True
    if owner.generation is None or row.generation is None or node.generation is None:
        return False
    return node.generation != owner.generation + row.generation


def _both_romantic(role: str, other: str) -> bool:
    return all(relation(name).is_a("partner") or relation(name).is_a("ex") for name in (role, other))
