"""An order and its payments, as every back end reports them. Amounts are in minor units."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

OrderStatus = Literal["processing", "shipped", "delivered", "cancelled"]


@dataclass(frozen=True)
class Item:
    id: str  # the ledger refers to it, so it stays the same when the order is read or imported again
    name: str
    quantity: int
    paid: int  # for the whole line, after discounts and with tax
    final_sale: bool = False
    gift_card: bool = False

    def label(self, count: int) -> str:
        return self.name if self.quantity == 1 else f"{count} × {self.name}"


@dataclass(frozen=True)
class Shipment:
    carrier: str | None = None
    tracking_number: str | None = None
    url: str | None = None


@dataclass(frozen=True)
class Order:
    id: str
    customer_id: str
    placed_at: date
    status: OrderStatus  # "delivered" once all of it is, "processing" while none of it has left
    currency: str
    items: tuple[Item, ...]
    paid: int  # the items and shipping
    refunded: int = 0  # outside this app
    delivered_at: date | None = None
    eta: date | None = None
    shipments: tuple[Shipment, ...] = ()
    payment_ids: tuple[str, ...] = ()
    cancellable: bool = False  # the back end can really stop the shipment


@dataclass(frozen=True)
class Charge:
    """Money that the payment provider took for an order."""

    id: str
    amount: int
    refunded_elsewhere: int = 0  # by anything but this app
    disputed: bool = False


def all_of(items: Iterable[Item]) -> dict[str, int]:
    """Each item's id, and its whole quantity."""
    return {item.id: item.quantity for item in items}


def listed(names: Sequence[str]) -> str:
    """Semicolons keep "Coat, navy" and "Coat, red" apart."""
    return ("; " if any("," in name for name in names) else ", ").join(names)
