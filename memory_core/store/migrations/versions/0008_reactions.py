"""Brings back the replies that release 0.1.0 hid behind an objection, and has objections and demands read again.

The background reading then marks each such reply, and ends each rule that was made of a refused demand.
"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

memories = sa.table("memories", *map(sa.column, ("id", "follows", "state", "replaced_by")))
readings = sa.table("readings", *map(sa.column, ("memory_id", "is_parsed", "reading")))
firings = sa.table("firings", *map(sa.column, ("memory_id", "trigger")))


def upgrade() -> None:
    is_objection = firings.c.trigger == "denied reply"
    objections = sa.select(firings.c.memory_id).where(is_objection)
    # Other replies may stand behind an objection too, because they repeat it. Those stay hidden.
    turns = memories.alias()
    answered = sa.select(turns.c.follows).where(turns.c.id.in_(objections))
    hidden = memories.c.state == "suppressed", memories.c.replaced_by.in_(objections), memories.c.id.in_(answered)
    op.execute(memories.update().where(*hidden).values(state="active", replaced_by=None))
    due = readings.c.memory_id.in_(objections) | readings.c.reading.contains('"wishes":')
    op.execute(readings.update().where(due).values(is_parsed=sa.false()))
    op.execute(firings.delete().where(is_objection))
