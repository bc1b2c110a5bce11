"""Turns feedback into evidence: on each memory, for like questions, and on the links between them."""

from memory_core.arguments import Feedback
from memory_core.engine import Engine
from memory_core.errors import NotFoundError
from memory_core.language.encoder import pack_vector
from memory_core.language.redaction import redact, redact_values
from memory_core.learning.admission import require_unpaused
from memory_core.learning.editing import find
from memory_core.model import Owner, Recall, Report
from memory_core.store import Ledger

LINKED = 6  # links join the top few; pairs grow with the square
RECENT_RECALLS = 50  # how far back to look for the question that found a memory


def report(engine: Engine, owner: Owner, agent_id: str | None, feedback: Feedback) -> int:
    """Returns the number of memories that the feedback applied to."""
    require_unpaused(engine, owner)
    now, helped = engine.clock(), float(feedback.helped)
    vectors = engine.encoder.encode([engine.speakers(owner).in_first_person(feedback.query)] if feedback.query else [])
    with engine.editing(owner) as (ledger, index):
        recalls = _recalls(ledger, agent_id, feedback.recall_id)
        if feedback.ids is None:
            ids = [line.id for line in recalls[0].shown if line.id in index.memories]
        else:
            ids = [find(index, key, agent_id).id for key in feedback.ids]
        ids = list(dict.fromkeys(ids))
        if vectors is not None:
            asked = dict.fromkeys(ids, Recall(at=now, model=engine.encoder.model, vector=pack_vector(vectors[0])))
        elif feedback.recall_id:
            asked = dict.fromkeys(ids, recalls[0])
        else:
            asked = {line.id: recall for recall in reversed(recalls) for line in recall.shown}
        ledger.feedback.add(
            Report(
                memory_id=key,
                helped=helped,
                at=now,
                agent_id=agent_id or (recalls[0].agent_id if feedback.recall_id else None),
                recall_id=feedback.recall_id,
                reason=feedback.reason and redact(feedback.reason),
                metadata=redact_values(feedback.metadata or {}),
                model=asked[key].model if key in asked else None,
                vector=asked[key].vector if key in asked else None,
            )
            for key in ids
        )
        ledger.links.add_evidence(ids[:LINKED], now, helped=helped, failed=1 - helped)
        if helped > 0.5:
            ledger.memories.count_use(ids, now)
    return len(ids)


def _recalls(ledger: Ledger, agent_id: str | None, recall_id: str | None) -> list[Recall]:
    """The recall that was named, or else this agent's recent ones, newest first."""
    if recall_id is None:
        return [recall for recall in ledger.recalls.newest(RECENT_RECALLS) if recall.agent_id == agent_id]
    recall = ledger.recalls.get(recall_id)
    if recall is None or agent_id not in (None, recall.agent_id):
        raise NotFoundError(f"no recall {recall_id!r}")
    return [recall]
