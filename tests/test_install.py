"""The product as users get it: a wheel, a git URL, and the steps of the deployment image."""

import os
import re
import shutil
import subprocess
from importlib.metadata import requires
from pathlib import Path

import pytest
from pathspec import GitIgnoreSpec

from evals.dev_server import BIN, QUIET, ROOT, SECRET

UV = shutil.which("uv", path=f"{BIN}{os.pathsep}{os.environ['PATH']}")
ENV = os.environ | QUIET
CONVERSATION = (
    "Where is my order?\nThe lamp arrived broken\nyes\nrefund 1003, it leaks\nyes\nI want to talk to a person\n"
)

pytestmark = pytest.mark.skipif(not UV, reason="needs uv")


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **{"env": ENV, **options})
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def new_environment(folder):
    run(UV, "venv", "--python", BIN / "python", folder)
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_chats_outside_the_checkout(tmp_path, source):
    if source == "wheel":
        run(UV, "build", "--wheel", "--out-dir", tmp_path, ROOT)
        [package] = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    installed = new_environment(tmp_path / "venv")
    run(UV, "pip", "install", "--python", installed / "python", package)

    said = run(installed / "support-graph", "chat", input=CONVERSATION, cwd=tmp_path)

    for fact in ("1Z999AA10123451001", "refunded $42.50", "$250.00 for order 1003 is waiting", "ticket 1"):
        assert fact in said
    assert not list((tmp_path / "venv").glob("lib/*/site-packages/torch"))
    assert '"accuracy"' in run(installed / "python", "-m", "evals", "run", "--json", "--only=gate", cwd=tmp_path)


WORKER = """
import re
from agent.graph import graph
import agent.auth, agent.llm.conversation, agent.review, agent.server
state = graph.invoke({"messages": ["Do you ship to Canada?"]})
print(state["decisions"]["intent"]["provider"], re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="replays a Linux image's steps")
def test_the_images_steps_give_a_worker_with_the_model_and_no_secrets(tmp_path):
    run(BIN / "langgraph", "validate", cwd=ROOT)
    run(BIN / "langgraph", "dockerfile", tmp_path / "Dockerfile", cwd=ROOT)
    # The steps after this one only tidy the base image.
    steps = (tmp_path / "Dockerfile").read_text().partition("# -- Ensure user deps")[0]
    for inside, here in {"/deps": tmp_path / "deps", "/opt/": f"{tmp_path}/", "/api/": f"{tmp_path}/"}.items():
        steps = steps.replace(inside, str(here))
    # The base image's own constraints are not published, so the server's requirements stand in.
    pins = (re.sub(r"\[.*?\]", "", pin) for pin in requires("langgraph-api") if "extra ==" not in pin)
    (tmp_path / "constraints.txt").write_text("\n".join(pins))

    ignored = GitIgnoreSpec.from_lines((ROOT / ".dockerignore").read_text().splitlines())
    assert all(map(ignored.match_file, [".env", ".env.production", "shop.db", ".support-graph/demo.db"]))

    def left_out(folder, names):
        inner = os.path.relpath(folder, ROOT)
        return [name for name in names if any(ignored.match_file(f"{inner}/{name}{end}") for end in ("", "/"))]

    image = new_environment(tmp_path / "system")
    env = ENV | {"PATH": f"{image}:{Path(UV).parent}:{os.environ['PATH']}", "VIRTUAL_ENV": str(image.parent)}
    for verb, rest in re.findall(r"(?m)^(ENV|ADD|RUN) (.*)", steps):
        if verb == "ADD":
            shutil.copytree(ROOT, workdir := rest.split()[1], ignore=left_out)
        elif verb == "ENV":
            name, _, value = rest.partition("=")
            env[name] = value.strip("'")
        else:
            run(
                "sh",
                "-ec",
                rest.replace("--system", "").replace("--no-cache-dir", "").replace("--no-cache", ""),
                env=env,
            )

    provider, peak_kib = run(image / "python", "-c", WORKER, env=env | {"HF_HUB_OFFLINE": "1"}, cwd=workdir).split()
    assert provider == "classifier"
    assert int(peak_kib) < 1024**2


@pytest.mark.parametrize(
    ("changes", "fix"),
    [
        ({"DATABASE_URL": "sqlite:///shop.db"}, "PostgreSQL"),
        ({"LANGGRAPH_AUTH": ""}, "langgraph.json"),
        ({"AUTH_SECRET": ""}, "AUTH_SECRET"),
        ({"PAYMENTS": "demo"}, "PAYMENTS=demo"),
        ({}, None),
    ],
)
def test_an_unsafe_deployment_refuses_to_start(tmp_path, changes, fix):
    safe = {"LANGSERVE_GRAPHS": "{}", "LANGGRAPH_AUTH": "{}", "AUTH_SECRET": SECRET, "PAYMENTS": "stripe"}
    safe |= {"STRIPE_API_KEY": "sk_test", "DATABASE_URL": "postgresql:///never-opened"}
    command = [BIN / "python", "-c", "import agent.graph"]
    result = subprocess.run(command, env=ENV | safe | changes, cwd=tmp_path, capture_output=True, text=True)
    assert fix in result.stderr.splitlines()[-1] if fix else result.returncode == 0
