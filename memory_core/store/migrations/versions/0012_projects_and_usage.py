"""Projects, policies, roll-outs, and counts of requests and tokens.

What was stored before belongs to no project, and so is recalled in all. Its blocks were written under no policy.
"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

USAGE_NAMES = "tenant key day model answered_by"
USAGE_COUNTS = """requests requests_without_usage tokens_added tokens_withheld prompt_tokens cached_tokens
    cache_write_tokens completion_tokens ratings"""


def _create(name: str, keys: tuple[str, str], *others: sa.schema.SchemaItem) -> None:
    number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    user = sa.Column("user_id", number, sa.ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    op.create_table(name, user, *(sa.Column(key, sa.Text(), primary_key=True) for key in keys), *others)


def upgrade() -> None:
    for table in ("memories", "recalls", "prompts"):
        op.add_column(table, sa.Column("project_id", sa.Text()))
    _create("project_signs", ("sign", "project_id"))
    op.drop_table("briefings")  # they are worded again after each turn
    last_day, lines = sa.Column("last_day", sa.Integer(), nullable=False), sa.Column("lines", sa.JSON(), nullable=False)
    _create("briefings", ("agent", "project"), last_day, lines)

    op.add_column("prompts", sa.Column("policy", sa.Text()))
    op.add_column("recalls", sa.Column("rollout", sa.Double(), nullable=False, server_default="100"))
    op.add_column("recalls", sa.Column("is_shadow", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("recalls", sa.Column("failure", sa.Text()))
    op.add_column("recalls", sa.Column("helped", sa.Double()))
    op.create_table(
        "daily_usage",
        *(sa.Column(name, sa.Text(), primary_key=True) for name in USAGE_NAMES.split()),
        sa.Column("rollout", sa.Double(), primary_key=True),
        sa.Column("is_held_out", sa.Boolean(), primary_key=True),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in USAGE_COUNTS.split()),
        sa.Column("helped", sa.Double(), nullable=False),
    )
