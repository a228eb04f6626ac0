"""Shopify's Admin GraphQL API: what its orders and payments back ends share."""

import re
import time
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import httpx

from rules.errors import InputError
from rules.money import to_major
from rules.orders import Order
from rules.settings import settings
from rules.shared import shared
from tools.shops import RECENT_ORDERS

API_VERSION = "2026-10"
DOCUMENT = Path(__file__).with_suffix(".graphql").read_text(encoding="utf-8")
SCOPES = {"write_orders", "read_all_orders", "read_customers"}
TIMEOUT_SECONDS = 8.0
THROTTLE_SECONDS = 5.0  # the longest that one request waits for its turn
ORDERS_PER_PAGE = 10
NOTE_PREFIX = "support-graph refund "  # then the key: a refund's note outlives Shopify's idempotency keys
FAILED = ("FAILURE", "ERROR")

Json = dict[str, Any]


class ShopifyError(RuntimeError):
    """Shopify gave no definite answer."""


class Admin:
    def __init__(self) -> None:
        url, token = settings().shopify_url or "", settings().shopify_access_token
        if not re.fullmatch(r"(https://[\w-]+\.myshopify\.com|http://127\.0\.0\.1:\d+)/?", url):
            raise InputError("SHOPIFY_URL must be the shop's own address, https://NAME.myshopify.com")
        self._http = httpx.Client(base_url=url, timeout=TIMEOUT_SECONDS)
        self._token = token.get_secret_value().strip() if token else None

    def run(self, operation: str, **variables: Any) -> Json:
        """Repeats only what Shopify says it throttled, and so did not run."""
        deadline = time.monotonic() + THROTTLE_SECONDS
        while True:
            reply = self._post({"query": DOCUMENT, "operationName": operation, "variables": variables})
            if not (errors := reply.get("errors")):
                return dict(reply["data"])
            if errors[0].get("extensions", {}).get("code") != "THROTTLED":
                raise ShopifyError(errors[0]["message"])
            cost = reply["extensions"]["cost"]
            bucket = cost["throttleStatus"]
            wait = max(0.1, (cost["requestedQueryCost"] - bucket["currentlyAvailable"]) / bucket["restoreRate"])
            if time.monotonic() + wait > deadline:
                raise ShopifyError("Shopify is throttling this app")
            time.sleep(wait)

    def orders(self, customer_id: str, terms: str = "", page_size: int = ORDERS_PER_PAGE) -> list[Json]:
        """The customer's newest orders that match. The search is loose, so the owner is checked again."""
        if not re.fullmatch(r"[0-9]{1,19}", customer_id):
            return []
        found = islice(self._search(f"customer_id:{customer_id} {terms}".strip(), page_size), RECENT_ORDERS)
        return [node for node in found if node["customer"] == {"legacyResourceId": customer_id}]

    def order(self, customer_id: str, name: str) -> Json | None:
        bare = name.removeprefix("#")
        if not (bare.strip() and bare.isprintable()):
            return None
        text = re.sub(r'[\\"]', r"\\\g<0>", bare)
        found = self.orders(customer_id, f'(name:"{text}" OR name:"#{text}")', page_size=2)
        exact = (node for node in found if node["name"].removeprefix("#") == bare)
        return min(exact, key=lambda node: node["name"] != name, default=None)

    def reread(self, order: Order) -> Json:
        if node := self.order(order.customer_id, order.id):
            return node
        raise ShopifyError(f"Shopify no longer shows order {order.id} for this customer")

    def check(self) -> None:
        try:
            granted = self.run("Scopes")["currentAppInstallation"]["accessScopes"]
            if missing := SCOPES - {s["handle"].replace("write_customers", "read_customers") for s in granted}:
                raise InputError(f"Give the Shopify app these access scopes: {', '.join(sorted(missing))}")
        except (httpx.HTTPError, ShopifyError) as error:
            raise InputError(f"Check SHOPIFY_URL and the Shopify credentials: {error}") from None

    def _search(self, search: str, first: int) -> Iterator[Json]:
        page_info = {"hasNextPage": True, "endCursor": None}
        while page_info["hasNextPage"]:
            page = self.run("Orders", search=search, first=first, after=page_info["endCursor"])["orders"]
            page_info = page["pageInfo"]
            yield from page["nodes"]

    def _post(self, request: Json) -> Json:
        def send(token: str) -> httpx.Response:
            path = f"/admin/api/{API_VERSION}/graphql.json"
            return self._http.post(path, json=request, headers={"X-Shopify-Access-Token": token})

        response = send(self._token or self._sign_in())
        if response.status_code == 401 and settings().shopify_client_secret:  # such a token lasts a day
            response = send(self._sign_in())
        return _json(response)

    def _sign_in(self) -> str:
        secret = settings().shopify_client_secret
        assert secret  # Settings asks for this or for a token
        client = {"client_id": settings().shopify_client_id, "client_secret": secret.get_secret_value()}
        grant = self._http.post("/admin/oauth/access_token", data={"grant_type": "client_credentials", **client})
        self._token = token = str(_json(grant)["access_token"])
        return token


admin = shared(Admin)


def amount(money_bag: Json) -> int:
    """In minor units. Shopify may give fractions of a currency that Babel counts whole; they are dropped."""
    money = money_bag["presentmentMoney"]
    return int(Decimal(money["amount"]) / to_major(1, money["currencyCode"]))


def refunds_elsewhere(node: Json) -> list[Json]:
    """The order's refund transactions, paid or under way, that this app did not make."""
    our_refunds = (refund for refund in node["refunds"] if (refund["note"] or "").startswith(NOTE_PREFIX))
    ours = {transaction["id"] for refund in our_refunds for transaction in refund["transactions"]["nodes"]}
    refunds = (transaction for transaction in node["transactions"] if transaction["kind"] == "REFUND")
    return [refund for refund in refunds if refund["status"] not in FAILED and refund["id"] not in ours]


def _json(response: httpx.Response) -> Json:
    if not response.is_success:
        raise ShopifyError(f"Shopify answered {response.status_code} {response.reason_phrase}")
    return dict(response.json())
