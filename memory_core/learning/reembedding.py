"""Gives vectors to memories that have none, or have another model's."""

from collections.abc import Iterable

from memory_core.engine import Engine
from memory_core.model import Owner
from memory_core.store.table import in_chunks

BATCH = 200
PROBE = "ready"


def reembed_user(engine: Engine, owner: Owner) -> None:
    with engine.indexes.open(owner) as index:
        stale = sorted(index.unembedded, key=index.order_of)
    for chunk in in_chunks(stale, BATCH):
        if not reembed(engine, owner, chunk):
            return


def reembed_some(engine: Engine, refused: set[str]) -> bool:
    """Does one batch, for any users. Returns whether there may be more that it can do.

    A memory that a working embedder will not take joins `refused`, so that it holds up no other.
    """
    if engine.encoder.embedder is None:
        return False
    found = engine.store.not_embedded_by(engine.encoder.model, BATCH, without=refused)
    for owner, ids in found.items():
        for key in () if reembed(engine, owner, ids) else ids:
            if not reembed(engine, owner, [key]):
                if engine.encoder.encode([PROBE]) is None:
                    return False
                refused.add(key)
    return bool(found)


def reembed(engine: Engine, owner: Owner, ids: Iterable[str]) -> bool:
    with engine.store.reading(owner) as ledger:
        records = ledger.memories.get_many(ids)
    passages = engine.encoder.passages(records, engine.speakers(owner))
    if any(own[0].model is None for own in passages.values()):
        return False
    embedded = {(record.id, record.content) for record in records}
    with engine.store.writing(owner) as ledger:
        unchanged = [record for record in ledger.memories.get_many(passages) if (record.id, record.content) in embedded]
        ledger.passages.replace([passage for record in unchanged for passage in passages[record.id]])
    return True
