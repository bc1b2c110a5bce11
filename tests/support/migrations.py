from alembic import op
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from memory_core.store.ledger import MIGRATIONS


def migrate_again(store, revision):
    """Runs a migration of the data on a store of today, whose readings first get the column that they had then."""
    with store.database.writing() as db, Operations.context(MigrationContext.configure(db)):
        op.execute("ALTER TABLE readings ADD COLUMN is_parsed BOOLEAN NOT NULL DEFAULT TRUE")
        op.drop_column("readings", "reader")
        for each in (revision, "0009"):
            ScriptDirectory(str(MIGRATIONS)).get_revision(each).module.upgrade()
