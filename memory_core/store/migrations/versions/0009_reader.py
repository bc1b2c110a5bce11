"""Readings carry their reader's version. Those of the pattern reader take today's form, until they are read anew."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

WITHDRAWALS = {"opposing": "named", "voice": "latest"}
TOPICS = {"name": "callme", "language": "language", "units": "units", "spelling": "spelling"}

readings = sa.table("readings", *map(sa.column, ("user_id", "memory_id", "is_parsed", "reader", "reading")))


def upgrade() -> None:
    op.add_column("readings", sa.Column("reader", sa.Integer(), nullable=False, server_default="0"))
    db = op.get_bind()
    db.execute(readings.update().where(readings.c.is_parsed).values(reader=1))
    op.drop_column("readings", "is_parsed")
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
