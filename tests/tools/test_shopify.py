from dataclasses import replace
from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import httpx
import pytest

from rules.errors import InputError
from rules.money import to_major
from rules.orders import Charge
from rules.policy import Refusal, assess
from tests.fakes.shopify import CLIENT, FakeShopify
from tests.tools.test_back_ends import ORDER, ProviderContract, ShopContract
from tools.payments import Outcome, Payout, payments
from tools.shopify_admin import ShopifyError
from tools.shops import shop


@pytest.fixture
def shopify(configure, tmp_path, monkeypatch):
    monkeypatch.setattr("tools.shops.shopify.CANCEL_WAITS", (0.01,) * 4)
    with FakeShopify().running() as fake:
        configure(database_url=f"sqlite:///{tmp_path / 'shop.db'}", **fake.settings)
        yield fake


@pytest.fixture
def place(shopify):
    def store(order):
        def major(minor):
            return to_major(minor, order.currency)

        placed = f"{order.placed_at}T10:00:00Z"
        node = shopify.add_order(order.id, order.customer_id, major(order.paid), order.currency, processedAt=placed)
        sale = shopify.add_transaction(node, major(order.paid))
        for item in order.items:
            shopify.add_line(node, item.name, major(item.paid), item.quantity)
        for shipment in order.shipments:
            shopify.add_parcel(node, shipment.tracking_number, order.delivered_at, order.eta)
        if order.refunded:
            shopify.add_refund(node, sale, major(order.refunded))
        return node

    return store


@pytest.fixture
def node(place):
    return place(ORDER)


@pytest.fixture
def payout(node):
    return Payout("key-1", read(), node["transactions"][0]["id"], 1000, "USD")


def read():
    return shop().order("7001", "1001")


class TestShopContract(ShopContract):
    pass


class TestPaymentsContract(ProviderContract):
    @pytest.fixture
    def charge(self, place):
        return lambda order: place(order) and read()

    @pytest.fixture
    def provider(self, shopify, payout):
        [node] = shopify.orders
        transactions = node["transactions"]
        return SimpleNamespace(
            refunded=lambda: shopify.refunded(node) * 100,
            refund_elsewhere=lambda _, cents: shopify.add_refund(node, transactions[0], Decimal(cents) / 100),
            dispute=lambda _: node["disputes"].append({"status": "NEEDS_RESPONSE"}),
            expire_keys=shopify.expire_keys,
            lose_next_reply=lambda: shopify.faults.append("lost_reply"),
            leave_next_pending=lambda: shopify.faults.append("PENDING"),
            settle=lambda paid: transactions[-1].update(status="SUCCESS" if paid else "FAILURE"),
        )


@pytest.mark.parametrize(("included", "paid"), [(False, 2870), (True, 2500)])
def test_a_line_costs_its_price_less_discounts_plus_tax(shopify, included, paid):
    node = shopify.add_order("#1001", "7001", "40.0", "EUR", taxesIncluded=included)
    shopify.add_line(node, "Voucher", "30.0", 2, discounts=["4.0", "1.0"], taxes=["2.5", "1.2"], isGiftCard=True)
    [item] = read().items
    assert (item.quantity, item.paid, item.gift_card, read().currency) == (2, paid, True, "EUR")


def test_units_edited_out_cannot_be_claimed(shopify):
    node = shopify.add_order("#1001", "7001", "50.0", edited=True)
    shopify.add_line(node, "Mug", "30.0", 3, currentQuantity=2)
    shopify.add_line(node, "Plate", "20.0", currentQuantity=0)
    assert [(item.name, item.quantity, item.paid) for item in read().items] == [("Mug", 2, 2000)]


def test_reads_every_page_of_lines(shopify, node):
    for n in range(120):
        shopify.add_line(node, f"Bead {n}", "0.1")
    assert len({item.id for item in read().items}) == 122


def test_a_split_order_is_delivered_when_its_last_parcel_is(shopify, node):
    def progress():
        order = read()
        return order.status, order.eta, order.delivered_at, [s.tracking_number for s in order.shipments]

    shopify.add_parcel(node, "void", status="CANCELLED")
    assert progress() == ("processing", None, None, [])
    shopify.add_parcel(node, "A", delivered="2026-11-05", eta="2026-11-20", last=False)
    assert progress() == ("shipped", None, None, ["A"])
    shopify.add_parcel(node, "B", eta="2026-11-09")
    assert progress() == ("shipped", date(2026, 11, 9), None, ["A", "B"])
    node["fulfillments"][-1]["displayStatus"] = "DELIVERED"
    assert progress() == ("delivered", None, None, ["A", "B"])
    node["fulfillments"][-1]["deliveredAt"] = "2026-11-08T09:00:00Z"
    assert progress() == ("delivered", None, date(2026, 11, 8), ["A", "B"])


def test_a_download_is_delivered_when_it_is_fulfilled(shopify, node):
    shopify.add_parcel(node, None, requiresShipping=False, displayStatus="FULFILLED")
    assert (read().status, read().delivered_at) == ("delivered", date(2026, 11, 2))


@pytest.mark.parametrize(("kind", "status"), [("AUTHORIZATION", "SUCCESS"), ("SALE", "PENDING")])
def test_an_unpaid_order_is_owed_nothing(node, kind, status):
    node["transactions"][0].update(kind=kind, status=status)
    assert payments().charges(read()) == []
    assert assess(read(), [], [], "cancel", {}, date(2026, 11, 3)) == Refusal("nothing_paid")


def test_cash_is_no_charge_and_is_never_marked_refunded(shopify, node, payout):
    node["transactions"][0].update(gateway="Cash on Delivery (COD)", manualPaymentGateway=True)
    assert payments().charges(read()) == []
    assert (payments().pay(payout), shopify.refunded(node)) == (Outcome("failed", "no_such_payment"), 0)


def test_a_double_charge_shows_as_two_charges_of_one_order(shopify, node):
    second = shopify.add_transaction(node, "62.47", "CAPTURE")
    shopify.add_refund(node, second, "2.0", "PENDING")
    assert (read().paid, read().refunded) == (6247, 200)
    assert payments().charges(read()) == [
        Charge(node["transactions"][0]["id"], 6247),
        Charge(second["id"], 6247, 200),
    ]


def test_cancelling_then_paying_refunds_once_and_leaves_the_order_whole(shopify, node, payout):
    assert shop().cancel(payout.order)
    assert shopify.refunded(node) == 0
    assert payments().pay(replace(payout, amount=6247)).status == "paid"
    assert shopify.refunded(node) == Decimal("62.47")
    assert read() == replace(payout.order, status="cancelled")


def test_an_unfinished_cancellation_raises_and_is_picked_up_later(shopify, node):
    shopify.job_looks = 6
    with pytest.raises(ShopifyError, match="not finished"):
        shop().cancel(read())
    assert shop().cancel(read())


@pytest.mark.parametrize("fault", ["refused", "job_fails"])
def test_a_cancellation_that_shopify_turns_down(shopify, node, fault):
    shopify.faults.append(fault)
    assert (shop().cancel(read()), read().status) == (False, "processing")


@pytest.mark.parametrize("fault", ["internal_error", "unavailable", "lost_reply"])
def test_a_cancellation_in_doubt_raises(shopify, node, fault):
    shopify.faults.append(fault)
    with pytest.raises(ShopifyError):
        shop().cancel(read())
    assert shop().cancel(read())


def test_an_order_that_a_warehouse_has_is_left_to_staff(node):
    node["displayFulfillmentStatus"] = "IN_PROGRESS"
    assert (read().status, read().cancellable, shop().cancel(read())) == ("processing", False, False)


@pytest.mark.parametrize("fault", ["unavailable", "lost_reply", "timeout", "concurrent", "concurrent_user_error"])
def test_no_fault_reads_as_failure_or_pays_twice(shopify, node, payout, fault, configure, monkeypatch):
    monkeypatch.setattr("tools.shopify_admin.TIMEOUT_SECONDS", 0.7)
    configure()
    shopify.faults.append(fault)
    with pytest.raises((ShopifyError, httpx.TimeoutException)):
        payments().pay(payout)
    shopify.expire_keys()
    assert ((payments().find(payout) or payments().pay(payout)).status, shopify.refunded(node)) == (
        "paid",
        10,
    )


@pytest.mark.parametrize(("status", "ours"), [("FAILURE", "failed"), ("ERROR", "failed"), ("UNKNOWN", "pending")])
def test_a_refund_record_is_not_proof_of_payment(shopify, payout, status, ours):
    shopify.faults.append(status)
    assert payments().pay(payout).status == ours


def test_an_order_that_has_gone_from_view_is_not_taken_for_no_refund(node, payout):
    payments().pay(payout)
    node["customer"] = None
    with pytest.raises(ShopifyError, match="no longer shows"):
        payments().find(payout)


def test_quotes_in_an_order_id_do_not_widen_the_search(shopify, place):
    for n in range(6):
        place(replace(ORDER, id=f"#{n}", customer_id="7002"))
    assert shop().order("7001", 'x") OR (name:"\\') is None
    assert len(shopify.requests) == 1  # a broken query would page through the whole shop


def test_waits_out_brief_throttling_and_gives_up_on_long(shopify, node):
    shop().check()
    shopify.restore_rate, shopify.available = 100, 0
    assert read().id == "#1001"
    assert [throttled for _, _, throttled in shopify.requests] == [False, True, False]
    shopify.restore_rate, shopify.available = 1, 0
    with pytest.raises(ShopifyError, match="throttling"):
        read()


def test_client_credentials_are_traded_again_when_the_token_expires(shopify, node, configure):
    configure(shopify_access_token=None, **{f"shopify_{name}": value for name, value in CLIENT.items()})
    assert read() == read()
    assert len(shopify.tokens) == 2
    shopify.tokens.clear()
    assert read().id == "#1001"


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"shopify_access_token": "shpat_wrong"}, "credentials.*401"),
        (
            {"shopify_access_token": None, "shopify_client_id": "a", "shopify_client_secret": "b"},
            "credentials.*400",
        ),
        ({"shopify_url": "my-shop"}, "NAME.myshopify.com"),
    ],
)
def test_check_names_a_wrong_setting(shopify, configure, wrong, message):
    configure(**wrong)
    with pytest.raises(InputError, match=message):
        shop().check()


def test_check_names_the_missing_scopes(shopify):
    shopify.scopes = ["read_orders", "write_customers"]
    with pytest.raises(InputError, match=r"scopes: read_all_orders, write_orders$"):
        payments().check()
