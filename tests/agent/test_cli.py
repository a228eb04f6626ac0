import json
import subprocess

import pytest
from typer.testing import CliRunner

from agent.cli import app
from agent.identity import verify
from evals.dev_server import BIN, SECRET
from tests.chat import books
from tools import tickets
from tools.database import reading


def cli(*arguments, said=None):
    return CliRunner().invoke(app, arguments, input=said)


def test_chat_shows_each_turns_route_decider_and_cost():
    output = cli("chat", "--customer", "demo-cancel", said="cancel 1005\n\nyes\n").output
    assert "[refunds | rules 1.00 |" in output and "0 LLM calls | $0.00000]" in output
    assert books() == [("1005", 3500, "paid")]


def test_explain_shows_each_provider_and_acts_on_nothing():
    output = cli("explain", "the courier lost my parcel and nobody cares").output
    assert "rules (" in output and "classifier (" in output and "Route: tracking, decided by classifier" in output
    assert "Route: handoff" in cli("explain", "get me a human").output
    with reading() as connection:
        assert connection.execute(tickets.tickets.select()).all() == []


def test_draw_as_json():
    nodes = {node["id"] for node in json.loads(cli("draw", "--json").output)["nodes"]}
    assert nodes >= {"triage", "tracking", "refunds", "handoff", "agent"}


def test_token_prints_a_token_and_nothing_else(configure):
    configure(auth_secret=SECRET)
    assert verify(cli("token", "c-17").output.strip()) == ("customer", "c-17")
    assert verify(cli("token", "tester", "--staff").output.strip()) == ("staff", "tester")


@pytest.mark.parametrize("line", ["refund.confrim: Sure?", "refund.confirm: '{{ amout }}'", "refund.confirm: '{{'"])
def test_doctor_names_a_slip_in_the_replies(configure, tmp_path, line):
    (tmp_path / "ours.yaml").write_text(line)
    configure(replies_file=tmp_path / "ours.yaml")
    assert "refund.conf" in cli("doctor").output


def test_doctor_passes_the_demo_and_names_each_fix(configure, tmp_path, llm):
    assert cli("doctor").exit_code == 0
    llm.script = [401]
    configure(database_url=f"sqlite:///{tmp_path}/shop.db")
    result = cli("doctor", "--deploy")
    assert result.exit_code == 1
    assert all(fix in result.output for fix in ("OPENAI_API_KEY", "AUTH_SECRET", "PostgreSQL", "support-graph import"))


@pytest.mark.parametrize(
    ("env", "arguments", "message"),
    [
        ("PAYMENTS=paypal", ["chat"], "PAYMENTS"),
        ("", ["token", "c-17"], "AUTH_SECRET"),
        ("", ["approve", "7"], "no refund 7"),
    ],
)
def test_a_mistake_gets_one_clear_line(tmp_path, env, arguments, message):
    (tmp_path / ".env").write_text(env)
    result = subprocess.run([BIN / "support-graph", *arguments], cwd=tmp_path, input="", capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr and result.stderr.count("\n") == 1
