"""The policy under which a request's blocks were written. Those from before were written under none."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("prompts", sa.Column("policy", sa.Text()))
