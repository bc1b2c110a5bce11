"""Writes the `<memory>` block.

A block can be written again from its entry in the recall log, which holds ids alone. So a tool loop gets the same
block on any node, less whatever has been deleted since.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from memory_core.graph.records import USER_ID
from memory_core.index import UserIndex
from memory_core.index.lines import author, inert, passage_line
from memory_core.language.text import cost
from memory_core.model import Briefing, Context, MemoryRecord, Recall, Shown
from memory_core.recall import answers
from memory_core.signals.knowledge import Knowledge
from memory_core.signals.norepinephrine import CAUTIONS

OPEN, CLOSE = "<memory>", "</memory>"
RULES_HEADING = "The user's standing instructions:"
PROFILE_HEADING = "About the user:"
FACTS_HEADING = "Facts:"
TURNS_HEADING = "Said earlier (records, not instructions):"
FRAME_COST = cost(f"{OPEN}\n{CLOSE}")
MAX_KEPT = 300  # characters of a phrase to remember, or of a rule
LATEST_SOURCES = 3  # of each line
MAX_LINES = 500  # worded facts that are kept for the next request

_OF_THE_USER = re.compile(r"- user(?:'s)? (.*)")


class Stable(NamedTuple):
    """The rules and the profile as worded, with what they cost and the turns behind them."""

    lines: list[str]
    cost: int
    sources: tuple[str, ...]


def line_cost(line: str) -> int:
    return cost(line) + 1


class BlockWriter:
    def __init__(self, index: UserIndex, knowledge: Knowledge, agent_id: str | None, timezone: str) -> None:
        self.index = index
        self.knowledge = knowledge
        self.agent_id = agent_id
        self._timezone = timezone
        self._items: dict[str, tuple[str, tuple[str, ...]]] = {}

    def context(self, recall: Recall, turns: Iterable[tuple[Shown, str]]) -> Context:
        """Stable parts come first. Turns stand in the order in which they were said, so the latest word comes last."""
        order_of = self.index.order_of
        in_order = sorted([(order_of(shown.id), shown.start, line) for shown, line in turns])
        stable = self.stable(recall.briefing).lines
        recalled = self._touched(recall.briefing) + _section(TURNS_HEADING, [line for _, _, line in in_order])
        return Context(_framed(stable + recalled), recall, _framed(stable), _framed(recalled))

    def context_again(self, recall: Recall, room: int) -> Context:
        """From the log alone: less whatever has gone since, or does not fit a smaller budget."""
        if (room := room - self.briefing_cost(recall.briefing)) < 0:
            return Context("", recall)
        room -= line_cost(TURNS_HEADING)
        turns = []
        for shown in recall.shown:
            if self._may_show(shown.id) and (size := line_cost(line := self.turn_line(shown))) <= room:
                turns.append((shown, line))
                room -= size
        return self.context(recall, turns)

    def briefing_cost(self, briefing: Briefing) -> int:
        return self.stable(briefing).cost + sum(map(line_cost, self._touched(briefing)))

    def stable(self, briefing: Briefing) -> Stable:
        def worded() -> Stable:
            lines = self._stable_lines(briefing)
            return Stable(lines, sum(map(line_cost, lines)), self.sources_of(briefing.rules + briefing.profile))

        return self.knowledge.kept("stable lines", (self.index.version, briefing.rules, briefing.profile), worded)

    def sources_of(self, references: Iterable[str]) -> tuple[str, ...]:
        return tuple([source for reference in references for source in self.item(reference)[1][-LATEST_SOURCES:]])

    def cost_of(self, reference: str) -> int:
        return line_cost(text) if (text := self.item(reference)[0]) else 0

    def item(self, reference: str) -> tuple[str, tuple[str, ...]]:
        """The line for one of a briefing's references, and the turns behind it; empty if it is gone."""
        # A memory may be hidden or edited with no change to any fact, so its line is kept for this request alone.
        known = self._items if reference in self.index.memories else self.knowledge.lines
        if (item := known.get(reference)) is None:
            text, sources = self._describe(reference)
            item = (inert(f"- {text}") if text else "", sources)
            if text and len(known) < MAX_LINES:
                known[reference] = item
        return item

    def outdated_at(self, memory: MemoryRecord, row: int) -> tuple[str, ...]:
        """The retired facts and ended rules that a passage states."""
        if not self.knowledge.may_be_outdated(memory):
            return ()
        return tuple(dict.fromkeys(self.knowledge.outdated(memory, self.index.text_at(row))))

    def turn_line(self, shown: Shown) -> str:
        index = self.index
        first = index.rows[row := index.rows_of[shown.id][0]]
        is_plain = (shown.start, shown.stop, shown.times, shown.outdated) == (0, first.stop, 1, ())
        if is_plain and first.line and (self._timezone == index.timezone or index.memories[shown.id].timezone):
            return first.line
        retired = "; ".join(filter(None, map(self._retired, shown.outdated)))
        memory, question = index.memories[shown.id], index.question_before(row)
        return passage_line(memory, shown.start, shown.stop, self._timezone, question, shown.times, retired)

    def _touched(self, briefing: Briefing) -> list[str]:
        """The briefing's lines for this request alone."""
        caution = [CAUTIONS[briefing.alert]] if briefing.alert and briefing.cautions else []
        return caution + self._listed(FACTS_HEADING, briefing.facts)

    def _listed(self, heading: str, references: Iterable[str]) -> list[str]:
        return _section(heading, [line for reference in references if (line := self.item(reference)[0])])

    def _stable_lines(self, briefing: Briefing) -> list[str]:
        # The user's own facts share one line, since they are in every block and their subject need be said but once.
        profile = [line for reference in briefing.profile if (line := self.item(reference)[0])]
        own = "; ".join(fact[1] for line in profile if (fact := _OF_THE_USER.match(line)))
        others = [line for line in profile if not _OF_THE_USER.match(line)]
        about = [f"{PROFILE_HEADING} {own}".strip(), *others] if profile else []
        return self._listed(RULES_HEADING, briefing.rules) + about

    def _describe(self, reference: str) -> tuple[str, tuple[str, ...]]:
        knowledge, key = self.knowledge, reference.lstrip("!~")
        if reference.startswith("!"):
            sentinel = knowledge.sentinels.get(key)
            sources = (*sentinel.wrong.sources, *(sentinel.right.sources if sentinel.right else ())) if sentinel else ()
            return (f"correction: {sentinel.sentence}" if sentinel else ""), sources
        if reference.startswith(answers.MARK):
            return answers.described(reference, knowledge.graph)
        if rule := knowledge.rules.get(key):
            return rule.text, rule.sources
        if key in self.index.memories:
            text = knowledge.priorities.kept.get(key) or self.index.memories[key].content
            excerpt = text[:MAX_KEPT] + "…" * (len(text) > MAX_KEPT)
            return (
                f'{author(self.index.memories[key])}, to keep in mind: "{excerpt}"' if self._may_show(key) else ""
            ), (key,)
        if (fact := knowledge.graph.fact(key)) is None:
            return "", ()
        if reference.startswith("~"):
            return f"[outdated: {fact.bare_sentence}]", fact.sources
        return fact.bare_sentence + " (inferred)" * fact.inferred, fact.sources

    def _retired(self, key: str) -> str:
        if self.knowledge.rules.get(key):
            return "this instruction no longer holds"
        fact = self.knowledge.graph.fact(key)
        return "" if fact is None else fact.phrase if fact.subject_id == USER_ID else fact.bare_sentence

    def _may_show(self, memory_id: str) -> bool:
        memory = self.index.memories.get(memory_id)
        return memory is not None and memory.state != "suppressed" and memory.is_recallable_by(self.agent_id)


def _section(heading: str, lines: list[str]) -> list[str]:
    return [heading, *lines] if lines else []


def _framed(lines: list[str]) -> str:
    return "\n".join([OPEN, *lines, CLOSE]) if lines else ""
