"""Shopify's Admin GraphQL API, as its schema and documentation describe it. Amounts are decimal text."""

import asyncio
import itertools
import json
import re
import time
from collections import deque
from contextlib import contextmanager
from decimal import Decimal
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from tests.fakes.loopback import serve
from tests.fakes.shopify_graphql import MAX_COST, Operation, connection

CLIENT = {"client_id": "fake-client", "client_secret": "fake-secret"}
QUOTED = r'"((?:[^"\\]|\\.)*)"'


class FakeShopify:
    """Each mutation takes one of `faults`: "unavailable" (503, nothing done), "lost_reply" (done, then 504),
    "timeout" (done, reply after `delay`), "concurrent", "concurrent_user_error", "refused", "internal_error",
    "job_fails", or the status to give a refund's transaction, such as "PENDING"."""

    def __init__(self, schema=None):
        self.schema = schema  # if given, requests and replies must fit it
        self.orders = []
        self.faults = deque()
        self.delay = 1.0
        self.job_looks = 1  # a cancellation stays unfinished for this many looks at it
        self.scopes = ["read_orders", "write_orders", "read_all_orders", "read_customers"]
        self.tokens = {"shpat_fake"}
        self.restore_rate = 1e6  # points a second; a real shop's is 100 or more
        self.available, self._filled_at = MAX_COST, time.monotonic()
        self.requests = []  # (operation, requested cost, whether it was throttled)
        self._jobs, self._replies, self._fault = {}, {}, None
        self._numbers = itertools.count(1)
        routes = {"/admin/api/{version}/graphql.json": self._handle, "/admin/oauth/access_token": self._grant}
        self.app = Starlette(routes=[Route(path, call, methods=["POST"]) for path, call in routes.items()])

    @contextmanager
    def running(self):
        with serve(self.app) as url:
            token = {"shopify_url": url, "shopify_access_token": "shpat_fake"}
            self.settings = {"shop": "shopify", "payments": "shopify", **token}
            yield self

    def add_order(self, name, customer, total, currency="USD", **fields):
        order = self._node(
            "Order",
            name=name,
            customer=customer and {"legacyResourceId": customer},
            processedAt="2026-11-02T10:00:00Z",
            cancelledAt=None,
            edited=False,
            displayFulfillmentStatus="UNFULFILLED",
            presentmentCurrencyCode=currency,
            taxesIncluded=False,
            totalPriceSet=_money(total, currency),
            totalReceivedSet=lambda _: _money(_total(order, "SALE", "CAPTURE"), currency),
            lineItems=lambda _, **page: connection(order["lines"], **page),
            **{name: [] for name in ("lines", "fulfillments", "transactions", "refunds", "disputes")},
        )
        order.update(fields)
        self.orders.append(order)
        return order

    def add_line(self, order, name, total, quantity=1, discounts=(), taxes=(), **fields):
        currency = order["presentmentCurrencyCode"]
        line = self._node(
            "LineItem",
            name=name,
            quantity=quantity,
            currentQuantity=quantity,
            isGiftCard=False,
            originalTotalSet=_money(total, currency),
            discountAllocations=[{"allocatedAmountSet": _money(part, currency)} for part in discounts],
            taxLines=[{"priceSet": _money(part, currency)} for part in taxes],
        )
        order["lines"].append(line | fields)

    def add_parcel(self, order, number, delivered=None, eta=None, last=True, **fields):
        parcel = {
            "status": "SUCCESS",
            "displayStatus": "DELIVERED" if delivered else "IN_TRANSIT",
            "requiresShipping": True,
            "createdAt": order["processedAt"],
            "deliveredAt": delivered and f"{delivered}T15:00:00Z",
            "estimatedDeliveryAt": eta and f"{eta}T15:00:00Z",
            "trackingInfo": [{"company": "UPS", "number": number, "url": None}] if number else [],
        }
        order["fulfillments"].append(parcel := parcel | fields)
        if parcel["status"] == "SUCCESS":
            order["displayFulfillmentStatus"] = "FULFILLED" if last else "PARTIALLY_FULFILLED"

    def add_transaction(self, order, amount, kind="SALE", status="SUCCESS", **fields):
        transaction = self._node(
            "OrderTransaction",
            kind=kind,
            status=status,
            gateway="shopify_payments",
            manualPaymentGateway=False,
            parentTransaction=None,
            errorCode=None,
            amountSet=_money(amount, order["presentmentCurrencyCode"]),
        )
        order["transactions"].append(transaction := transaction | fields)
        return transaction

    def add_refund(self, order, parent, amount, status="SUCCESS", note=None):
        """Called directly, this is a refund made in Shopify's admin."""
        made = [self.add_transaction(order, amount, "REFUND", status, parentTransaction=parent)] if parent else []
        refund = self._node("Refund", note=note, transactions=lambda _, **page: connection(made, **page))
        order["refunds"].append(refund)
        return refund

    def expire_keys(self):
        self._replies.clear()

    def refunded(self, order):
        return _total(order, "REFUND", statuses=("SUCCESS", "PENDING"))

    def _node(self, kind, /, **fields):
        return {"__typename": kind, "id": f"gid://shopify/{kind}/{next(self._numbers)}", **fields}

    async def _grant(self, request):
        if dict(parse_qsl((await request.body()).decode())) != {"grant_type": "client_credentials", **CLIENT}:
            return JSONResponse({"error": "invalid_client"}, 400)
        self.tokens.add(token := f"shpat_{next(self._numbers)}")
        return JSONResponse({"access_token": token, "scope": ",".join(self.scopes), "expires_in": 86399})

    async def _handle(self, request):
        if request.headers.get("x-shopify-access-token") not in self.tokens:
            return JSONResponse({"errors": "[API] Invalid API key or access token"}, 401)
        operation = Operation(await request.json())
        cost, now = operation.cost(), time.monotonic()
        self.available = min(MAX_COST, self.available + (now - self._filled_at) * self.restore_rate)
        self._filled_at = now
        self.requests.append((operation.name, cost, cost > self.available))
        if cost > self.available:
            bucket = {"currentlyAvailable": int(self.available), "restoreRate": self.restore_rate}
            code = "MAX_COST_EXCEEDED" if cost > MAX_COST else "THROTTLED"
            return _error(code, extensions={"cost": {"requestedQueryCost": cost, "throttleStatus": bucket}})
        self.available -= cost  # Shopify gives back the part that went unused; this is stricter
        self._fault = fault = self.faults.popleft() if self.faults and operation.is_mutation else None
        if fault == "unavailable":
            return JSONResponse({"errors": "Service Unavailable"}, 503)
        if fault == "concurrent":
            return _error("IDEMPOTENCY_CONCURRENT_REQUEST")
        key, parameters = operation.idempotency_key(), json.dumps(operation.variables)
        if "refundCreate" in operation.fields and not key:
            return _error("BAD_REQUEST")
        earlier, reply = self._replies.get(key, (parameters, None))
        if earlier != parameters:
            return _error("IDEMPOTENCY_KEY_PARAMETER_MISMATCH")
        reply = reply or operation.run(self._root(), self.schema)
        if key and fault != "concurrent_user_error":
            self._replies[key] = parameters, reply
        if fault == "timeout":
            await asyncio.sleep(self.delay)
        return JSONResponse({"errors": "Gateway Timeout"}, 504) if fault == "lost_reply" else JSONResponse(reply)

    def _root(self):
        return {
            "orders": self._search,
            "order": lambda _, id: self._order(id),
            "nodes": self._look,
            "currentAppInstallation": {"accessScopes": [{"handle": scope} for scope in self.scopes]},
            "orderCancel": self._cancel,
            "refundCreate": self._refund,
        }

    def _order(self, id_):
        return next((order for order in self.orders if order["id"] == id_), None)

    def _search(self, _, query, sortKey, reverse, **page):
        """Names match loosely, and a query that does not parse filters nothing."""
        found = sorted(self.orders, key=lambda order: order[{"PROCESSED_AT": "processedAt"}[sortKey]])
        if terms := re.fullmatch(rf"customer_id:(\d+)(?: \(name:{QUOTED} OR name:{QUOTED}\))?", query):
            names = [re.sub(r"\\(.)", r"\1", name or "").lower() for name in terms.groups()[1:]]
            found = [o for o in found if o["customer"] and int(o["customer"]["legacyResourceId"]) == int(terms[1])]
            found = [order for order in found if any(name in order["name"].lower() for name in names)]
        return connection(found[::-1] if reverse else found, **page)

    def _cancel(self, _, orderId, refundMethod, **options):
        order = self._order(orderId)
        busy = any(job["order"] is order and job["status"] == "STARTED" for job in self._jobs.values())
        if order["cancelledAt"] or busy or self._fault in ("refused", "internal_error"):
            code = "INTERNAL_ERROR" if self._fault == "internal_error" else "INVALID"
            return {"jobResult": None, "orderCancelUserErrors": [{"code": code, "message": "Cannot cancel"}]}
        job = self._node("OrderCancelJobResult", order=order, status="STARTED", looks=0)
        job["refund"] = refundMethod["originalPaymentMethodsRefund"]
        self._jobs[job["id"]] = job | ({"status": "FAILED"} if self._fault == "job_fails" else {})
        return {"jobResult": job, "orderCancelUserErrors": []}

    def _look(self, _, ids):
        for job in self._jobs.values():
            job["looks"] += 1
            if job["status"] == "STARTED" and job["looks"] > self.job_looks:
                job["status"], order = "SUCCEEDED", job["order"]
                order["cancelledAt"] = "2026-11-03T10:00:00Z"
                order["lines"] = [line | {"currentQuantity": 0} for line in order["lines"]]
                # Restocking leaves a refund record even when no money moves.
                self.add_refund(order, job["refund"] and order["transactions"][0], _total(order, "SALE"))
        return [self._jobs.get(id_) or self._order(id_) for id_ in ids]

    def _refund(self, _, input):
        order, [asked] = self._order(input["orderId"]), input["transactions"]
        [parent] = [payment for payment in order["transactions"] if payment["id"] == asked["parentId"]]
        earlier = {"transactions": [t for t in order["transactions"] if t["parentTransaction"] is parent]}
        left = Decimal(parent["amountSet"]["presentmentMoney"]["amount"]) - self.refunded(earlier)
        problems = {
            "This request is currently in progress, please try again.": self._fault == "concurrent_user_error",
            "Currency must be the presentment currency": input["currency"] != order["presentmentCurrencyCode"],
            "Gateway does not match the parent transaction": asked["gateway"] != parent["gateway"],
            "Refund amount is greater than net payment received": Decimal(asked["amount"]) > left,
        }
        if errors := [{"message": message} for message, applies in problems.items() if applies]:
            return {"refund": None, "userErrors": errors}
        status = self._fault if self._fault and self._fault.isupper() else "SUCCESS"
        return {
            "refund": self.add_refund(order, parent, asked["amount"], status, input["note"]),
            "userErrors": [],
        }


def _money(amount, currency):
    """The shop keeps its books in another currency than the customer pays in."""
    return {
        "presentmentMoney": {"amount": str(amount), "currencyCode": currency},
        "shopMoney": {"amount": str(Decimal(amount) * 7), "currencyCode": "DKK"},
    }


def _total(order, *kinds, statuses=("SUCCESS",)):
    counted = (t for t in order["transactions"] if t["kind"] in kinds and t["status"] in statuses)
    return sum(Decimal(transaction["amountSet"]["presentmentMoney"]["amount"]) for transaction in counted)


def _error(code, **rest):
    return JSONResponse({"errors": [{"message": code, "extensions": {"code": code}}], **rest})
