"""Settles which order a request is about, and asks only when the conversation does not say."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from agent.replies import contents, exists, render
from agent.turn import Turn
from rules import patterns
from rules.message import Asked
from rules.orders import Order, Shipment
from tools import ledger
from tools.ledger import UNSETTLED, Refund
from tools.settlement import settle
from tools.shops import shop

LISTED = 5


def choose_order(turn: Turn, route: str, likely: Callable[[Order], bool]) -> Order | None:
    """The order named, else the one under discussion, else the only `likely` one. None once we have asked."""
    customer_id, named, focus = turn.caller.customer_id, turn.request["order_ids"], turn.memory.get("focus")
    if len(named) == 1:
        if order := shop().order(customer_id, named[0]):
            return discuss(turn, order)
        turn.say("order.not_found")
        turn.memory.pop("focus", None)  # or "refund it" would mean the order before
        if not turn.miss():
            turn.ask(Asked(route=route, question="order"))
        return None

    orders = [order for order in shop().orders(customer_id) if not named or order.id in named]
    if patterns.ANOTHER.search(turn.folded):
        orders = [order for order in orders if order.id != focus] or orders
    candidates = [order for order in orders if likely(order)] or orders
    current = next((order for order in orders if order.id == focus), None)
    # "It" is the order under discussion. "My order" is too, unless that one does not fit the request.
    fits = current in candidates or (turn.memory.get("last_route") == route and not turn.memory.get("tasks"))
    if current and turn.answering != "order" and (fits or patterns.IT.search(turn.folded)):
        return current
    if len(candidates) == 1:
        return discuss(turn, candidates[0])
    if not candidates:
        turn.memory["tasks"] = []
        turn.say("order.none")
        turn.offer_person()
    elif named or not turn.gives_up_on("order"):
        listed = candidates[:LISTED]
        turn.say("order.which", orders=listed, more=len(orders) > len(listed))
        turn.ask(Asked(route=route, question="order", options=[order.id for order in listed]))
        turn.reply["buttons"] = [render("buttons.order", id=order.id) for order in listed]
    return None


def discuss(turn: Turn, order: Order) -> Order:
    if turn.memory.get("focus") != order.id:
        turn.memory.pop("complaint", None)
    turn.memory["focus"] = order.id
    return order


def refunds_of(turn: Turn, order_id: str | None = None) -> list[Refund]:
    """The customer's refunds, newest first. Any whose outcome was unknown is settled on the way."""
    rows = [row for row in ledger.of_customer(turn.caller.customer_id) if order_id in (None, row.order_id)]
    return [settle(row) if row.status in UNSETTLED else row for row in rows]


def describe(turn: Turn, order: Order) -> None:
    """Says where the order is, and adds its card for the chat page."""
    turn.say(f"tracking.{order.status}", order=order)
    shipments = [_with_link(shipment) for shipment in order.shipments if order.status != "cancelled"]
    for shipment in shipments:
        turn.reply["parts"][-1] += "\n" + render("tracking.shipment", **shipment)
    dates = {name: str(day) for name in ("placed_at", "eta", "delivered_at") if (day := getattr(order, name))}
    card = {"order_id": order.id, "status": order.status, "items": contents(order), "shipments": shipments}
    turn.reply["cards"].append(card | dates)


def _with_link(shipment: Shipment) -> dict[str, Any]:
    link = f"link.{(shipment.carrier or '').lower()}"
    known = shipment.tracking_number and exists(link)
    return asdict(shipment) | {
        "url": shipment.url or (render(link, number=shipment.tracking_number) if known else None)
    }
