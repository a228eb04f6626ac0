"""Runs the examples of the docs, each section on its own copy of the project."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from evals.dev_server import BIN, ROOT

PAGES = "\n".join((ROOT / "docs" / name).read_text() for name in ("forking.md", "how-it-works.md"))
SECTIONS = {part.partition("\n")[0]: part for part in PAGES.split("\n## ") if "```python" in part}


@pytest.fixture
def fork(tmp_path):
    for package in ("agent", "evals", "rules", "tools"):
        shutil.copytree(ROOT / package, tmp_path / package)
    return tmp_path


def run(fork, *command):
    env = os.environ | {"PYTHONPATH": str(fork), "PATH": f"{BIN}:{os.environ['PATH']}", "GLINER_MODEL": "off"}
    result = subprocess.run(command, cwd=fork, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def apply(fork, diff):
    for name, change in re.findall(r"(?m)^--- (.*)\n((?:(?!--- ).*\n)+)", diff):
        old, new = ("\n".join(line[1:] for line in change.splitlines() if line[0] != mark) for mark in "+-")
        text = (fork / name).read_text() if (fork / name).exists() else ""
        assert old in text
        (fork / name).write_text(text.replace(old, new, 1) if old else f"{text}{new}\n")


@pytest.mark.parametrize("section", SECTIONS)
def test_the_example_works(fork, section):
    for language, code in re.findall(r"(?s)```(\w+)\n(.*?)```", SECTIONS[section]):
        if language == "diff":
            apply(fork, code)
        else:
            run(fork, *(("sh", "-ec") if language == "sh" else (sys.executable, "-c")), code)


def test_the_optional_parts_can_be_deleted(fork):
    shutil.rmtree(fork / "agent/pages")
    optional = [fork / "rules/engine/gliner.py", *fork.rglob("stripe*"), *fork.rglob("shopify*")]
    for path in optional:
        path.unlink()
    turns = "import agent.server; from agent.graph import graph; graph.invoke({'messages': ['Where is my order?']})"
    run(fork, sys.executable, "-c", turns)
    run(fork, "support-graph", "doctor")
