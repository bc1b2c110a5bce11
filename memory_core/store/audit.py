"""The audit log, which outlives the users that it concerns."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from memory_core.model import Owner
from memory_core.store.database import Database
from memory_core.store.schema import audit, users


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """The log holds a user's hash alone. `user` and `within` are looked up, and so are None after an erasure."""

    at: datetime
    action: str
    actor: str
    request_id: str | None
    user_hash: str | None
    user: str | None
    within: str | None


class AuditLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, namespace: str, action: str, actor: str, owner: Owner | None, request_id: str | None) -> None:
        row = {"namespace": namespace, "action": action, "actor": actor, "request_id": request_id}
        with self._database.writing() as connection:
            connection.execute(audit.insert().values(at=self._database.now(), key=owner and owner.key, **row))

    def page(self, namespace: str, owner: Owner | None, limit: int, offset: int = 0) -> tuple[list[AuditEntry], int]:
        """Some of a tenant's entries, newest first, and how many there are."""
        chosen = [audit.c.namespace == namespace, *([audit.c.key == owner.key] if owner else [])]
        query = sa.select(*audit.c["at", "action", "actor", "request_id", "key"], *users.c["name", "within"])
        query = query.outerjoin_from(audit, users, users.c.key == audit.c.key).where(*chosen)
        with self._database.reading() as connection:
            total = connection.scalar(sa.select(sa.func.count()).where(*chosen)) or 0
            rows = connection.execute(query.order_by(audit.c.seq.desc()).limit(limit).offset(offset))
            return [AuditEntry(*row) for row in rows], total

    def prune(self, before: datetime) -> None:
        with self._database.writing() as connection:
            connection.execute(audit.delete().where(audit.c.at < before))
