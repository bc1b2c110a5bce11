"""Readings of turns, switches, stored firings, and the briefing of each recall."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "firings",
        sa.Column("seq", Serial, nullable=False),
        sa.Column("user_id", Serial, nullable=False),
        sa.Column("memory_id", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("signal", sa.Text(), nullable=False),
        sa.Column("trigger", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("targets", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("seq"),
    )
    op.create_index("firings_in_order", "firings", ["user_id", "seq"], unique=False)
    op.create_index(op.f("ix_firings_memory_id"), "firings", ["memory_id"], unique=False)
    op.create_table(
        "readings",
        sa.Column("user_id", Serial, nullable=False),
        sa.Column("memory_id", sa.Text(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("is_parsed", sa.Boolean(), nullable=False),
        sa.Column("reading", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("memory_id"),
    )
    op.create_index("readings_by_version", "readings", ["user_id", "version"], unique=False)
    op.create_table(
        "switches",
        sa.Column("seq", Serial, nullable=False),
        sa.Column("user_id", Serial, nullable=False),
        sa.Column("memory_id", sa.Text(), nullable=True),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("on", sa.Boolean(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("seq"),
    )
    op.create_index(op.f("ix_switches_memory_id"), "switches", ["memory_id"], unique=False)
    op.create_index("switches_by_version", "switches", ["user_id", "version"], unique=False)
    op.add_column("recalls", sa.Column("briefing", sa.JSON(), server_default="{}", nullable=False))
