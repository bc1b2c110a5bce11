"""What lets a user who is not in RAM be served at once: the index's arrays, and the rules and profile as worded."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def _user() -> sa.Column[int]:
    number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    return sa.Column("user_id", number, sa.ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "snapshots",
        _user(),
        sa.Column("piece", sa.Integer(), primary_key=True),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("layout", sa.Text(), nullable=False),
        sa.Column("row_count", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "briefings",
        _user(),
        sa.Column("agent", sa.Text(), primary_key=True),
        sa.Column("last_day", sa.Integer(), nullable=False),
        sa.Column("lines", sa.JSON(), nullable=False),
    )
    helped = sa.text("helped > 0")
    op.create_index("links_that_helped", "links", ["user_id", "version"], sqlite_where=helped, postgresql_where=helped)
