"""Memory's part of a conversation's prompt, which only grows: each block is replayed where it was first put.

A provider caches a prompt by its beginning, and may bind a model's thinking to it. The app knows nothing of the blocks,
so each request's are stored, and the next finds them by the fingerprint of the last question that the two share.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple, Self

from memory_core.arguments import Occasion
from memory_core.dialogue import TYPED_LENGTH, Dialogue
from memory_core.engine import Engine
from memory_core.model import Briefing, Owner, Recall, digest, new_id, sections_among
from memory_core.recall.block import written
from memory_core.store import Ledger, Store
from memory_core.store.prompts import ERASED, Line, Place, SentPrompt, Thinking, without

LOOK_BACK = 8  # questions, of which the later ones may have gone by without memory
UNANSWERED = 2  # and so many of which may have been interrupted
LONGEST_LOOP = timedelta(hours=1)  # of those that cannot be known by their first call
HINT = 4  # hex digits: enough to tell twins apart, and too few to confirm a guess at a deleted text
PRUNE_EVERY = 32  # requests, on average


class Layout(NamedTuple):
    """What a request offers to put a block on, and what it says of the one before it."""

    lengths: tuple[int, ...]  # of the user's own words, in each message that a block may follow
    instructions: Place | None
    calls: tuple[str, ...] = ()  # the ids of the tool calls with which the last few replies began
    continues: str | None = None  # the provider's name for the conversation so far
    is_held: bool = False  # the provider holds that, and the request has only what is new
    resent: Place | None = None  # but for what stands here


class Block(NamedTuple):
    id: str
    place: Place
    lines: tuple[Line, ...]
    is_held: bool = False  # by the provider, so that it is in view without being sent


class Reply(NamedTuple):
    text: str = ""
    call: str = ""  # the id of its first tool call
    handle: str | None = None  # what a later request gives as `Layout.continues`


@dataclass(frozen=True, slots=True)
class Prompt:
    """It is never changed in place, since a recall that has passed its deadline may still be at work on it."""

    dialogue: Dialogue
    occasion: Occasion
    layout: Layout
    at: datetime
    blocks: tuple[Block, ...] = ()
    thinking: Thinking = field(default_factory=Thinking)
    version: int = 0  # of the user's memory, as of which nothing in the blocks was hidden
    earlier: SentPrompt | None = None  # the request that it goes on from
    retried: SentPrompt | None = None  # one with the very same question
    is_sequel: bool = False  # a later step of a turn, which adds nothing
    recall_id: str | None = None
    gist: str | None = None  # a digest of what its own block chiefly depends on

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines if line.text]

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(source for line in self.lines for source in line.sources))

    @property
    def is_stale_at_provider(self) -> bool:
        """Whether the provider's copy of the conversation has a line that has since been deleted or hidden."""
        return any(block.is_held and ERASED in block.lines for block in self.blocks)

    def to_send(self) -> list[tuple[Place, str]]:
        """Each block's text, and its place in the request as it has come."""
        texts = ((block.place, written(block.lines)) for block in self.blocks if not block.is_held)
        return [(place.moved(-self._held_messages), text) for place, text in texts if text]

    def held(self) -> list[str]:
        """The texts of the other blocks."""
        return [written(block.lines) for block in self.blocks if block.is_held]

    def replayed(self, store: Store, owner: Owner) -> Self:
        """With the blocks of the latest request that this one goes on from."""
        is_opening = len(self.dialogue.messages) == 1 and not self.layout.continues
        if is_opening and not store.has_prompt(owner, self.dialogue.fingerprint(0)):
            return self  # a glance costs a tenth of a transaction
        with store.reading(owner) as ledger:
            return self._replayed(ledger)

    def checked(self, ledger: Ledger) -> Self:
        """Less what has been deleted or hidden. A rule that is switched off is only a change, and is told as one."""
        if not self.blocks or self.version == ledger.committed:
            return replace(self, version=ledger.committed)
        rules = {line.keys[0].id for line in self.lines if line.part == "rule"}
        hidden = ledger.prompts.hidden_since(self.version, self.occasion.agent_id)
        gone = {memory_id for memory_id, what in hidden if what not in rules}
        gone.update(ledger.memories.removed_since(self.version))
        if ledger.has_deleted_since(self.at):
            gone.update(key for key, at in ledger.rewritten(self.sources).items() if at >= self.at)
        blocks = tuple(_with_lines(block, without(block.lines, gone)) for block in self.blocks)
        return replace(self, blocks=blocks, version=ledger.committed)

    def with_block(self, lines: Sequence[Line]) -> Self:
        """A conversation's first goes with the app's instructions, if it has any, and the others with their turns."""
        lengths = self.layout.lengths
        has_asked_before = any(message.role == "user" for message in self.dialogue.earlier)
        is_first = self.earlier is None and not has_asked_before
        with_turn = Place(self._held_messages + len(lengths) - 1, lengths[-1]) if lengths else None
        place = (self.layout.instructions if is_first else None) or with_turn
        return replace(self, blocks=(*self.blocks, Block(new_id(), place, tuple(lines)))) if lines and place else self

    def as_tried_before(self, retried: SentPrompt, ledger: Ledger) -> Self:
        """Learning a turn moves the ranking a little, which is no reason to send its retry other bytes."""
        before = replace(self._going_on_from(retried, ledger), recall_id=self.recall_id)
        return before if before._places == retried.places else self

    def without_blocks(self) -> Self:
        return replace(self, blocks=tuple(block for block in self.blocks if block.is_held), recall_id=None, gist=None)

    def recall_again(self) -> Recall | None:
        """For a later step of a turn, whose recall is in the log already. Its reply may draw on all that is in view."""
        occasion = self.occasion.model_dump(include={"agent_id", "project_id", "conversation_id"})
        briefing = Briefing(sources=self.sources)
        return Recall(id=self.recall_id, at=self.at, briefing=briefing, **occasion) if self.recall_id else None

    def keep(self, engine: Engine, owner: Owner, reply: Reply, *, create: bool) -> None:
        """Stores it, once the provider has taken it. Only with `create` is a user made for it."""
        stored = self.earlier.places if self.earlier else {}
        is_as_stored = self.earlier and (self._places, self.thinking) == (stored, self.earlier.thinking)
        if self.is_sequel and is_as_stored and not reply.handle:
            return
        sent = self._as_sent(reply)
        with engine.store.noting(owner, self.at, create=create) as ledger:
            if ledger is not None:
                prompt = self.checked(ledger)  # a deletion may have overtaken the reply
                ledger.blocks.touch([block.id for block in prompt.blocks if block.id in stored], self.at)
                ledger.blocks.add({block.id: block.lines for block in prompt.blocks if block.id not in stored}, self.at)
                ledger.prompts.put(replace(sent, places=prompt._places, version=prompt.version))
                if int(new_id(), 16) % PRUNE_EVERY == 0:
                    ledger.prune_prompts(self.at - timedelta(engine.config.lifecycle.log_days))

    @property
    def _places(self) -> dict[str, Place]:
        return {block.id: block.place for block in self.blocks}

    @property
    def _held_messages(self) -> int:
        return self.earlier.messages if self.earlier and self.layout.is_held else 0

    @property
    def _conversation(self) -> str:
        return digest(self.occasion.conversation_id)

    def _replayed(self, ledger: Ledger) -> Self:
        dialogue, layout, viewer = self.dialogue, self.layout, self.occasion.viewer
        if layout.continues and (sent := ledger.prompts.continued_by(digest(layout.continues), viewer.agent_id)):
            return self._going_on_from(sent, ledger, is_sequel=dialogue.in_tool_loop)
        retried, calls = None, [_hint(call) for call in layout.calls]
        for later, position in [] if layout.is_held else self._questions():
            history, reply = self._history(position), self._reply_to(position)
            alike = {"conversation": self._conversation, "history": history}
            sent = ledger.prompts.best_for(dialogue.fingerprint(position), viewer, [*calls, reply], **alike)
            # Some apps rename tool calls, and others make one up to pass documents along with a new question.
            is_in_loop = (
                sent and dialogue.in_tool_loop and (sent.reply in calls or self.at - sent.used_at < LONGEST_LOOP)
            )
            if sent and (later or is_in_loop or sent.reply == reply):
                trimmed = 0 if sent.history == history else max(0, sent.messages + later - len(layout.lengths))
                return replace(self._going_on_from(sent, ledger, trimmed, is_sequel=not later), retried=retried)
            retried = retried or sent
        is_sequel = layout.is_held and dialogue.in_tool_loop
        return replace(self, retried=retried, is_sequel=is_sequel, version=ledger.committed)

    def _going_on_from(self, sent: SentPrompt, ledger: Ledger, trimmed: int = 0, *, is_sequel: bool = False) -> Self:
        stored, layout = ledger.blocks.get_many(sent.places), self.layout
        is_rewritten = sent.policy != self.occasion.policy.digest  # what this policy allows is then given anew
        gone = _of_lost_documents(ledger, (line for lines in stored.values() for line in lines))
        blocks = (
            Block(key, place, stored[key], layout.is_held and place != layout.resent)
            for key, place in sent.places.items()
            if key in stored
        )
        if is_rewritten or gone:
            blocks = (
                _with_lines(block, (ERASED if is_rewritten or line in gone else line for line in block.lines))
                for block in blocks
            )
        found = tuple(blocks if layout.is_held else self._still_in_view(blocks, trimmed))
        prompt = replace(self, blocks=found, thinking=sent.thinking, version=sent.version, earlier=sent).checked(ledger)
        # An erased line leaves its mark only where the provider still has it.
        tidy = (
            block if block.is_held else _with_lines(block, filter(ERASED.__ne__, block.lines))
            for block in prompt.blocks
        )
        return replace(prompt, blocks=tuple(tidy), is_sequel=is_sequel, recall_id=sent.recall_id if is_sequel else None)

    def _still_in_view(self, blocks: Iterable[Block], trimmed: int) -> Iterator[Block]:
        """A trimmed history has moved its messages up, and has lost the blocks of the first few."""
        messages = [Place(*message) for message in enumerate(self.layout.lengths)]
        for block in blocks:
            if block.place.message < 0 and (opening := self.layout.instructions or next(iter(messages), None)):
                yield block._replace(place=opening)
            elif block.place.message >= trimmed and (place := block.place.moved(-trimmed)) in messages:
                yield block._replace(place=place)

    def _as_sent(self, reply: Reply) -> SentPrompt:
        dialogue, viewer = self.dialogue, self.occasion.viewer
        request, history, answer = None, "", ""
        if self.is_sequel and self.earlier:
            request, history, answer = self.earlier.request, self.earlier.history, self.earlier.reply
        elif dialogue.asked:
            request, history = dialogue.fingerprint(dialogue.asked[-1]), self._history(dialogue.asked[-1])
            answered = dialogue.answered(reply.text)
            answer = _hint(reply.call or answered.fingerprint(len(answered.messages) - 1))
        return SentPrompt(
            id=digest(request, *viewer, self._conversation, history, answer, reply.handle),
            version=self.version,
            used_at=self.at,
            **viewer._asdict(),
            request=request,
            conversation=self._conversation,
            history=history,
            reply=answer,
            handle=reply.handle and digest(reply.handle),
            recall_id=self.recall_id,
            gist=self.gist,
            messages=self._held_messages + len(self.layout.lengths),
            places=self._places,
            thinking=self.thinking,
            policy=self.occasion.policy.digest,
        )

    def _questions(self) -> list[tuple[int, int]]:
        """The user's last few messages that may have ended a request: how many came later, and the position of each."""
        roles = [*(message.role for message in self.dialogue.messages), "assistant"]
        newest_first = enumerate(at for at in reversed(range(len(roles))) if roles[at] == "user")
        return [(later, at) for later, at in newest_first if later <= UNANSWERED or roles[at + 1] != "user"][:LOOK_BACK]

    def _history(self, position: int) -> str:
        """The opening, and the lengths of the user's messages: to fingerprint them all would take too long."""
        messages = self.dialogue.messages[: position + 1]
        opening = self.dialogue.fingerprint(0) if len(messages[0].content) <= TYPED_LENGTH else None
        return _hint(opening, [len(message.content.strip()) for message in messages if message.role == "user"])

    def _reply_to(self, position: int) -> str:
        is_answered = [message.role for message in self.dialogue.messages[position + 1 : position + 2]] == ["assistant"]
        return _hint(self.dialogue.fingerprint(position + 1) if is_answered else None)


def _of_lost_documents(ledger: Ledger, lines: Iterable[Line]) -> set[Line]:
    """Those that rest on a document since replaced or removed, which changes nothing in the user's own memory."""
    sections = {line: sections_among(line.sources) for line in lines}
    left = ledger.memories.ids_in_use(set().union(*sections.values()))
    return {line for line, own in sections.items() if not own.issubset(left)}


def _with_lines(block: Block, lines: Iterable[Line]) -> Block:
    """One that has lost a line is another block, since other branches of the conversation may share this one."""
    return block if (left := tuple(lines)) == block.lines else block._replace(id=new_id(), lines=left)


def _hint(*parts: object) -> str:
    return digest(*parts)[:HINT]
