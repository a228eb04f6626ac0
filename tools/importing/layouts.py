"""Makes an order from its rows, in the plain file or in Shopify's export. docs/orders.md gives the rules."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import get_args

from rules.money import LARGEST
from rules.orders import Item, Order, OrderStatus, Shipment
from rules.tables import Row
from tools.importing.cells import identifier, one_of, words
from tools.importing.rows import Rows, cell

STATUS: Callable[[str], OrderStatus] = one_of({s: s for s in get_args(OrderStatus)} | {"canceled": "cancelled"})
# Shopify's export says when a parcel left, but not when it arrived.
WAITING = ("unfulfilled", "pending", "scheduled", "on_hold", "in_progress", "restocked")
HAS_LEFT = one_of({"fulfilled": True, "partial": True} | dict.fromkeys(WAITING, False))
UNPAID = ("pending", "authorized", "voided", "expired", "unpaid")
PAYMENT = one_of({s: s for s in ("paid", "partially_paid", "partially_refunded", "refunded", *UNPAID)})


def plain_order(id_: str, rows: Rows) -> Order:
    items = [rows.item(row, "item", "quantity", "unit_price") for row in rows.rows]
    goods = sum(item.paid for item in items) - rows.amount("discount") + rows.amount("tax")
    shipping, refunded = rows.amount("shipping"), rows.amount("refunded")
    due, paid = goods + shipping, rows.optional("paid", rows.money)
    if not 0 <= due < LARGEST:
        raise rows.first.error("discount" if due < 0 else "unit_price", "the order's total is out of range.")
    if paid is None:
        _refuse_repeats(rows.rows)
        paid = due
    elif paid != due == paid * sum("paid" in row.cells for row in rows.rows):
        raise rows.first.error("paid", "this looks like each row's share. Give the order's total, on one row.")
    if refunded > paid:
        raise rows.first.error("refunded", "this is more than the order's total.")
    placed_at, delivered_at = (
        rows.needed("placed_at", rows.dates.read),
        rows.optional("delivered_at", rows.dates.read),
    )
    if delivered_at and delivered_at < placed_at:
        raise rows.first.error("delivered_at", f"{delivered_at} is before the order was placed, {placed_at}.")
    payment_ids = rows.optional("payment_id", lambda text: [*map(identifier, re.findall(r"[^\s;]+", text))])
    return Order(
        id=id_,
        customer_id=rows.needed("customer_id", identifier),
        placed_at=placed_at,
        status=rows.needed("status", STATUS),
        currency=rows.currency,
        items=_share(items, min(goods, paid - shipping)),
        paid=paid,
        refunded=refunded,
        delivered_at=delivered_at,
        eta=rows.optional("eta", rows.dates.read),
        shipments=_shipments(rows.rows),
        payment_ids=tuple(dict.fromkeys(payment_ids or ())),
    )


def shopify_order(id_: str, rows: Rows) -> Order | None:
    """None for an order with no e-mail address, such as a sale at a till: nobody could ask about it."""
    if not (email := rows.optional("email", lambda text: identifier(text).lower())):
        return None
    items = []
    for row in rows.rows:
        if row["lineitem_quantity"] != "0":
            item = rows.item(row, "lineitem_name", "lineitem_quantity", "lineitem_price")
            if (discount := cell(row, "lineitem_discount", rows.money) if row["lineitem_discount"] else 0) > item.paid:
                raise row.error("lineitem_discount", "this is more than the line's price.")
            gift_card = item.gift_card or "gift card" in item.name.casefold()
            items.append((replace(item, paid=item.paid - discount, gift_card=gift_card), item.paid))
    payment = rows.needed("financial_status", PAYMENT)
    owing = rows.needed("outstanding_balance", rows.money) if payment == "partially_paid" else 0
    paid = 0 if payment in UNPAID else max(0, rows.needed("total", rows.money) - owing)
    refunded = (
        rows.needed("refunded_amount", rows.money)
        if payment == "partially_refunded"
        else rows.amount("refunded_amount")
    )
    # Subtotal is after the discounts on items, so what is left of Discount Amount came off the shipping.
    subtotal = rows.needed("subtotal", rows.money)
    off_items = sum(full_price for _, full_price in items) - subtotal
    shipping = max(0, rows.amount("shipping") - max(0, rows.amount("discount_amount") - max(0, off_items)))
    status: OrderStatus = "shipped" if rows.optional("fulfillment_status", HAS_LEFT) else "processing"
    return Order(
        id=id_,
        customer_id=email,
        placed_at=rows.needed("created_at", rows.dates.read),
        status="cancelled" if any(row["cancelled_at"] or row["canceled_at"] for row in rows.rows) else status,
        currency=rows.currency,
        items=_share([item for item, _ in items], min(subtotal + rows.amount("taxes"), paid - shipping)),
        paid=paid,
        refunded=paid if payment == "refunded" else min(refunded, paid),
    )


def _refuse_repeats(rows: list[Row]) -> None:
    """With no total to check against, a row pasted twice would double what the order is owed."""
    seen: dict[tuple[str, ...], int] = {}
    for row in rows:
        if (line := seen.setdefault(tuple(row.cells.values()), row.line)) != row.line:
            raise row.error("item", f"the row repeats line {line}. Remove it, and correct the quantity if need be.")


def _shipments(rows: list[Row]) -> tuple[Shipment, ...]:
    found = {
        Shipment(
            cell(row, "carrier", words) if row["carrier"] else None,
            cell(row, "tracking_number", identifier) if row["tracking_number"] else None,
        )
        for row in rows
    }
    return tuple(sorted(found - {Shipment()}, key=repr))


def _share(rows: list[Item], total: int) -> tuple[Item, ...]:
    """Joins the rows of each item, and shares `total` among them by price, to the last minor unit."""
    joined: dict[str, Item] = {}
    for item in sorted(rows, key=lambda item: (item.name.casefold(), item.id)):
        if same := joined.get(item.id):
            flags = same.final_sale or item.final_sale, same.gift_card or item.gift_card
            item = Item(item.id, item.name, same.quantity + item.quantity, same.paid + item.paid, *flags)
        joined[item.id] = item
    items, weight, total = [], sum(item.paid for item in rows), max(0, total)
    for item in joined.values():
        share = total * item.paid // weight if weight else 0
        items.append(item if share == item.paid else replace(item, paid=share))
        total, weight = total - share, weight - item.paid
    return tuple(items)


@dataclass(frozen=True)
class Layout:
    id_column: str
    order: Callable[[str, Rows], Order | None]
    dates: tuple[str, ...]
    numbers: tuple[str, ...]
    others: tuple[str, ...]


PLAIN = Layout(
    "order_id",
    plain_order,
    ("placed_at", "delivered_at", "eta"),
    ("quantity", "unit_price", "paid", "discount", "tax", "shipping", "refunded"),
    (
        *("customer_id", "status", "currency", "item", "final_sale", "gift_card"),
        *("carrier", "tracking_number", "payment_id"),
    ),
)
SHOPIFY = Layout(
    "name",
    shopify_order,
    ("created_at",),
    (
        *("lineitem_quantity", "lineitem_price", "lineitem_discount"),
        *("subtotal", "shipping", "taxes", "total", "discount_amount", "refunded_amount"),
    ),
    (
        *("email", "financial_status", "fulfillment_status", "currency", "cancelled_at", "canceled_at"),
        *("lineitem_name", "final_sale", "gift_card", "outstanding_balance"),
    ),
)
NEEDS = (
    ("order_id", "name"),
    ("customer_id", "email"),
    ("placed_at", "created_at"),
    ("status", "financial_status"),
    ("item", "lineitem_name"),
    ("quantity", "lineitem_quantity"),
    ("unit_price", "lineitem_price"),
    ("currency",),
)
