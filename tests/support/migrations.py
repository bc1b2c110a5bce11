import sqlalchemy as sa
from alembic import op
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from memory_core.store.ledger import MIGRATIONS


def migrate_again(store):
    """Runs the migrations of the data on a store of today, whose tables first get the columns that they had then."""
    with store.database.writing() as db, Operations.context(MigrationContext.configure(db)):
        op.execute("ALTER TABLE readings ADD COLUMN is_parsed BOOLEAN NOT NULL DEFAULT TRUE")
        op.drop_column("readings", "reader")
        for column, kind in (("start", sa.Integer), ("stop", sa.Integer), ("vector", sa.LargeBinary)):
            op.add_column("passages", sa.Column(column, kind))
        whole = "SELECT length(content) FROM memories WHERE id = memory_id"
        op.execute(f"UPDATE passages SET start = 0, stop = ({whole}), model = NULL")  # so they are embedded anew
        op.drop_column("passages", "spans")
        op.drop_column("passages", "vectors")
        op.execute("DELETE FROM briefings")
        for each in ("0007", "0008", "0009"):
            ScriptDirectory(str(MIGRATIONS)).get_revision(each).module.upgrade()
