"""`memory.evidence`: feedback, the links between memories, and how far each agent is trusted."""

from dataclasses import dataclass
from datetime import datetime

from memory_core.model import Link, Report
from memory_core.views.base import View


@dataclass(frozen=True, slots=True)
class LinkStatus:
    first: str
    second: str
    strength: float
    uncertainty: float
    together: int
    helped: float
    failed: float
    used_at: datetime


class EvidenceView(View):
    def reports(self, memory_id: str | None = None) -> list[Report]:
        """Feedback, oldest first. An agent sees its own, since a report may tell what was asked."""
        visible = self._visible_ids()
        with self.engine.indexes.open(self.owner) as index:
            found = [report for key, own in index.evidence.reports.items() if key in visible for report in own]
        found = [report for report in found if self.agent_id in (None, report.agent_id)]
        return sorted(
            (report for report in found if memory_id in (None, report.memory_id)), key=lambda report: report.at
        )

    def links(self, memory_id: str | None = None) -> list[LinkStatus]:
        """Strongest first."""
        visible = self._visible_ids()
        with self.engine.store.reading(self.owner) as ledger:
            found = [link for link in ledger.links.all() if memory_id in (None, link.first, link.second)]
        statuses = (self._status(link) for link in found if link.first in visible and link.second in visible)
        return sorted(statuses, key=lambda link: (-link.strength, link.first, link.second))

    def trust(self) -> dict[str | None, float]:
        """From -1 to 1 for each agent whose shared memories others have reported on."""
        with self.engine.indexes.open(self.owner) as index:
            return index.evidence.trust()

    def _status(self, link: Link) -> LinkStatus:
        strength = link.strength(self.engine.clock(), self.engine.config.recall.link_half_life_days)
        evidence = (link.together, link.helped, link.failed, link.used_at)
        return LinkStatus(link.first, link.second, round(strength, 4), link.uncertainty, *evidence)
