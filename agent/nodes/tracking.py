"""Where an order is."""

from agent.dialogue.order_choice import LISTED, choose_order
from agent.dialogue.order_facts import describe, refunds_of
from agent.turn import Turn
from rules.orders import Order
from rules.patterns import references
from rules.policy import is_overdue
from rules.questions import REASON
from rules.reading.message import Asked
from tools.clock import now
from tools.shops import shop


def tracking(turn: Turn) -> None:
    """Gives an order's status, carrier, tracking link and expected date."""
    if not turn.caller.signed_in:
        return turn.say("order.sign_in")
    missing = turn.decided(REASON) == "not_received" or turn.memory.get("asked", {}).get("missing", False)

    def likely(order: Order) -> bool:
        if missing and "delivered" in turn.folded.replace("not delivered", ""):
            return order.status == "delivered"
        return order.status in ("processing", "shipped")

    for order in _several(turn) or filter(None, [choose_order(turn, "tracking", likely)]):
        describe(turn, order)
        if rows := refunds_of(turn, order.id):
            turn.tell_status(rows[0])
        elif missing and order.status == "delivered":
            _offer_refund(turn, "tracking.missing")
        elif is_overdue(order, now().date()):
            _offer_refund(turn, "tracking.overdue")
        if missing:
            turn.memory["complaint"] = "not_received"
    if missing and turn.asking.get("question") == "order":
        turn.asking["missing"] = True
    return None


def _offer_refund(turn: Turn, template: str) -> None:
    turn.say(template, asked_around="neighbo" in turn.folded)
    if not (turn.asking or turn.work["requests"] or turn.memory.get("tasks")):
        turn.add("tracking.offer_refund")
        turn.ask(Asked(route="tracking", question="refund"), "buttons.offer")


def _several(turn: Turn) -> list[Order]:
    """The orders of "all my orders", "both" or "1001 1002"."""
    named = turn.request["order_ids"]
    if not (len(named) > 1 and all(id_.lstrip("#").lower() in turn.folded for id_ in named)):
        if named or not references.EVERY_ORDER.search(turn.folded):
            return []
        named = turn.memory.get("asked", {}).get("options", [])
    return [order for order in shop().orders(turn.caller.customer_id) if not named or order.id in named][:LISTED]
