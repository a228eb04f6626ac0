import asyncio
from typing import TypedDict

import pytest
from langchain_core.tools import tool
from langgraph.graph import START, StateGraph

from rules.engine import Engine, Rules, YesNo
from tests.chat import books
from tools import refunds
from tools.caller import Caller, acting_for
from tools.gate import ToolBlockedError, gate
from tools.shops import shop
from tools.toolkit import TOOLS, refund

ALLOWED = YesNo("Is it allowed?", name="allowed")


def gated_by(rule, **options):
    rules = Rules()
    rules.rule("allowed")(rule)
    return gate(Engine([rules]), ALLOWED, **options)


def send(points: int, note: str = "") -> str:
    """Send points."""
    return f"sent {points}"


async def send_later(points: int) -> str:
    """Send points."""
    return f"sent {points}"


def test_the_tool_keeps_its_name_docstring_and_schema():
    plain, gated = tool(send), tool(gated_by(lambda call: True)(send))
    assert (gated.name, gated.description, gated.args) == (plain.name, plain.description, plain.args)


@pytest.mark.parametrize("function", [send, send_later])
def test_a_rule_sees_the_arguments(function):
    gated = tool(gated_by(lambda call: call["arguments"]["points"] < 10, on_block="No.")(function))
    assert [asyncio.run(gated.ainvoke({"points": points})) for points in (1, 99)] == ["sent 1", "No."]


@pytest.mark.parametrize("rule", [lambda call: False, lambda call: None, lambda call: "yes", lambda call: 1 / 0])
def test_anything_but_a_yes_blocks(rule):
    with pytest.raises(ToolBlockedError):
        gated_by(rule)(send)(1)


def test_a_rule_sees_the_runs_context():
    class State(TypedDict):
        result: str

    gated = tool(gated_by(lambda call: call["context"]["customer_id"] == "vip", on_block="No.")(send))
    builder = StateGraph(State).add_node("send", lambda state: {"result": gated.invoke({"points": 1})})
    graph = builder.add_edge(START, "send").compile()
    results = [graph.invoke({"result": ""}, context={"customer_id": who})["result"] for who in ("vip", "other")]
    assert results == ["sent 1", "No."]


def test_no_tool_takes_an_identity_or_an_amount():
    assert {name for one in TOOLS for name in one.args} == {"order_id", "reason", "items", "question", "summary"}


def test_the_refund_tool_pays_only_what_this_customer_confirmed():
    quote = refunds.quote(shop().order("demo", "1002"), "damaged", {"Desk lamp": 1})
    exact = {"order_id": "1002", "reason": "damaged", "items": {"Desk lamp": 1}}
    attempts = [
        (Caller("demo"), exact),
        (Caller("demo-new", confirmed=quote), exact),
        (Caller("demo", confirmed=quote), exact | {"items": None}),
        (Caller("demo", confirmed=quote), exact | {"order_id": "1003"}),
    ]
    for who, arguments in attempts:
        with acting_for(who):
            refund.invoke(arguments)
    refund.invoke(exact)  # for nobody
    assert books() == []
    with acting_for(Caller("demo", confirmed=quote)):
        refund.invoke(exact)
    assert books() == [("1002", 4250, "paid")]
