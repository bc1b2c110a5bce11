"""Projects. What was stored before belongs to none, and so is recalled in all."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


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
