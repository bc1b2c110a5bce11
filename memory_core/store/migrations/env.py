"""Alembic's entry point. It runs inside the transaction that `Database` has opened."""

from alembic import context

context.configure(transactional_ddl=True, render_as_batch=True, **context.config.attributes)
context.run_migrations()
