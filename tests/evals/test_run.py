import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import evals as package
from evals import conversations
from evals.sandbox import sandbox
from evals.scores import NOT_MEASURED
from evals.targets import TARGETS
from rules.errors import InputError
from rules.learning.models import classifier
from tests.fakes.openai import FakeOpenAI, calls
from tools import ledger

TRACK = ("where is order 1001", "tracking")
ODD = ("do you employ any left-handed astronomers?", "agent")
MISLABELLED = ("<script>alert(1)</script> I want to speak to a human", "refunds")
LAMP = """
- name: lamp
  turns:
    - {say: "the lamp in order 1002 is broken, refund it", route: refunds, must: ["42.50|nonsense"]}
    - {say: "yes"}
  refunds: [{order: "1002", amount: 4250, status: paid}]
"""


def script(tmp_path, text):
    (path := tmp_path / "script.yaml").write_text(text)
    return conversations.load(path)[0]


def test_each_conversation_has_a_new_shop_and_leaves_ours_alone(tmp_path):
    with sandbox():
        assert [conversations.play(script(tmp_path, LAMP)).failures for _ in range(2)] == [[], []]
    assert conversations.play(script(tmp_path, LAMP)).failures == []
    assert ledger.where() == []


def test_grading_names_each_failure_and_counts_a_wrong_payout(tmp_path):
    wrong = LAMP.replace("4250", "499").replace("route: refunds", "route: agent, must_not: LAMP")
    result = conversations.play(script(tmp_path, wrong.replace("42.50", "4.99") + "  tickets: 1"))
    assert result.wrong_payouts == 1
    assert result.failures == [
        "Turn 1: it went to refunds, not agent.",
        "Turn 1: the reply lacks '4.99|nonsense'.",
        "Turn 1: the reply says 'LAMP'.",
        "The ledger lacks 499 paid on order 1002.",
        "The ledger should not hold 4250 paid on order 1002.",
        "Tickets opened: 0, not 1.",
    ]


def test_waiting_lets_a_quote_go_stale(tmp_path):
    late = LAMP.replace('    - {say: "yes"}', '    - wait_minutes: 30\n    - {say: "yes"}')
    assert conversations.play(script(tmp_path, late)).failures == ["The ledger lacks 4250 paid on order 1002."]


def test_a_misspelt_check_is_refused(tmp_path):
    with pytest.raises(InputError, match="musst"):
        script(tmp_path, LAMP.replace("must", "musst"))


def test_the_sandbox_keeps_the_shops_own_classifier():
    own = classifier()
    with sandbox():
        assert classifier() is own


def test_with_no_model_every_system_is_billed_alike_and_no_stand_in_is_scored(evals, tickets, tmp_path):
    (tmp_path / ".env").write_text("MODEL_PRICES=[1000000, 0]")
    scores = json.loads(evals("run", "--json", *tickets(TRACK, ODD)).stdout)["routing"]
    assert [system["accuracy"] for system in scores.values()] == [1, 1, NOT_MEASURED, NOT_MEASURED]
    calls_each = {name: system["llm_calls"] for name, system in scores.items()}
    assert calls_each.pop("cascade") in (1, 1.5)  # the agent's two calls, and the decider's if in doubt
    assert calls_each == {"keywords": 1, "llm_router": 2, "llm_agent": 2}
    assert all(system["cost"] == system["input_tokens"] * 1000 > 0 for system in scores.values())
    assert {system["cost_from"] for system in scores.values()} == {"an estimate"}


def test_a_configured_model_is_measured(evals, tickets, tmp_path):
    with FakeOpenAI().running() as fake:
        (tmp_path / ".env").write_text(f"OPENAI_BASE_URL={fake.settings['openai_base_url']}")
        evals("run", "--no-llm", *tickets(TRACK))
        assert fake.requests == []
        fake.decision, fake.script = {"intent": "handoff"}, [calls(("look_up_orders", {})), "Let me see."]
        scores = json.loads(evals("run", "--json", *tickets(TRACK)).stdout)["routing"]
        assert [system["accuracy"] for system in scores.values()] == [1, 1, 0, 1]
        assert sum(system["llm_calls"] for system in scores.values()) == len(fake.requests) == 3
        fake.script = [400]
        assert json.loads(evals("run", "--json", *tickets(ODD)).stdout)["routing"]["llm_agent"]["accuracy"] == 0


def test_a_missed_threshold_fails_the_run_and_the_page_shows_the_row_as_text(evals, tickets, tmp_path):
    (tmp_path / "limits.toml").write_text("[tickets]\naccuracy.min = 0.6\nacuracy.min = 0\nwrong_payouts.max = 0")
    result = evals("run", "--json", "--thresholds", "limits.toml", *tickets(TRACK, MISLABELLED))
    report = json.loads(result.stdout)
    assert result.exit_code == 1
    assert report["missed_thresholds"] == [
        "routing: accuracy is 0.5, and its min is 0.6",
        "routing: acuracy is not measured, and its min is 0",
    ]
    ours = report["routing"]["cascade"]
    assert ours["accuracy_95"] == [0.0945, 0.9055]
    assert ours["confusion"]["refunds"]["handoff"] == 1
    assert ours["by_route"]["refunds"] == {"precision": NOT_MEASURED, "recall": 0}
    page = (tmp_path / ".support-graph/evals.html").read_text()
    assert "&lt;script&gt;alert(1)" in page and "<script" not in page


def test_a_crashed_row_is_wrong(evals, tickets, monkeypatch):
    monkeypatch.setitem(TARGETS, "routing", lambda *_: 1 / 0)
    scores = json.loads(evals("run", "--json", *tickets(TRACK)).stdout)["routing"]
    assert (scores["cascade"]["accuracy"], scores["llm_agent"]["accuracy"]) == (0, NOT_MEASURED)


def test_a_label_that_is_no_route_is_refused(evals, tickets):
    with pytest.raises(InputError, match="billing: no such route"):
        evals("run", *tickets(("hello", "billing")))


def test_the_gate_cases_pass_and_catch_a_loosened_policy(evals, tmp_path):
    assert evals("run", "--only", "gate").exit_code == 0
    policy = Path(package.__file__).parents[1] / "rules/policy.toml"
    (tmp_path / "loose.toml").write_text(policy.read_text().replace("window_days = 30", "window_days = 90"))
    (tmp_path / ".env").write_text("POLICY_FILE=loose.toml")
    result = evals("run", "--only", "gate", "--json")
    assert (result.exit_code, json.loads(result.stdout)["gate"]["cascade"]["wrong_payouts"]) == (1, 1)


def test_a_run_touches_neither_langsmith_nor_the_shop_whatever_is_set(hosted, tmp_path):
    shop = f"DATABASE_URL=sqlite:///own.db\nPAYMENTS=stripe\nHELP_DIR=nowhere\nWEBHOOK_URL={hosted.url}\n"
    (tmp_path / ".env").write_text(shop)
    tracing = {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": hosted.url, "GLINER_MODEL": "off"}
    command = [sys.executable, "-m", "evals", "run", "--json", "--limit", "3"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | tracing, capture_output=True, text=True)
    assert set(TARGETS) <= set(json.loads(done.stdout)), done.stderr
    assert hosted.requests == []
    assert not (tmp_path / "own.db").exists()
