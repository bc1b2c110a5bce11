"""Near-duplicates merge into the latest of them, and related memories gain a summary that cites them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from memory_core.engine import Engine
from memory_core.index import UserIndex
from memory_core.language.models import Watcher
from memory_core.language.segments import sentences
from memory_core.language.text import cost, one_line
from memory_core.language.traits import is_question, says_the_same
from memory_core.language.words import terms
from memory_core.learning.labels import estimate, summary_of
from memory_core.model import MemoryRecord, Owner
from memory_core.signals.suppression import is_hidden
from memory_core.store import Ledger

NEIGHBOURS = 40


def is_statement(index: UserIndex, memory: MemoryRecord) -> bool:
    """Whether it is the user's or a caller's own word, in force, and able to stand without its context."""
    if not (memory.is_first_hand and memory.is_in_force):
        return False
    rows, columns = index.rows_of[memory.id], index.columns
    return len(rows) == 1 and bool(columns.recallable[rows[0]] and not columns.is_bare_answer[rows[0]])


def likes_of(engine: Engine, index: UserIndex, memory: MemoryRecord, least: float) -> list[tuple[float, MemoryRecord]]:
    """Statements by the same speaker, for the same audience, with their likeness to this one; closest first."""
    nearest = index.nearest(memory, least, NEIGHBOURS, engine.encoder.baselines)
    return [
        (likeness, other)
        for likeness, other in ((likeness, index.memory_at(row)) for likeness, row in nearest)
        if other.id != memory.id
        and (other.speaker, other.visibility) == (memory.speaker, memory.visibility)
        and is_statement(index, other)
    ]


MAX_BEHIND = 100  # each merge rewrites all that stand behind, so one with this many is left as it is


def duplicates_among(index: UserIndex, memory: MemoryRecord, others: Iterable[MemoryRecord]) -> list[MemoryRecord]:
    def identity(record: MemoryRecord) -> tuple[object, ...]:
        row = index.rows_of[record.id][0]
        # "Yesterday" is another date on another day.
        dates = (index.columns.about_first[row], index.columns.about_last[row])
        return record.role, record.kind, record.metadata, record.provenance, dates

    return [
        other
        for other in others
        if identity(other) == identity(memory) and says_the_same(memory.content, other.content)
        if _given_labels(other) == _given_labels(memory)
    ]


def _given_labels(memory: MemoryRecord) -> tuple[object, ...]:
    """Those that its words alone do not explain. Searches go by them, so they must not vanish behind another's."""
    usual = estimate(memory.content, memory.role)
    return (
        memory.category != usual.category and memory.category,
        memory.tags != usual.tags and set(memory.tags),
        memory.full_importance if memory.rated_by == "caller" else None,
    )


def merge(ledger: Ledger, index: UserIndex, ids: Iterable[str]) -> int:
    """Returns how many were merged. One that is pinned or has had feedback keeps its place."""
    group = [index.memories[key] for key in ids if key in index.memories]
    behind = index.memories.merged_into
    group = [memory for memory in group if memory.is_in_force and len(behind.get(memory.id, ())) < MAX_BEHIND]
    if len(group) < 2:
        return 0

    def is_vouched_for(memory: MemoryRecord) -> bool:
        return memory.pinned or memory.id in index.evidence.reports

    survivor = max(group, key=lambda memory: (is_vouched_for(memory), index.order_of(memory.id)))
    merged = [memory.id for memory in group if memory is not survivor and not is_vouched_for(memory)]
    behind_them = [key for gone in merged for key in behind.get(gone, ())]
    ledger.memories.update([*merged, *behind_them], state="merged", replaced_by=survivor.id)
    return len(merged)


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
    summary = summary_of(sources, text, "summary", made_by, engine.clock())
    passages = engine.passages(owner, [summary])[summary.id]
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
