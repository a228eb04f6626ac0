import json

import langsmith
import pytest
from typer.testing import CliRunner

from evals.__main__ import app
from tests.fakes.langsmith import KEY, FakeLangSmith


@pytest.fixture
def evals(tmp_path, monkeypatch):
    """Runs `python -m evals` in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GLINER_MODEL", "off")
    yield lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    langsmith.configure(enabled=None)


@pytest.fixture
def tickets(tmp_path):
    def write(*rows):
        path = tmp_path / "mine.jsonl"
        path.write_text("\n".join(json.dumps({"text": text, "route": route}) for text, route in rows))
        return "--only", "routing", "--tickets", path

    return write


@pytest.fixture
def hosted(tmp_path):
    """A LangSmith account, in `.env`."""
    with FakeLangSmith().running() as fake:
        (tmp_path / ".env").write_text(f"LANGSMITH_ENDPOINT={fake.url}\nLANGSMITH_API_KEY={KEY}\n")
        yield fake
