"""Orders in our own database: the demo shop's, or those that `support-graph import` loaded."""

from dataclasses import asdict
from typing import Any

from sqlalchemy import Row, bindparam, select

from rules.orders import Item, Order, Shipment
from rules.settings import settings
from tools.database import reading, upsert, writing
from tools.schema import orders
from tools.shops import RECENT_ORDERS
from tools.shops.demo import demo_orders

# Built once, because building a statement takes longer than running it.
_OF_CUSTOMER = select(orders).where(orders.c.customer_id == bindparam("customer_id"))
_RECENT = _OF_CUSTOMER.order_by(orders.c.placed_at.desc(), orders.c.id.desc()).limit(RECENT_ORDERS)
_BY_ID = select(orders).where((orders.c.id == bindparam("bare")) | (orders.c.id == bindparam("hashed")))


class LocalShop:
    def orders(self, customer_id: str) -> list[Order]:
        with reading() as connection:
            return [_order(row) for row in connection.execute(_RECENT, {"customer_id": customer_id})]

    def order(self, customer_id: str, order_id: str) -> Order | None:
        bare = order_id.removeprefix("#")
        with reading() as connection:
            rows = connection.execute(_BY_ID, {"bare": bare, "hashed": f"#{bare}"}).all()
        own = [_order(row) for row in rows if row.customer_id == customer_id]
        return min(own, key=lambda order: order.id != order_id, default=None)

    def cancel(self, order: Order) -> bool:
        stoppable = orders.c.cancellable & orders.c.status.in_(["processing", "cancelled"])
        with writing() as connection:
            update = orders.update().where(orders.c.id == order.id, stoppable).values(status="cancelled")
            return connection.execute(update).rowcount == 1

    def check(self) -> None:
        """Needs no credentials."""


def connect() -> LocalShop:
    if settings().demo:
        # Only the dates of known orders move, so the demo stays current and keeps what was done to it.
        save(demo_orders(), only=("placed_at", "delivered_at", "eta"))
    return LocalShop()


def save(new: list[Order], only: tuple[str, ...] | None = None) -> None:
    """Adds orders. Of one that is there already, replaces the columns in `only`, or all."""
    insert = upsert(orders)
    columns = {name: insert.excluded[name] for name in only or orders.c.keys()}
    with writing() as connection:
        statement = insert.on_conflict_do_update(index_elements=["id"], set_=columns)
        connection.execute(statement, [asdict(order) for order in new])


def _order(row: Row[Any]) -> Order:
    fields = row._asdict()
    fields["items"] = tuple(Item(**item) for item in fields["items"])
    fields["shipments"] = tuple(Shipment(**shipment) for shipment in fields["shipments"])
    fields["payment_ids"] = tuple(fields["payment_ids"])
    return Order(**fields)
