"""Settles which order a request is about, and asks only when the conversation does not say."""

from collections.abc import Callable

from agent.replies import render
from agent.turn import Turn
from rules.orders import Order
from rules.patterns import references
from rules.reading.message import Asked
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
    if references.ANOTHER.search(turn.folded):
        orders = [order for order in orders if order.id != focus] or orders
    candidates = [order for order in orders if likely(order)] or orders
    current = next((order for order in orders if order.id == focus), None)
    # "It" is the order under discussion. "My order" is too, unless that one does not fit the request.
    fits = current in candidates or (turn.memory.get("last_route") == route and not turn.memory.get("tasks"))
    if current and turn.answering != "order" and (fits or references.IT.search(turn.folded)):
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
