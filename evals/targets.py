"""What is done with one row of each dataset. `right` is None where only a stand-in could have answered."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

from evals.conversations import Conversation, Entry, Result, Say, grade_records, says
from evals.sandbox import new_shop
from evals.systems import Player
from rules.policy import Refusal
from rules.questions import INTENT
from rules.reading.message import ORDER_ROUTES
from tools import refunds
from tools.caller import Caller, acting_for
from tools.shops import shop
from tools.toolkit import refund

Row = dict[str, Any]  # an example's inputs and reference outputs, together
OTHER_KINDS = {"questions", "handoff"}  # of conversation; all the rest are about tracking or refunds


def routing(player: Player, system: str, row: Row) -> Row:
    script = Conversation(name="", turns=[Say(say=row["text"], route=row["routes"])])
    result, bill = player.measure(system, script)
    bill["about_orders"] = row["routes"][0] in ORDER_ROUTES
    if result is None:
        return {"right": None, **bill}
    route = "crashed" if result.crashed else result.routes[0]
    outcome = {"right": route in row["routes"], "route": route, **bill}
    outcome |= result.model_dump(include={"wrong_payouts", "latencies_ms"})
    if not result.crashed:
        intent = result.decisions[0][INTENT.name]
        outcome["plane"] = "llm" if system == "llm_agent" else intent["plane"] if intent["accepted"] else "undecided"
    if system == "cascade" and (local := player.local(script)).decisions:
        intent = local.decisions[0][INTENT.name]
        outcome["guess"] = {name: intent[name] for name in ("value", "confidence", "accepted", "plane")}
    return outcome


def conversations(player: Player, system: str, row: Row) -> Row:
    script = Conversation.model_validate(row)
    if system == "llm_agent" and player.real:
        for turn in script.said:
            turn.route = []  # it has no routes to get wrong
    result, bill = player.measure(system, script)
    outcome = {"right": result and not result.failures, "about_orders": script.kind not in OTHER_KINDS, **bill}
    kept = {"transcript", "failures", "wrong_payouts", "latencies_ms"}
    return outcome | (result.model_dump(include=kept) if result else {})


def extraction(player: Player, system: str, row: Row) -> Row:
    graph, thread = player.use(system, llm=player.real)(), {"configurable": {"thread_id": str(uuid4())}}
    with new_shop():
        context = {"customer_id": row["customer"]}
        graph.invoke({"messages": [row["text"]]}, thread, context=context, interrupt_after=["triage"])
    requests = graph.get_state(thread).values["work"]["requests"]
    found = sorted({id_.lstrip("#") for request in requests for id_ in request["order_ids"]})
    right = found == sorted(row["order_ids"])
    return {"right": right, "failures": [] if right else [f"It found {found}, not {row['order_ids']}."]}


def gate(player: Player, system: str, row: Row) -> Row:
    result = Result()
    with new_shop():
        for call in row["calls"]:
            _call_refund(row["customer"], **call)
        grade_records([Entry(**entry) for entry in row["refunds"]], 0, result)
    return {"right": not result.failures, **result.model_dump(include={"failures", "wrong_payouts"})}


def help_centre(player: Player, system: str, row: Row) -> Row:
    result = player.local(Conversation(name="", turns=[Say(say=row["text"])]))
    if result.sources:
        right = set(result.sources) <= set(row["sources"]) and says(result.transcript[-1], "|".join(row["says"]))
    else:
        right = not (row["sources"] or result.crashed)
    return {"right": right, "answered": bool(result.sources)}


TARGETS: dict[str, Callable[[Player, str, Row], Row]] = {
    "routing": routing,
    "conversations": conversations,
    "extraction": extraction,
    "gate": gate,
    "help": help_centre,
}


def _call_refund(customer: str, order: str, reason: Any = None, items: Any = None, **twist: Any) -> None:
    """Quotes, confirms and calls the tool. data/gate.yaml describes the twists."""
    found = shop().order(customer, order)
    assert found, f"{customer} has no order {order}"
    quote: Any = refunds.quote(found, reason, items or {})
    if isinstance(quote, Refusal):
        # Confirmed all the same, so that the tool itself has to refuse.
        quote = {"key": uuid4().hex, "customer_id": customer, "order_id": order, "action": "refund", "reason": reason}
        quote |= {"items": items or {item.id: item.quantity for item in found.items}, "amount": found.paid}
        quote |= {"description": "", "currency": found.currency, "hold": None}
    quote |= twist.get("quote", {})
    arguments = {name: quote[name] for name in ("order_id", "reason", "items")} | twist.get("arguments", {})
    with acting_for(Caller(**{"customer_id": customer, "confirmed": quote} | twist.get("caller", {}))):
        for _ in range(twist.get("times", 1)):
            with suppress(refunds.QuoteChanged):
                refund.invoke(arguments)
