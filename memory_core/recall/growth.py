"""What a turn adds to its conversation's prompt: what has changed, and what it needs that is not yet in view."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from memory_core.language.text import cost
from memory_core.model import Recall, Reference, digest
from memory_core.recall.block import FRAME_COST, BlockWriter, line_cost, today, written
from memory_core.recall.lines import excerpt, inert
from memory_core.recall.prompt import Prompt
from memory_core.store.prompts import Line

BEST = 3  # so many of the best matches say what a recall is about
LABEL = 60  # characters of a line by which a later one points to it


class Growth:
    """`room` is what one block may cost within its frame, and `cap` what all may before only the essential is added."""

    def __init__(self, prompt: Prompt, writer: BlockWriter, room: int, cap: int) -> None:
        self._prompt, self._writer, self._room = prompt, writer, room
        self._left = cap - sum(cost(written(block.lines)) for block in prompt.blocks) - FRAME_COST
        self._told: dict[Reference, Line] = {}  # what is in view and has not been taken back, by key
        for line in prompt.lines:
            self._note(line)

    def grown(self, recall: Recall, direct: Sequence[int]) -> tuple[Prompt, Recall]:
        """The prompt with this turn's block, and the recall less what found no room.

        `direct` are the places, among the recall's lines, of those that answer the question directly.
        """
        writer = self._writer
        briefed, turns = writer.briefing_lines(recall.briefing), list(map(writer.line_of, recall.shown))
        essential, further = self._wanted(briefed, turns, direct)
        lines = _within([*essential, *further], min(self._room, self._left), at_least=len(essential))
        if recall.briefing.alert == "topic shift" and all(line.part == "caution" for line in lines):
            lines = []
        if lines or self._prompt.lines:  # a conversation is told the date with its first block, and when it changes
            lines += self._new([today(recall.at, writer.timezone)])
        as_said = {line: (writer.index.order_of(at.id), at.start) for line, at in zip(turns, recall.shown, strict=True)}
        in_order = [
            *(line for line in lines if line.part != "turn"),
            *sorted(as_said.keys() & lines, key=as_said.__getitem__),
        ]
        prompt = replace(self._prompt.with_block(in_order), recall_id=recall.id, gist=self._gist(recall, essential))

        given = {line.keys[0] for line in prompt.lines}
        shown = tuple(at for at, line in zip(recall.shown, turns, strict=True) if line.keys[0] in given)
        facts = tuple(filter(given.__contains__, recall.briefing.facts))
        sources = tuple(dict.fromkeys([*recall.briefing.sources, *prompt.sources]))
        return prompt, replace(recall, shown=shown, briefing=replace(recall.briefing, facts=facts, sources=sources))

    def _wanted(self, briefed: list[Line], turns: list[Line], direct: Sequence[int]) -> tuple[list[Line], list[Line]]:
        """What is added even past the cap, and what only within it; each with the most needed first."""
        facts = [line for line in briefed if line.part == "fact" and not self._has_its_turn(line)]
        changes = self._new(list(self._changes({line.text for line in briefed})))
        # The model has what the user said in this very conversation, unless that must be set against an earlier line.
        stable = [line for line in briefed if line.part in ("rule", "profile") and (changes or not self._is_held(line))]
        asked = [line for line in facts if line.keys[0].kind in ("answer", "correction")]
        documents = self._writer.documents
        asked += [*documents[:1], *(turns[place] for place in direct)]
        essential = self._new([*stable, *self._successors(changes), *asked])
        cautions = [line for line in briefed if line.part == "caution"]
        return _within([*changes, *essential], self._room), self._new([*facts, *cautions, *documents, *turns])

    def _note(self, line: Line) -> None:
        for key in line.keys:
            self._told[key] = line
            self._told.pop(Reference(key.id, "current" if key.kind == "past" else "past"), None)

    def _standing(self) -> list[Line]:
        return [line for key, line in self._told.items() if key == line.keys[0]]

    def _new(self, lines: Iterable[Line]) -> list[Line]:
        """Those that tell what nothing in view does. From then on they count as in view."""
        new, texts = [], {line.text for line in self._standing()}
        for line in lines:
            if line.text and line.keys[0] not in self._told and line.text not in texts:
                self._note(line)
                texts.add(line.text)
                new.append(line)
        return new

    def _changes(self, briefed: set[str]) -> Iterator[Line]:
        """A word on each line in view that no longer holds as it stands."""
        writer = self._writer
        for line in self._standing():
            key, text = line.keys[0].id, line.text.removeprefix("- ")
            if line.part == "turn" or key in writer.index.memories:
                memory, label = writer.index.memories.get(line.sources[0]), excerpt(text, LABEL)
                home = writer.home_of(memory) if memory else writer
                for caveat in home.knowledge.caveats(memory, text) if memory else ():
                    if (past := Reference(caveat, "past")) not in line.keys:
                        said = inert(f"- {label} {home.knowledge.marks([caveat])}")
                        yield Line("change", said, (past,), (*line.sources, *home.behind(caveat)))
            elif line.part in ("rule", "profile", "fact") and line.text not in briefed and writer.has_ended(line):
                yield self._ending(line)

    def _ending(self, line: Line) -> Line:
        """A quotation may tell several facts, so those that have ended are named, and not the whole of it."""
        graph, own = self._writer.knowledge.graph, Reference(line.keys[0].id, "past")
        fact = graph.fact(own.id)
        ended = (
            [fact] if fact and fact.state != "current" else [old for key in line.sources for old in graph.outdated(key)]
        )
        if not (fact and ended):
            return Line("change", f"- [outdated: {line.text.removeprefix('- ')}]", (own,), line.sources)
        text = inert(f"- [outdated: {'; '.join(dict.fromkeys(old.bare_sentence for old in ended))}]")
        sources = (*line.sources, *(key for old in ended for key in self._writer.behind(old.id)))
        return Line("change", text, (own, *(Reference(old.id, "past") for old in ended)), sources)

    def _successors(self, changes: Iterable[Line]) -> Iterator[Line]:
        graph = self._writer.knowledge.graph
        for old in filter(None, (graph.stated(key.id) for change in changes for key in change.keys)):
            for fact in graph.facts_of(old.retired_by) if old.retired_by else ():
                if (fact.subject_id, fact.predicate, fact.state) == (old.subject_id, old.predicate, "current"):
                    yield self._writer.entry("fact", Reference(fact.id))

    def _is_held(self, line: Line) -> bool:
        memories, dialogue = self._writer.index.memories, self._prompt.dialogue
        return all(dialogue.holds(memories[source].content) for source in self._writer.item(*line.keys[0])[1])

    def _has_its_turn(self, line: Line) -> bool:
        """Whether the message that stated a fact is in view, and whole."""
        key, kind = line.keys[0]
        fact = self._writer.knowledge.graph.stated(key) if kind == "current" else None
        whole = (turn for turn in self._prompt.lines if turn.part == "turn" and "…" not in turn.text)
        return fact is not None and any(turn.sources[0] in fact.sources for turn in whole)

    def _gist(self, recall: Recall, essential: Sequence[Line]) -> str:
        latest_first, holds = self._writer.index.memories.latest_first(), self._prompt.dialogue.holds
        news = next((memory.id for memory in latest_first if memory.is_first_hand and not holds(memory.content)), None)
        briefed = [line.keys for line in essential if line.part != "turn"]
        best = sorted((line.id, line.outdated) for line in recall.shown[:BEST])
        return digest(self._room, [block.id for block in self._prompt.blocks], news, briefed, best)


def _within(lines: list[Line], room: int, at_least: int = 0) -> list[Line]:
    """Less as many of the last as it takes to fit."""
    while len(lines) > at_least and (excess := cost(written(lines)) - FRAME_COST - room) > 0:
        while len(lines) > at_least and excess > 0:
            excess -= line_cost(lines.pop().text)
    return lines
