"""The running totals by which nodes share rate limits."""

from collections.abc import Mapping

import sqlalchemy as sa

from memory_core.store.database import Database
from memory_core.store.schema import tallies

_ADD = sa.text(
    "INSERT INTO tallies (name, total) VALUES (:name, :amount) "
    "ON CONFLICT (name) DO UPDATE SET total = tallies.total + :amount"
)


class Tallies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, amounts: Mapping[str, int]) -> dict[str, int]:
        """Adds to some running totals, and returns them."""
        rows = [{"name": name, "amount": amount} for name, amount in sorted(amounts.items()) if amount]
        with self._database.writing() if rows else self._database.reading() as connection:
            if rows:
                connection.execute(_ADD, rows)
            found = connection.execute(tallies.select().where(tallies.c.name.in_(list(amounts))))
            return {row.name: row.total for row in found}
