import os
import subprocess
import sys

import pytest

from tests.chat import books


def soak(*options, sabotage="", **environment):
    program = f"import typer; from evals import soak\n{sabotage}\ntyper.run(soak.main)"
    start = ["-c", program] if sabotage else ["-m", "evals.soak"]
    command = [sys.executable, *start, "--attempts", "400", *options]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_the_short_form_passes_and_leaves_the_shops_database_alone(database_url, tmp_path):
    options = ["--postgres", database_url] if database_url.startswith("postgres") else []
    done = soak(*options, DATABASE_URL=f"sqlite:///{tmp_path / 'own.db'}")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "double payments: 0\nlost: 0\nover a limit: 0\n" in done.stdout
    assert "workers killed: 0" not in done.stdout
    assert not (tmp_path / "own.db").exists()


@pytest.mark.parametrize(
    ("sabotage", "count"),
    [
        ("soak.refunds.claims = lambda *_: []", "double payments"),
        ("soak.Provider.find = lambda *_: soak.Outcome('paid')", "lost"),
        ("soak.ledger.broken_limit = lambda *_, **totals: None", "over a limit"),
    ],
)
def test_the_audit_catches_broken_code(sabotage, count):
    done = soak(sabotage=sabotage)
    assert done.returncode == 1
    assert int(dict(line.split(": ") for line in done.stdout.splitlines())[count]) > 0


def test_a_database_in_use_is_refused(each_database, database_url):
    done = soak("--postgres", database_url)
    assert (done.returncode, books()) == (1, [])
    assert "needs an empty PostgreSQL database" in done.stderr
