"""Orders read live from Shopify. A customer id is the number in the customer's Shopify id."""

import time
from collections.abc import Iterable, Iterator
from datetime import date, datetime

from rules.orders import Item, Order, OrderStatus, Shipment
from tools.shopify_admin import Json, ShopifyError, admin, amount, refunds_elsewhere

CANCEL_WAITS = (0.3, 0.7, 1.0, 2.0)  # seconds before each look at the job
_STOPPABLE = ("UNFULFILLED", "ON_HOLD", "SCHEDULED")  # not IN_PROGRESS: a warehouse has that one already


class ShopifyShop:
    def orders(self, customer_id: str) -> list[Order]:
        return [_order(node) for node in admin().orders(customer_id)]

    def order(self, customer_id: str, order_id: str) -> Order | None:
        node = admin().order(customer_id, order_id)
        return _order(node) if node else None

    def cancel(self, order: Order) -> bool:
        node = admin().reread(order)
        if node["cancelledAt"] or not _stoppable(node):
            return bool(node["cancelledAt"])
        started = admin().run("Cancel", id=node["id"])["orderCancel"]
        ids = [node["id"], *([started["jobResult"]["id"]] if started["jobResult"] else [])]
        # Even a refusal is waited out, since its cause may be another process's job for the same order.
        for wait in CANCEL_WAITS:
            time.sleep(wait)
            current, *jobs = admin().run("Cancellation", ids=ids)["nodes"]
            if current["cancelledAt"]:
                return True
        refused = any(error["code"] != "INTERNAL_ERROR" for error in started["orderCancelUserErrors"])
        if refused or {"status": "FAILED"} in jobs:
            return False
        raise ShopifyError(f"Shopify has not finished cancelling order {order.id}")

    def check(self) -> None:
        admin().check()


connect = ShopifyShop


def _order(node: Json) -> Order:
    parcels = _parcels(node)
    on_the_way = [parcel for parcel in parcels if not _arrived(parcel)]
    status: OrderStatus = "shipped" if parcels else "processing"
    if node["cancelledAt"]:
        status = "cancelled"
    elif parcels and not on_the_way and node["displayFulfillmentStatus"] == "FULFILLED":
        status = "delivered"
    arrivals = (parcel["deliveredAt" if parcel["requiresShipping"] else "createdAt"] for parcel in parcels)
    return Order(
        id=node["name"],
        customer_id=node["customer"]["legacyResourceId"],
        placed_at=datetime.fromisoformat(node["processedAt"]).date(),
        status=status,
        currency=node["presentmentCurrencyCode"],
        items=tuple(_items(node)),
        paid=min(amount(node["totalPriceSet"]), amount(node["totalReceivedSet"])),
        refunded=sum(amount(refund["amountSet"]) for refund in refunds_elsewhere(node)),
        delivered_at=_last_day(arrivals) if status == "delivered" else None,
        eta=_last_day(parcel["estimatedDeliveryAt"] for parcel in on_the_way),
        shipments=tuple(
            Shipment(tracking["company"], tracking["number"], tracking["url"])
            for parcel in parcels
            for tracking in parcel["trackingInfo"]
        ),
        cancellable=_stoppable(node),
    )


def _items(node: Json) -> Iterator[Item]:
    # `quantity` counts units that staff edited out; `currentQuantity` falls to 0 when we cancel.
    count = "currentQuantity" if node["edited"] and not node["cancelledAt"] else "quantity"
    for line in _lines(node):
        discount = sum(amount(share["allocatedAmountSet"]) for share in line["discountAllocations"])
        tax = 0 if node["taxesIncluded"] else sum(amount(tax["priceSet"]) for tax in line["taxLines"])
        if units := line[count]:
            paid = (amount(line["originalTotalSet"]) - discount + tax) * units // line["quantity"]
            yield Item(line["id"].rpartition("/")[2], line["name"], units, paid, gift_card=line["isGiftCard"])


def _lines(node: Json) -> Iterator[Json]:
    page = node["lineItems"]
    yield from page["nodes"]
    while page["pageInfo"]["hasNextPage"]:
        page = admin().run("MoreLines", id=node["id"], after=page["pageInfo"]["endCursor"])["order"]["lineItems"]
        yield from page["nodes"]


def _parcels(node: Json) -> list[Json]:
    return [parcel for parcel in node["fulfillments"] if parcel["status"] == "SUCCESS"]


def _arrived(parcel: Json) -> bool:
    return parcel["displayStatus"] in ("DELIVERED", "PICKED_UP") or not parcel["requiresShipping"]


def _stoppable(node: Json) -> bool:
    return node["displayFulfillmentStatus"] in _STOPPABLE and not _parcels(node)


def _last_day(times: Iterable[str | None]) -> date | None:
    """Unknown if any of them is."""
    days = [datetime.fromisoformat(moment).date() if moment else date.max for moment in times]
    return None if (last := max(days, default=date.max)) == date.max else last
