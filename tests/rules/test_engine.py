import asyncio
import json
import threading

import pytest

from rules.engine import Answer, Choice, Engine, Extract, Rules, YesNo
from rules.engine.history import history_of, recording
from rules.engine.llm import LLMDecider
from rules.llm import chat_model

COLOUR = Choice("Which colour?", name="colour", options={"red": "like blood", "blue": "like the sky"})
CODE = Extract(name="code", fields={"code": "the code"})
URGENT = YesNo("Is it urgent?", name="urgent")
ALL = [COLOUR, CODE, URGENT]


class Canned:
    plane = "model"

    def __init__(self, name="canned", **answers):
        self.name, self.answers, self.calls = name, answers, []

    def supports(self, question):
        return True

    def answer(self, subject, questions):
        self.calls.append([question.name for question in questions])
        self.thread = threading.current_thread()
        return self.answers


def test_each_provider_gets_one_call_with_the_open_questions():
    rules = Rules()
    rules.pattern("code", r"code (?P<code>\d+)")
    rules.rule("urgent")(lambda text: None)
    first = Canned("first", colour=Answer("red", 0.4, sure=False), urgent=Answer(False, 0.9))
    second, third = Canned("second", colour=Answer("blue", 0.95)), Canned("third")

    decisions = Engine([rules, first, second, third]).decide("Code 42", ALL)

    assert (first.calls, second.calls, third.calls) == ([["colour", "urgent"]], [["colour"]], [])
    assert decisions["code"] == {
        "value": {"code": "42"},
        "status": "accepted",
        "accepted": True,
        "confidence": 1.0,
        "plane": "rule",
        "provider": "rules",
    }
    assert (decisions["colour"]["value"], decisions["colour"]["provider"]) == ("blue", "second")
    assert decisions["urgent"]["accepted"] and decisions["urgent"]["value"] is False
    assert json.loads(json.dumps(decisions)) == decisions


def test_doubt_empty_extractions_and_impossible_answers_are_not_accepted():
    provider = Canned(colour=Answer("red", 0.4, sure=False), code=Answer({"code": None}), urgent=Answer("yes"))
    decisions = Engine([provider]).decide("text", ALL)
    assert [decision["status"] for decision in decisions.values()] == ["uncertain", "abstained", "abstained"]
    assert not any(decision["accepted"] for decision in decisions.values())


def test_a_provider_is_not_asked_what_does_not_matter():
    provider = Canned()
    Engine([provider]).decide("text", ALL, matters=lambda question, decisions, provider: question is URGENT)
    assert provider.calls == [["urgent"]]


def test_the_cascade_goes_on_past_a_failing_provider(caplog):
    broken = Rules("broken")
    broken.rule("colour")(lambda text: 1 / 0)
    with recording() as steps:
        decisions = Engine([broken, Canned(colour=Answer("red"))]).decide("text", [COLOUR])
    assert decisions["colour"]["provider"] == "canned"
    assert steps[0]["error"] == "ZeroDivisionError"
    assert "broken" in caplog.text


def test_async_decides_off_the_event_loop():
    provider = Canned(colour=Answer("red"))
    assert asyncio.run(Engine([provider]).adecide("text", [COLOUR]))["colour"]["value"] == "red"
    assert provider.thread is not threading.current_thread()


def test_the_llm_answers_all_open_questions_in_one_priced_call(llm):
    llm.decision = {"colour": "blue", "code": {"code": "7"}}
    with recording() as steps:
        decisions = Engine([LLMDecider(chat_model())]).decide("text", ALL)
    [request] = llm.requests
    assert request["response_format"]["json_schema"]["schema"]["required"] == ["colour", "code", "urgent"]
    assert [decision["value"] for decision in decisions.values()] == ["blue", {"code": "7"}, None]
    summary = history_of(steps)["summary"]
    assert (summary["llm_calls"], summary["input_tokens"]) == (1, 1000)
    assert summary["cost_usd"] == pytest.approx((1000 * 0.10 + 100 * 0.50) / 1e6)


@pytest.mark.parametrize(("prices", "cost"), [(None, None), ((1, 2), 0.0012)])
def test_a_model_with_no_known_price_costs_unknown(llm, configure, prices, cost):
    configure(model="home-made")
    with recording() as steps:
        Engine([LLMDecider(chat_model(), prices)]).decide("text", ALL)
    assert history_of(steps)["summary"]["cost_usd"] == cost


@pytest.mark.parametrize("reply", ["not json", "[1]", '{"colour": "green"}', 400, 30.0])
def test_a_useless_llm_abstains(llm, reply):
    llm.decision = reply
    decisions = Engine([LLMDecider(chat_model(), seconds=2)]).decide("text", [COLOUR])
    assert decisions["colour"]["status"] == "abstained"
