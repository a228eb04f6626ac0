"""Every test gets its own settings and database, whatever the shell and `.env` say."""

import os
import uuid
from contextlib import ExitStack

import pytest
from hypothesis import settings as hypothesis_settings
from sqlalchemy import create_engine, make_url

from rules.settings import Settings, using
from tests.fakes.openai import FakeOpenAI
from tools.database import database
from tools.shops.demo import demo_orders
from tools.shops.local import save

for name in [*map(str.upper, Settings.model_fields), "LANGSMITH_API_KEY", "LANGCHAIN_TRACING_V2"]:
    os.environ.pop(name, None)
os.environ["LANGSMITH_TRACING"] = "false"

hypothesis_settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def configure(tmp_path):
    """Starts on a new demo shop with no GLiNER. To change settings: `configure(payments="manual")`."""
    chosen = {"data_dir": tmp_path / "data", "gliner_model": "off"}
    with ExitStack() as stack:

        def change(**overrides):
            chosen.update(overrides)
            stack.enter_context(using(Settings(_env_file=None, **chosen)))

        change()
        yield change


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """The address of an empty database of each kind."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'shop.db'}"
        return
    if not (address := os.environ.get("TEST_POSTGRES_URL")):
        pytest.skip("set TEST_POSTGRES_URL to a PostgreSQL server on which tests may create databases")
    url = make_url(address).set(drivername="postgresql+psycopg")
    server = create_engine(url, isolation_level="AUTOCOMMIT")
    name = f"test_{uuid.uuid4().hex}"
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()


@pytest.fixture
def each_database(configure, database_url):
    """Runs the test on SQLite and on PostgreSQL, each holding the demo shop's orders."""
    configure(database_url=database_url, payments="demo")
    save(demo_orders())
    engine = database()
    yield
    engine.dispose()


@pytest.fixture
def llm(configure):
    """Configures an LLM, which is a scripted fake on loopback."""
    with FakeOpenAI().running() as fake:
        configure(**fake.settings)
        yield fake
