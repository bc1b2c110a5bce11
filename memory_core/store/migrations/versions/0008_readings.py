"""Readings carry their reader's version. Those of the pattern reader take today's form, until they are read anew.

The replies that release 0.1.0 hid behind an objection come back. Objections and demands are read again at once, which
marks each such reply, and ends each rule that was made of a refused demand.
"""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

WITHDRAWALS = {"opposing": "named", "voice": "latest"}
TOPICS = {"name": "callme", "language": "language", "units": "units", "spelling": "spelling"}

readings = sa.table("readings", *map(sa.column, ("user_id", "memory_id", "is_parsed", "reader", "reading")))
memories = sa.table("memories", *map(sa.column, ("id", "follows", "state", "replaced_by")))
firings = sa.table("firings", *map(sa.column, ("memory_id", "trigger")))


def upgrade() -> None:
    op.add_column("readings", sa.Column("reader", sa.Integer(), nullable=False, server_default="0"))
    is_objection = firings.c.trigger == "denied reply"
    objections = sa.select(firings.c.memory_id).where(is_objection)
    is_due = readings.c.memory_id.in_(objections) | readings.c.reading.contains('"wishes":')
    op.execute(readings.update().where(readings.c.is_parsed, ~is_due).values(reader=1))
    op.drop_column("readings", "is_parsed")

    # Other replies may stand behind an objection too, because they repeat it. Those stay hidden.
    turns = memories.alias()
    answered = sa.select(turns.c.follows).where(turns.c.id.in_(objections))
    hidden = memories.c.state == "suppressed", memories.c.replaced_by.in_(objections), memories.c.id.in_(answered)
    op.execute(memories.update().where(*hidden).values(state="active", replaced_by=None))
    op.execute(firings.delete().where(is_objection))
    _reword(op.get_bind())


def _reword(db: sa.Connection) -> None:
    differs = readings.c.reading.contains('"stance"') | readings.c.reading.contains('"*')
    for user_id, memory_id, stored in db.execute(
        sa.select(*readings.c["user_id", "memory_id", "reading"]).where(differs)
    ).all():
        reading = json.loads(stored)
        reading["wishes"] = [_wish(wish) for wish in reading.get("wishes", ())]
        # A predicate with a star left it to the graph to say which relation was meant.
        reading["claims"] = [claim for claim in reading.get("claims", ()) if not claim["predicate"].startswith("*")]
        row = readings.update().where(readings.c.user_id == user_id, readings.c.memory_id == memory_id)
        db.execute(row.values(reading=json.dumps(reading)))


def _wish(old: dict[str, Any]) -> dict[str, Any]:
    stance = old.pop("stance")
    topic, choice, subject = stance["topic"], stance["choice"], sorted(stance["subject"])
    return old | {
        "text": old["text"] or " ".join([choice or topic, stance.get("wording") or " ".join(subject)]).strip(),
        "topic": TOPICS.get(topic) or (choice if choice in ("short", "long", "formal", "casual") else ""),
        "withdraws": WITHDRAWALS.get(old.get("withdraws", ""), old.get("withdraws")),
        "key": ":".join([topic, ("+" if stance["polarity"] else "-") + choice, *subject]),  # its rule's id comes of it
    }
