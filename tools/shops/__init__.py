"""Where orders come from. One file a back end, chosen by SHOP."""

from importlib import import_module
from typing import Protocol

from rules.orders import Order
from rules.settings import settings
from rules.shared import shared

RECENT_ORDERS = 50


class Shop(Protocol):
    """Any method may raise when the service is unreachable; callers tell the customer and change nothing."""

    def orders(self, customer_id: str) -> list[Order]:
        """The customer's newest `RECENT_ORDERS` orders, newest first."""

    def order(self, customer_id: str, order_id: str) -> Order | None:
        """None both for another customer's order and for no such order. A leading # is optional."""

    def cancel(self, order: Order) -> bool:
        """Stops the shipment and refunds nothing. True if the order is now cancelled, so safe to repeat."""

    def check(self) -> None:
        """Raises InputError, naming the fix, if the credentials or permissions are wrong. Changes nothing."""


@shared
def shop() -> Shop:
    back_end: Shop = import_module(f"tools.shops.{settings().shop}").connect()
    return back_end
