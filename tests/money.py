"""Orders, and short cuts along the money path, for the tests of refunds."""

from dataclasses import replace
from datetime import timedelta

from rules.orders import Item, Order
from tools import refunds
from tools.clock import now
from tools.shops import shop
from tools.shops.local import save

LAMP, BULBS = Item("lamp", "Desk lamp", 1, 4250), Item("bulb", "Light bulb", 3, 1000)
UNSHIPPED = {"status": "processing", "delivered_at": None, "cancellable": True}


def days_ago(days):
    return now().date() - timedelta(days=days)


def an_order(*prices, id="2001", **fields):
    """Delivered, with items a, b, ... at these prices; without any, a lamp, three bulbs and 5.00 of shipping."""
    items = tuple(Item(name, f"Item {name}", 1, price) for name, price in zip("abcd", prices, strict=False))
    order = Order(id, "buyer", days_ago(9), "delivered", "USD", items or (LAMP, BULBS), sum(prices) or 5750)
    return replace(order, **{"delivered_at": days_ago(5), "payment_ids": (f"ch_{id}",), **fields})


def place(*prices, **fields):
    save([order := an_order(*prices, **fields)])
    return order


def change(order, **fields):
    save([replace(current(order), **fields)])


def current(order):
    return shop().order(order.customer_id, order.id)


def quote(order, reason="damaged", **items):
    return refunds.quote(current(order), reason, items)


def refund(order, reason="damaged", **items):
    return refunds.request(quote(order, reason, **items), "thread")
