"""A memory's passages share one row."""

import struct
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

AT_ONCE = 500

passages = sa.table("passages", *map(sa.column, ("seq", "memory_id", "start", "stop", "vector", "spans", "vectors")))


def upgrade() -> None:
    op.add_column("passages", sa.Column("spans", sa.LargeBinary()))
    op.add_column("passages", sa.Column("vectors", sa.LargeBinary()))
    db, last = op.get_bind(), ""
    pack = passages.update().where(passages.c.seq == sa.bindparam("first"))
    memories = sa.select(passages.c.memory_id).distinct().order_by(passages.c.memory_id).limit(AT_ONCE)
    while ids := db.scalars(memories.where(passages.c.memory_id > last)).all():
        packed: dict[str, dict[str, Any]] = {}
        last, these = ids[-1], passages.c.memory_id.in_(ids)
        for row in db.execute(passages.select().where(these).order_by(passages.c.seq)).all():
            own = packed.setdefault(row.memory_id, {"first": row.seq, "spans": b"", "vectors": b"", "vector": None})
            own["spans"] += struct.pack("<3i", row.start, row.stop, len(row.vector or b""))
            own["vectors"] += row.vector or b""
        db.execute(pack, list(packed.values()))
        db.execute(passages.delete().where(these, passages.c.spans.is_(None)))
    for column in ("start", "stop", "vector"):
        op.drop_column("passages", column)
