"""The LangChain tools. A model reads the docstrings."""

import json
from dataclasses import asdict
from typing import Any

from langchain_core.tools import tool

from rules.engine import Engine, Rules, YesNo
from rules.money import format_money
from rules.orders import Order
from rules.policy import Reason
from tools import help_centre, ledger, refunds, tickets
from tools.caller import caller
from tools.gate import Call, gate
from tools.ledger import Refund
from tools.shops import shop

ORDERS_SHOWN = 10
SIGN_IN = "The customer is a guest, and must sign in first."
NOT_FOUND = "The customer has no such order."

CONFIRMED = YesNo("Has this customer confirmed exactly this refund?", name="confirmed")
checks = Rules("gate")


@checks.rule(CONFIRMED.name)
def is_what_the_customer_confirmed(call: Call) -> bool:
    who = call["context"]
    if not (who.signed_in and who.confirmed and who.confirmed["customer_id"] == who.customer_id):
        return False
    return all(who.confirmed[name] == value for name, value in call["arguments"].items())


def put_to_the_customer(call: Call) -> str:
    """A refund that nobody confirmed becomes a proposal, which the refund flow quotes and asks about."""
    who = call["context"]
    if not (who and who.signed_in):
        return SIGN_IN
    if shop().order(who.customer_id, call["arguments"]["order_id"]) is None:
        return NOT_FOUND
    who.proposed.append(call["arguments"])
    return "Nothing is refunded yet. The policy's answer will follow your reply; do not predict or repeat it."


@tool
@gate(Engine([checks]), CONFIRMED, on_block=put_to_the_customer, context=caller)
def refund(order_id: str, reason: Reason | None = None, items: dict[str, int] | None = None) -> Refund | str:
    """Start a refund, return or cancellation. `items` maps product names to quantities; omit it for all."""
    who = caller()
    assert who.confirmed  # and the gate has matched it against these arguments
    return refunds.request(who.confirmed, who.conversation_id)


@tool
def look_up_orders(order_id: str | None = None) -> str:
    """Get one of the customer's orders, or their latest, with tracking and refunds."""
    who = caller()
    if not who.signed_in:
        return SIGN_IN
    found = [shop().order(who.customer_id, order_id)] if order_id else shop().orders(who.customer_id)
    known = ledger.of_customer(who.customer_id)
    described = [_describe(order, known) for order in found[:ORDERS_SHOWN] if order]
    return json.dumps(described, default=str, ensure_ascii=False) if described else NOT_FOUND


@tool
def search_help(question: str) -> str:
    """Search the shop's help articles. Ask in English."""
    passages = [asdict(passage) for passage in help_centre.search(question)]
    return json.dumps(passages, ensure_ascii=False) if passages else "No article covers this."


@tool
def hand_off(summary: str) -> str:
    """Open a ticket for a person, when the customer wants one."""
    who = caller()
    ticket, _ = tickets.open_ticket(who.customer_id, who.conversation_id, summary)
    return f"Ticket {ticket.id} is open. A person will reply in this chat."


TOOLS = [look_up_orders, refund, search_help, hand_off]


def _describe(order: Order, known: list[Refund]) -> dict[str, Any]:
    def money(amount: int) -> str:
        return format_money(amount, order.currency)

    facts = {name: getattr(order, name) for name in ("id", "status", "placed_at", "delivered_at", "eta")} | {
        "items": [f"{item.quantity} x {item.name}, {money(item.paid)}" for item in order.items],
        "paid": money(order.paid),
        "shipments": [" ".join(filter(None, asdict(shipment).values())) for shipment in order.shipments],
        "refunds": [f"{money(row.amount)} {row.status}" for row in known if row.order_id == order.id]
        + ([f"{money(order.refunded)} paid"] if order.refunded else []),
    }
    return {name: fact for name, fact in facts.items() if fact}
