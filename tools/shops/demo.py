"""The demo shop: an order for every row of the refund policy, dated from today."""

from datetime import date, timedelta
from typing import Any

from rules.orders import Item, Order, OrderStatus, Shipment
from tools.clock import now

DEMO_CUSTOMER = "demo"
DEMO_CUSTOMERS = {
    DEMO_CUSTOMER: "Everyday orders",
    "demo-cancel": "Not shipped, cancelled and charged twice",
    "demo-staff": "Cases for staff",
    "demo-new": "No orders yet",
}


def demo_orders() -> list[Order]:
    lamp, bulbs = _item("Desk lamp", 4250), _item("Light bulb", 499, quantity=3)
    return [
        _order("1001", "demo", "shipped", 3, [_item("Running shoes", 8900)], eta=2),
        _order("1002", "demo", "delivered", 9, [lamp, bulbs], delivered=5),
        _order("1003", "demo", "delivered", 14, [_item("Espresso machine", 25000)], delivered=10),
        _order("1004", "demo", "delivered", 50, [_item("Wool blanket", 6400)], delivered=45),
        _order("1005", "demo-cancel", "processing", 1, [_item("Yoga mat", 3500)], eta=6),
        _order("1006", "demo-cancel", "processing", 2, [_item("Office chair", 32000)], eta=9),
        _order("1007", "demo-cancel", "delivered", 8, [_item("Wireless headphones", 7900)], delivered=4, charges=2),
        _order("1008", "demo-cancel", "cancelled", 12, [_item("Bookshelf", 14900)], refunded=14900),
        _order("1009", "demo-cancel", "delivered", 20, [_item("Water bottle", 1800)], delivered=16, refunded=1800),
        _order("1010", "demo-staff", "delivered", 6, [_item("Gift card", 5000, gift_card=True)], delivered=3),
        _order("1011", "demo-staff", "delivered", 7, [_item("Denim jacket", 4500, final_sale=True)], delivered=2),
        _order("1012", "demo-staff", "delivered", 10, [_item("Phone case", 1500)]),
        _order("1013", "demo-staff", "delivered", 11, [_item("Coffee grinder", 5900)], delivered=6, charges=0),
        _order("1014", "demo-staff", "delivered", 13, [_item("Teapot", 4800)], delivered=7, currency="JPY"),
        _order("1015", "demo-staff", "shipped", 25, [_item("Backpack", 7200)], eta=-15),
    ]


def _item(name: str, unit_price: int, quantity: int = 1, **flags: bool) -> Item:
    return Item(name, name, quantity, unit_price * quantity, **flags)


def _order(
    id_: str,
    customer_id: str,
    status: OrderStatus,
    days_ago: int,
    items: list[Item],
    *,
    delivered: int | None = None,
    eta: int | None = None,
    charges: int = 1,
    currency: str = "USD",
    **rest: Any,
) -> Order:
    def day(offset: int) -> date:
        return now().date() + timedelta(days=offset)

    return Order(
        id=id_,
        customer_id=customer_id,
        placed_at=day(-days_ago),
        status=status,
        currency=currency,
        items=tuple(items),
        paid=sum(item.paid for item in items),
        delivered_at=None if delivered is None else day(-delivered),
        eta=None if eta is None else day(eta),
        shipments=(Shipment("UPS", f"1Z999AA1012345{id_}"),) if status in ("shipped", "delivered") else (),
        payment_ids=tuple(f"demo-{id_}-{n}" for n in range(charges)),
        cancellable=True,
        **rest,
    )
