"""Changes a message's words in place, stores the part of a hidden one that stays, and says what that has touched."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from memory_core.index import UserIndex
from memory_core.language.segments import passage_spans
from memory_core.language.traits import traits
from memory_core.language.words import words
from memory_core.learning.echoes import Echo
from memory_core.learning.labels import labels_after, summary_of
from memory_core.learning.substance import sentences_of
from memory_core.model import MemoryRecord, Passage
from memory_core.results import Change, SideEffect
from memory_core.store import Ledger


def cut(ledger: Ledger, echoes: Iterable[Echo]) -> set[str]:
    """Leaves of each echo its rest. Returns the ids of those that have none, for the caller to remove."""
    emptied, shortened = set(), []
    for memory, rest, _ in echoes:
        if words(rest):
            ledger.memories.update([memory.id], content=rest, **labels_after(memory, rest))
            ledger.note_rewriting(memory.id, ledger.now)
            shortened.append(replace(memory, content=rest))
        else:
            emptied.add(memory.id)
    _index_anew(ledger, shortened)
    return emptied


def add_excerpts(ledger: Ledger, rests: Iterable[tuple[MemoryRecord, str]]) -> None:
    """An excerpt is a summary of one message, so whatever deletes, edits or hides that message removes it."""
    worth_keeping = ((whole, rest) for whole, rest in rests if not traits(rest).is_pleasantry)
    store(ledger, [summary_of([whole], rest, "excerpt", whole.role, ledger.now) for whole, rest in worth_keeping])


def store(ledger: Ledger, memories: Sequence[MemoryRecord]) -> None:
    ledger.memories.add(memories)
    _index_anew(ledger, memories)


def _index_anew(ledger: Ledger, memories: Sequence[MemoryRecord]) -> None:
    ledger.passages.replace([Passage(each.id, *span) for each in memories for span in passage_spans(each.content)])
    ledger.unembedded += (memory.id for memory in memories)


def side_effects(ledger: Ledger, index: UserIndex, named: Container[str], agent_id: str | None) -> list[SideEffect]:
    """In the order said. An agent learns that another's memory is touched, and not what it says."""
    written = {memory.id: memory for memory in ledger.memories.changed_since(ledger.committed)}
    removed = set(ledger.memories.removed_since(ledger.committed))
    excerpts = {memory.sources[0]: memory.content for memory in written.values() if memory.is_excerpt}
    touched, found = (written.keys() | removed) & index.memories.keys(), []

    def effect(old: MemoryRecord, change: Change, rest: str = "") -> SideEffect:
        is_open = old.is_open_to(agent_id)
        gone = tuple(_missing(old.content, rest)) if is_open else ()
        return SideEffect(old.id, old.role, old.conversation_id if is_open else None, change, gone)

    for key in sorted((key for key in touched if key not in named), key=index.order_of):
        old = index.memories[key]
        if old.is_excerpt:
            whole = index.memories[old.sources[0]]  # it was partly hidden already, and now more of it may be
            now, rest = written.get(whole.id, whole), excerpts.get(whole.id, "")
            is_as_it_was = whole.id not in removed and (now.content, now.state) == (whole.content, whole.state)
            if is_as_it_was and whole.id not in named and rest != old.content:
                found.append(effect(replace(whole, content=old.content), "partly hidden" if rest else "hidden", rest))
        elif key in removed:
            found.append(effect(old, "deleted"))
        elif written[key].content != old.content:
            found.append(effect(old, "shortened", written[key].content))
        elif written[key].state == "suppressed" != old.state:
            found.append(effect(old, "partly hidden" if key in excerpts else "hidden", excerpts.get(key, "")))
    return found


def _missing(text: str, rest: str) -> Iterator[str]:
    left = Counter(sentence.text.strip() for sentence in sentences_of(rest))
    for sentence in filter(None, (sentence.text.strip() for sentence in sentences_of(text))):
        left[sentence] -= 1
        if left[sentence] < 0:
            yield sentence
