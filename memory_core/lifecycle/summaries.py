"""Related memories gain a summary that cites them: the helper's if it keeps to them, else their own best sentences."""

from collections import Counter
from collections.abc import Sequence

from memory_core.engine import Engine
from memory_core.language.helper import Watcher
from memory_core.language.segments import sentences
from memory_core.language.terms import terms
from memory_core.language.text import cost, one_line
from memory_core.language.traits import is_question
from memory_core.learning.drafts import labelled
from memory_core.model import MemoryRecord, Owner
from memory_core.signals.gaba import is_hidden

MAX_SOURCES = 12
EXTRACT_COST = 400


def write_summary(engine: Engine, owner: Owner, sources: Sequence[MemoryRecord], watch: Watcher | None) -> bool:
    """Stores a summary of memories that share a speaker and an audience. Returns whether it did."""
    watch = watch or (lambda _: None)
    texts = [f"{source.speaker}: {source.content}" if source.speaker else source.content for source in sources]
    text = engine.helper.summarise(texts, watch) if engine.helper else None
    made_by = "helper" if text else "extract"
    if text is None:
        text = extract([memory.content for memory in sources])
        watch(f"\n{text}" if engine.helper else text)
    watch("\n")
    first = sources[0]
    draft = MemoryRecord(
        content=text,
        role="summary",
        kind="summary",
        source=made_by,
        created_at=max(memory.created_at for memory in sources),
        stored_at=engine.clock(),
        speaker=first.speaker,
        agent_id=first.agent_id,
        visibility=first.visibility,
        sources=tuple(memory.id for memory in sources),
    )
    summary = labelled(draft)
    passages = engine.encoder.passages([summary], engine.speakers(owner))[summary.id]
    with engine.store.writing(owner, synced=False) as ledger:
        # The helper is slow, and a source may have been deleted, edited or hidden meanwhile.
        now_stored = {_essence(memory) for memory in ledger.memories.get_many(summary.sources)}
        if not text or now_stored != set(map(_essence, sources)):
            return False
        ledger.memories.add([summary])
        ledger.passages.add(passages)
    return True


def extract(texts: Sequence[str]) -> str:
    """The sentences that between them cover most of what the texts have in common, in their own order."""
    statements = [
        one_line(sentence) for text in texts for sentence in sentences(text[:2000]) if not is_question(sentence)
    ]
    candidates = {sentence: set(terms(sentence)) for sentence in statements}
    worth = Counter(term for text in texts for term in set(terms(text[:2000])))
    chosen: set[str] = set()
    room = EXTRACT_COST
    while fitting := [sentence for sentence in candidates if sentence not in chosen and cost(sentence) < room]:
        pick = max(
            fitting, key=lambda sentence: sum(worth[term] for term in candidates[sentence]) / (len(sentence) + 40)
        )
        if not any(worth[term] for term in candidates[pick]):
            break
        chosen.add(pick)
        room -= cost(pick) + 1
        for term in candidates[pick]:
            worth[term] = 0
    return " ".join(sentence for sentence in candidates if sentence in chosen)


def _essence(memory: MemoryRecord) -> tuple[str, str, str, bool]:
    return memory.id, memory.content, memory.visibility, is_hidden(memory)
