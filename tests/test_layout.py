import subprocess
import sys

from evals.dev_server import BIN, ROOT
from rules.settings import Settings


def test_imports_run_one_way():
    result = subprocess.run([BIN / "lint-imports", "--no-cache"], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", BIN / "support-graph", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"langgraph", "langchain_core", "onnxruntime", "numpy", "sqlalchemy", "torch"}


def test_every_setting_is_documented():
    manual = (ROOT / "docs/settings.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in manual] == []


def test_the_example_env_changes_nothing():
    assert Settings(_env_file=ROOT / ".env.example") == Settings(_env_file=None)


def test_the_readme_shows_todays_graph():
    drawing = subprocess.run([BIN / "support-graph", "draw"], capture_output=True, text=True, check=True).stdout
    assert drawing.strip() in (ROOT / "README.md").read_text()
