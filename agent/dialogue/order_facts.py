"""What there is to say about an order: where it is, and its refunds."""

from dataclasses import asdict
from typing import Any

from agent.replies import contents, exists, render
from agent.turn import Turn
from rules.orders import Order, Shipment
from tools import ledger
from tools.ledger import UNSETTLED, Refund
from tools.settlement import settle

STATUSES_SHOWN = 3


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
