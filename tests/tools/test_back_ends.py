"""The contracts that every back end keeps. To hold your own to one, subclass it and supply its fixtures."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

import pytest

from rules.orders import Item, Order, Shipment
from tools.database import database
from tools.payments import Payout, payments
from tools.shops import RECENT_ORDERS, shop
from tools.shops.local import save

ITEMS = (Item("1", "Desk lamp", 1, 4250), Item("2", "Light bulb", 3, 1497))
ORDER = Order("#1001", "7001", date(2026, 11, 2), "processing", "USD", ITEMS, 6247, cancellable=True)
SHIPPED = replace(ORDER, status="shipped", eta=date(2026, 11, 9), shipments=(Shipment("UPS", "1Z1"),))
DELIVERED = replace(SHIPPED, status="delivered", eta=None, delivered_at=date(2026, 11, 6))


def facts(order):
    """What a back end must report as it was placed; it chooses the ids of items and payments itself."""
    items = tuple(replace(item, id="") for item in order.items)
    return replace(order, items=items, payment_ids=(), cancellable=False)


def at_once(call, times=4):
    """The results of the calls that gave one."""

    def attempt(_):
        with suppress(Exception):
            return call()

    with ThreadPoolExecutor(times) as pool:
        return {result for result in pool.map(attempt, range(times)) if result is not None}


class ShopContract:
    """Needs a fixture `place`, which configures the back end and returns a function that stores an Order."""

    @pytest.mark.parametrize(
        "order",
        [ORDER, SHIPPED, DELIVERED, replace(DELIVERED, refunded=500), replace(ORDER, currency="JPY")],
        ids=["processing", "shipped", "delivered", "refunded", "yen"],
    )
    def test_reports_an_order_as_placed(self, place, order):
        place(order)
        found = shop().order("7001", "#1001")
        assert facts(found) == facts(order)
        assert len({item.id for item in found.items}) == 2
        assert shop().orders("7001") == [found]

    @pytest.mark.parametrize("stored", ["1001", "#1001"])
    def test_the_hash_is_optional(self, place, stored):
        place(replace(ORDER, id=stored))
        assert shop().order("7001", "1001").id == shop().order("7001", "#1001").id == stored

    def test_only_the_exact_order_id_matches(self, place):
        place(replace(ORDER, id="#A1001"))
        for near in [
            "1001",
            "A100",
            "a1001",
            "A1001 ",
            "A100*",
            "%",
            "",
            "#",
            'x" OR name:"A1001',
            "A1001\\",
        ]:
            assert shop().order("7001", near) is None, near

    def test_an_order_id_may_hold_punctuation(self, place):
        place(replace(ORDER, id='EU:(7) "a\\b"'))
        assert shop().order("7001", 'EU:(7) "a\\b"').id == 'EU:(7) "a\\b"'

    def test_only_the_exact_customer_sees_an_order(self, place):
        place(ORDER)
        for other in ["7002", "700", "07001", "7001 ", "", "*", "7002 OR customer_id:7001", "guest"]:
            assert (shop().orders(other), shop().order(other, "1001")) == ([], None), other

    def test_lists_the_newest_orders_first_and_still_finds_an_older_one(self, place):
        for n in range(RECENT_ORDERS + 3):
            place(replace(ORDER, id=f"#{2000 + n}", placed_at=date(2026, 1, 1) + timedelta(days=n)))
        newest = [f"#{2000 + n}" for n in range(RECENT_ORDERS + 2, 2, -1)]
        assert [order.id for order in shop().orders("7001")] == newest
        assert shop().order("7001", "2000").id == "#2000"

    def test_cancelling_changes_only_the_status_and_can_be_repeated(self, place):
        place(ORDER)
        before = shop().order("7001", "1001")
        assert before.cancellable
        assert at_once(lambda: shop().cancel(before)) == {True}
        assert shop().cancel(before)
        after = shop().order("7001", "1001")
        assert (facts(after), after.items) == (facts(replace(before, status="cancelled")), before.items)

    def test_an_order_that_shipped_since_it_was_read_is_not_cancelled(self, place):
        place(SHIPPED)
        stale = replace(shop().order("7001", "1001"), status="processing", cancellable=True)
        assert shop().cancel(stale) is False
        assert shop().order("7001", "1001").status == "shipped"

    def test_good_settings_pass_the_check(self, place):
        assert shop().check() is None


class PaymentsContract:
    """Needs a fixture `charge`, which configures the back end and returns a function that takes an Order,
    has it paid in full, and returns it as the shop would report it."""

    settles_as = "paid"

    @pytest.fixture
    def payout(self, charge):
        order = charge(DELIVERED)
        return Payout("key-1", order, payments().charges(order)[0].id, 1000, "USD")

    @pytest.mark.parametrize("currency", ["USD", "JPY", "ISK", "KWD"])
    def test_reports_what_was_paid_in_minor_units(self, charge, currency):
        [found] = payments().charges(charge(replace(DELIVERED, currency=currency)))
        assert (found.amount, found.refunded_elsewhere, found.disputed) == (6247, 0, False)

    def test_finds_nothing_before_paying(self, payout):
        assert payments().find(payout) is None

    def test_paying_again_gives_the_same_outcome(self, payout):
        outcome = payments().pay(payout)
        assert outcome.status == self.settles_as
        assert payments().pay(payout) == outcome

    def test_our_own_refund_leaves_the_charges_as_they_were(self, payout):
        before = payments().charges(payout.order)
        payments().pay(payout)
        assert payments().charges(payout.order) == before

    def test_good_settings_pass_the_check(self, charge):
        assert payments().check() is None


class ProviderContract(PaymentsContract):
    """For a back end that moves money. Also needs a fixture `provider`, the other side's controls:
    `refunded()` in US cents, `refund_elsewhere(charge_id, cents)`, `dispute(charge_id)`, `expire_keys()`,
    `lose_next_reply()`, `leave_next_pending()` and `settle(paid)`, which ends the newest refund."""

    def test_one_key_pays_once_however_many_try(self, payout, provider):
        [outcome] = at_once(lambda: payments().pay(payout))
        assert (outcome.status, provider.refunded()) == ("paid", 1000)

    def test_each_key_pays_its_own_refund(self, payout, provider):
        payments().pay(replace(payout, key="key-10"))
        assert payments().find(payout) is None
        payments().pay(payout)
        assert provider.refunded() == 2000

    def test_a_refund_outlives_its_idempotency_key(self, payout, provider):
        outcome = payments().pay(payout)
        provider.expire_keys()
        assert payments().find(payout) == payments().pay(payout) == outcome
        assert provider.refunded() == 1000

    def test_a_refund_whose_reply_was_lost_is_found(self, payout, provider):
        provider.lose_next_reply()
        assert {outcome.status for outcome in at_once(lambda: payments().pay(payout), times=1)} <= {"paid"}
        assert (payments().find(payout).status, provider.refunded()) == ("paid", 1000)

    @pytest.mark.parametrize(("paid", "status", "total"), [(True, "paid", 1000), (False, "failed", 0)])
    def test_a_pending_refund_is_followed_to_its_end(self, payout, provider, paid, status, total):
        provider.leave_next_pending()
        assert payments().pay(payout).status == payments().find(payout).status == "pending"
        provider.settle(paid)
        assert (payments().find(payout).status, provider.refunded()) == (status, total)

    def test_more_than_is_left_fails_and_moves_nothing(self, payout, provider):
        provider.refund_elsewhere(payout.charge_id, 6000)
        assert (payments().pay(payout).status, provider.refunded()) == ("failed", 6000)

    def test_counts_others_refunds_unless_they_failed(self, payout, provider):
        payments().pay(payout)
        provider.refund_elsewhere(payout.charge_id, 300)
        provider.refund_elsewhere(payout.charge_id, 50)
        provider.settle(False)
        assert payments().charges(payout.order)[0].refunded_elsewhere == 300

    def test_reports_a_dispute(self, payout, provider):
        provider.dispute(payout.charge_id)
        assert payments().charges(payout.order)[0].disputed


class TestLocalShop(ShopContract):
    @pytest.fixture
    def place(self, configure, database_url):
        configure(database_url=database_url)
        yield lambda order: save([order])
        database().dispose()


class TestDemoPayments(PaymentsContract):
    @pytest.fixture
    def charge(self):
        return lambda order: replace(order, payment_ids=("demo-1",))


class TestManualPayments(PaymentsContract):
    settles_as = "awaiting_manual_payment"

    @pytest.fixture
    def charge(self, configure):
        configure(payments="manual")
        return lambda order: order
