"""Connections to SQLite or PostgreSQL, and the one lock that every process shares."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, Table, create_engine, event, inspect, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from rules.errors import InputError
from rules.settings import settings
from rules.shared import shared
from tools.schema import REVISION

LOCK_ID = 0x5355_5050  # any number that no other program on this database locks
BUSY_SECONDS = 60
DEMO_FILE = "demo.db"


@shared
def database() -> Engine:
    """The engine, with the schema brought up to date."""
    try:
        engine = connect(settings().database_url or f"sqlite:///{settings().data_dir / DEMO_FILE}")
        _migrate(engine)
    except (ArgumentError, DBAPIError, ImportError, OSError) as error:
        raise InputError(f"Cannot open the database (DATABASE_URL): {getattr(error, 'orig', error)}") from error
    return engine


def reading() -> Connection:
    return database().connect()


def writing() -> AbstractContextManager[Connection]:
    """A transaction that is committed when the block ends."""
    return database().begin()


@contextmanager
def locked(engine: Engine | None = None) -> Iterator[Connection]:
    """A transaction that no other `locked` block overlaps, in any process, and that survives a power cut.

    Keep network calls out of it.
    """
    with (engine or database()).connect() as connection:
        on_sqlite = connection.dialect.name == "sqlite"
        try:
            with connection.begin():
                if on_sqlite:
                    connection.exec_driver_sql("PRAGMA synchronous = FULL")
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                else:
                    connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{BUSY_SECONDS}s'")
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({LOCK_ID})")
                yield connection
        finally:
            if on_sqlite:
                connection.exec_driver_sql("PRAGMA synchronous = NORMAL")


def upsert(table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has `on_conflict_do_update`."""
    return sqlite.insert(table) if database().dialect.name == "sqlite" else postgresql.insert(table)


def connect(address: str) -> Engine:
    """An engine that leaves the schema as it is."""
    url = make_url(address)
    if url.drivername.startswith("postgres"):
        url = url.set(drivername="postgresql+psycopg")
        return create_engine(
            url,
            isolation_level="READ COMMITTED",  # a stricter default would read the ledger as it was before the lock
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"connect_timeout": 10},
        )
    if url.database in (None, "", ":memory:"):
        raise InputError("DATABASE_URL must name a file, as in sqlite:///shop.db: a ledger cannot live in memory")
    Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": BUSY_SECONDS})
    event.listen(engine, "connect", _tune_sqlite)
    return engine


def _tune_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
            return
        except sqlite3.OperationalError as error:
            # SQLite's own busy timeout does not cover two processes turning a new file to WAL at once.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _migrate(engine: Engine) -> None:
    with engine.connect() as connection:
        if inspect(connection).has_table("support_graph_version"):
            found = connection.exec_driver_sql("SELECT version_num FROM support_graph_version").scalar()
            if found == REVISION:
                return
            if found and found > REVISION:
                raise InputError(f"The database is at revision {found}, from a newer release. Upgrade this one.")
    from alembic import command, config  # slow to import, and rarely needed

    with locked(engine) as connection:
        setup = config.Config(attributes={"connection": connection})
        setup.set_main_option("script_location", "tools:migrations")
        command.upgrade(setup, "head")
