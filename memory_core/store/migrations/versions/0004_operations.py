"""Pauses, merged guests, the audit log, and the totals that limits are checked against."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "audit",
        sa.Column("seq", Serial, nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("namespace", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("request_id", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("seq"),
    )
    op.create_index("audit_in_order", "audit", ["namespace", "seq"], unique=False)
    op.create_index(op.f("ix_audit_at"), "audit", ["at"], unique=False)
    op.create_index(op.f("ix_audit_key"), "audit", ["key"], unique=False)
    op.create_table(
        "pauses",
        sa.Column("seq", Serial, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("since", sa.Double(), nullable=False),
        sa.Column("until", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("seq"),
    )
    op.create_index(op.f("ix_pauses_key"), "pauses", ["key"], unique=False)
    op.create_table(
        "tallies",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("total", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "merges",
        sa.Column("seq", Serial, nullable=False),
        sa.Column("user_id", Serial, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("since", sa.Double(), nullable=True),
        sa.Column("until", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("seq"),
    )
    op.create_index(op.f("ix_merges_key"), "merges", ["key"], unique=False)
    op.create_index("merges_by_user", "merges", ["user_id"], unique=False)
    op.add_column("users", sa.Column("held_memories", sa.BigInteger(), server_default="0", nullable=False))
    op.add_column("users", sa.Column("held_characters", sa.BigInteger(), server_default="0", nullable=False))
    op.create_index("users_by_name", "users", ["namespace", "name"], unique=False)
    held = "FROM memories WHERE user_id = users.id AND role <> 'summary'"
    op.execute(
        f"UPDATE users SET held_memories = (SELECT count(*) {held}), "
        f"held_characters = (SELECT coalesce(sum(length(content)), 0) {held})"
    )
