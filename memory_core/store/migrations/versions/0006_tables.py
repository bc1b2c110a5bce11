"""Tables for prompts, snapshots, projects and usage.

What was stored before belongs to no project, and so is recalled in all.
"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

USAGE_COUNTS = """requests requests_without_usage tokens_added tokens_withheld prompt_tokens cached_tokens
    cache_write_tokens completion_tokens ratings"""


def _keys(names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text(), primary_key=True) for name in names.split()]


def _create_for_users(name: str, *columns: sa.schema.SchemaItem) -> None:
    number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    user = sa.Column("user_id", number, sa.ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    op.create_table(name, user, *columns)


def upgrade() -> None:
    _create_for_users(
        "prompts",
        *_keys("id"),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("used_at", sa.Double(), nullable=False),
        sa.Column("messages", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.JSON(), nullable=False) for name in ("places", "thinking")),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("conversation", "history", "reply")),
        *(sa.Column(name, sa.Text()) for name in ("agent_id", "project_id", "request", "handle")),
        *(sa.Column(name, sa.Text()) for name in ("recall_id", "gist", "policy")),
    )
    op.create_index("prompts_by_request", "prompts", ["user_id", "request"])
    op.create_index("prompts_by_handle", "prompts", ["user_id", "handle"])
    _create_for_users(
        "blocks",
        *_keys("id"),
        sa.Column("used_at", sa.Double(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("lines", sa.JSON(), nullable=False),
    )
    _create_for_users(
        "snapshots",
        sa.Column("piece", sa.Integer(), primary_key=True),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("layout", sa.Text(), nullable=False),
        sa.Column("row_count", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    _create_for_users(
        "briefings",
        *_keys("agent project"),
        sa.Column("last_day", sa.Integer(), nullable=False),
        sa.Column("lines", sa.JSON(), nullable=False),
    )
    _create_for_users("project_signs", *_keys("sign project_id"))
    op.create_table(
        "daily_usage",
        *_keys("tenant key day model answered_by"),
        sa.Column("rollout", sa.Double(), primary_key=True),
        sa.Column("is_held_out", sa.Boolean(), primary_key=True),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in USAGE_COUNTS.split()),
        sa.Column("helped", sa.Double(), nullable=False),
    )
    for table in ("memories", "recalls"):
        op.add_column(table, sa.Column("project_id", sa.Text()))
    op.add_column("recalls", sa.Column("rollout", sa.Double(), nullable=False, server_default="100"))
    op.add_column("recalls", sa.Column("is_shadow", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("recalls", sa.Column("failure", sa.Text()))
    op.add_column("recalls", sa.Column("helped", sa.Double()))
    helped = sa.text("helped > 0")
    op.create_index("links_that_helped", "links", ["user_id", "version"], sqlite_where=helped, postgresql_where=helped)
