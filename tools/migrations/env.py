"""Alembic's entry point. `tools.database` passes in a connection that already holds the lock."""

from alembic import context

from tools.schema import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table="support_graph_version",
)
context.run_migrations()
