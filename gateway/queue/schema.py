"""The embedded queue's tables. Times are seconds since 1970."""

import sqlalchemy as sa

from memory_core.store.schema import Serial

metadata = sa.MetaData()


def _job_table(name: str, *more: sa.Column[str] | sa.Column[float]) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("seq", Serial, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("lane", sa.Text, nullable=False),
        sa.Column("marks", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        *more,
        sa.Column("payload", sa.LargeBinary, nullable=False),
        sa.Index(f"{name}_in_order", "lane", "seq"),
        sqlite_autoincrement=True,
    )


jobs = _job_table("queue_jobs")
dead_letters = _job_table("queue_dead_letters", sa.Column("cause", sa.Text, nullable=False))

# A lane with jobs has a row here. Leasing it, or backing off, moves `due_at` into the future.
lanes = sa.Table(
    "queue_lanes",
    metadata,
    sa.Column("lane", sa.Text, primary_key=True),
    sa.Column("due_at", sa.Double, nullable=False, index=True),
    sa.Column("token", sa.Text),
    sa.Column("failures", sa.Integer, nullable=False),
)

# The jobs that wait in Redis, by which their loss is known.
sent = sa.Table(
    "queue_sent",
    metadata,
    sa.Column("seq", Serial, primary_key=True),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("lane", sa.Text, nullable=False),
    sqlite_autoincrement=True,
)
