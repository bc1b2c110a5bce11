"""The graph pipeline's runs, activations and verdicts."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "pipeline_runs",
        sa.Column("seq", Serial, nullable=False),
        sa.Column("user_id", Serial, nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("phase", sa.Text(), nullable=False),
        sa.Column("agent_id", sa.Text(), nullable=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("changes", sa.JSON(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("seq"),
        sa.UniqueConstraint("id"),
    )
    op.create_index("pipeline_runs_by_version", "pipeline_runs", ["user_id", "version"], unique=False)
    op.create_table(
        "activations",
        sa.Column("user_id", Serial, nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("memory_id", sa.Text(), nullable=False),
        sa.Column("level", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["run_id"], ["pipeline_runs.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run_id", "memory_id"),
    )
    op.create_index("activations_by_user", "activations", ["user_id"], unique=False)
    op.create_index(op.f("ix_activations_memory_id"), "activations", ["memory_id"], unique=False)
    op.create_table(
        "verdicts",
        sa.Column("seq", Serial, nullable=False),
        sa.Column("user_id", Serial, nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("ruling", sa.Text(), nullable=False),
        sa.Column("first_memory", sa.Text(), nullable=False),
        sa.Column("first_mark", sa.Text(), nullable=False),
        sa.Column("second_memory", sa.Text(), nullable=False),
        sa.Column("second_mark", sa.Text(), nullable=False),
        sa.Column("predicate", sa.Text(), nullable=True),
        sa.Column("confidence", sa.Double(), nullable=False),
        sa.Column("agent_id", sa.Text(), nullable=True),
        sa.Column("run_id", sa.Text(), nullable=True),
        sa.Column("holds_from", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["first_memory"], ["memories.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["second_memory"], ["memories.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("seq"),
    )
    op.create_index(op.f("ix_verdicts_first_memory"), "verdicts", ["first_memory"], unique=False)
    op.create_index(op.f("ix_verdicts_second_memory"), "verdicts", ["second_memory"], unique=False)
    op.create_index("verdicts_by_version", "verdicts", ["user_id", "version"], unique=False)
