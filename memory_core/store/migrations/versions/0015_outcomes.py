"""How a logged request ended, and the vote on its reply."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("recalls", sa.Column("failure", sa.Text()))
    op.add_column("recalls", sa.Column("helped", sa.Double()))
