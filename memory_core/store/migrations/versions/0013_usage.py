"""Counts of requests and tokens, and the stage of a roll-out at which each recall was made."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

NAMES = "tenant key day model answered_by"
COUNTS = """requests requests_without_usage tokens_added tokens_withheld prompt_tokens cached_tokens cache_write_tokens
    completion_tokens ratings"""


def upgrade() -> None:
    op.add_column("recalls", sa.Column("rollout", sa.Double(), nullable=False, server_default="100"))
    op.add_column("recalls", sa.Column("is_shadow", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "daily_usage",
        *(sa.Column(name, sa.Text(), primary_key=True) for name in NAMES.split()),
        sa.Column("rollout", sa.Double(), primary_key=True),
        sa.Column("is_held_out", sa.Boolean(), primary_key=True),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in COUNTS.split()),
        sa.Column("helped", sa.Double(), nullable=False),
    )
