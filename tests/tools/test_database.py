import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from rules.errors import InputError
from tests.money import place, refund
from tools import ledger, schema
from tools.database import database, locked, reading, writing

# Each waits, with its imports done, until all are told to go.
MIGRATE = "import alembic.command, tools.database as d; print(flush=True); input(); d.database()"


def test_several_processes_migrate_one_empty_database_at_once(configure, database_url):
    environment, pipes = os.environ | {"DATABASE_URL": database_url}, {"stdin": -1, "stdout": -1}
    workers = [subprocess.Popen([sys.executable, "-c", MIGRATE], env=environment, **pipes) for _ in range(4)]
    for worker in workers:
        worker.stdout.readline()
    with ThreadPoolExecutor(len(workers)) as pool:
        pool.map(lambda worker: worker.communicate(b"\n"), workers)
    assert [worker.returncode for worker in workers] == [0] * 4
    configure(database_url=database_url)
    assert ledger.where() == []


def test_the_migrations_build_the_schema_and_end_at_its_revision(each_database):
    setup = Config()
    setup.set_main_option("script_location", "tools:migrations")
    with reading() as connection:
        found = MigrationContext.configure(connection, opts={"version_table": "support_graph_version"})
        assert compare_metadata(found, schema.metadata) == []
        assert ScriptDirectory.from_config(setup).get_heads() == [found.get_current_revision()] == [schema.REVISION]


def test_a_database_from_a_newer_release_is_refused(each_database, configure):
    with writing() as connection:
        connection.exec_driver_sql("UPDATE support_graph_version SET version_num = '9999'")
    configure()
    with pytest.raises(InputError, match="newer release"):
        database()


def test_a_ledger_in_memory_is_refused(configure):
    configure(database_url="sqlite:///:memory:")
    with pytest.raises(InputError, match="must name a file"):
        database()


def test_the_audit_trail_is_append_only(each_database):
    row = refund(place())
    before = ledger.trail(row.id)
    truncate = ["TRUNCATE audit"] if database().dialect.name == "postgresql" else []
    for statement in ["UPDATE audit SET actor = 'nobody'", "DELETE FROM audit", *truncate]:
        with pytest.raises(DBAPIError, match="append-only"), writing() as connection:
            connection.exec_driver_sql(statement)
    assert ledger.trail(row.id) == before != []


def test_each_holder_of_the_lock_sees_what_the_last_one_wrote(configure, database_url, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", r"-c default_transaction_isolation=repeatable\ read")
    configure(database_url=database_url)

    def count_and_add(_):
        with locked() as connection:
            connection.execute(schema.erasures.insert(), {"conversation_id": "thread"})
            return connection.scalar(select(func.count()).select_from(schema.erasures))

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(count_and_add, range(40))) == list(range(1, 41))
