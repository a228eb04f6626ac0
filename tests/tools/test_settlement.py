"""Payments that go wrong, and their recovery."""

import pytest

from rules.policy import Refusal
from tests.fakes.shopify import FakeShopify
from tests.money import UNSHIPPED, change, current, place, quote, refund
from tools import ledger
from tools.payments import payments
from tools.review import decide
from tools.settlement import reconcile, settle
from tools.shops import shop

pytest_plugins = ["tests.stripe_shop"]


class Killed(BaseException):
    """Like SIGKILL, nothing in the app catches it."""


@pytest.mark.parametrize("faults", [["rate_limit"], ["error_before"], ["error_after"], ["lost_reply"] * 2])
def test_an_unknown_outcome_is_one_payment_after_the_keys_expire(stripe, faults):
    order = stripe.sell()
    stripe.faults.extend(faults)
    assert refund(order, lamp=1).status == "paying"
    assert quote(order, lamp=1) == Refusal("already_refunded")
    stripe.expire_keys()
    stripe.read_faults.append(429)
    made = stripe.payments()
    assert ([row.status for row in reconcile()], stripe.payments()) == (["paying"], made)
    [row] = reconcile()
    assert (row.status, row.reference, stripe.payments()) == ("paid", stripe.refunds[0]["id"], [4250])
    assert reconcile() == []


@pytest.mark.parametrize("done", [False, True], ids=["before", "after"])
@pytest.mark.parametrize("step", ["shop", "payments"])
def test_a_cancellation_killed_at_any_step_is_finished_by_recovery(stripe, monkeypatch, step, done):
    order = stripe.sell(**UNSHIPPED)
    owner, name = (shop(), "cancel") if step == "shop" else (payments(), "pay")
    real = getattr(owner, name)

    def killed(argument):
        if done:
            real(argument)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, name, killed)
        refund(order, "cancel")
    stripe.expire_keys()
    assert [row.status for row in reconcile()] == ["paid"]
    assert (current(order).status, stripe.payments()) == ("cancelled", [5750])


@pytest.mark.parametrize(("ends", "status"), [("succeeded", "paid"), ("failed", "failed")])
def test_a_pending_refund_follows_the_provider(stripe, ends, status):
    stripe.faults.append("pending")
    row = refund(stripe.sell())
    assert row.status == settle(row).status == "pending"
    stripe.settle(row.reference, ends)
    assert (settle(row).status, len(stripe.refunds)) == (status, 1)


def test_a_refund_that_bounces_later_is_found_and_not_paid_again(stripe):
    stripe.settle(refund(stripe.sell()).reference, "failed")
    assert reconcile() == []
    assert ([row.status for row in reconcile(paid_days=1)], len(stripe.refunds)) == (["failed"], 1)


def test_a_cancellation_whose_refund_fails_is_left_to_staff(stripe):
    order = stripe.sell(**UNSHIPPED)
    stripe.faults.append("declined")
    row = refund(order, "cancel")
    assert (row.status, current(order).status, reconcile()) == ("failed", "cancelled", [])
    assert quote(order, "cancel") == Refusal("cancelled")
    assert (decide(row.id, "paid", "clerk").rule, stripe.payments()) == ("paid_by_staff", [])


def test_a_paid_cancellation_is_recorded_whatever_the_order_says_later(stripe):
    order = stripe.sell(**UNSHIPPED)
    stripe.faults.append("error_after")
    row = refund(order, "cancel")
    change(order, status="shipped")
    assert (settle(row).status, stripe.payments()) == ("paid", [5750])


def test_an_old_reading_of_a_refund_cannot_pay_what_staff_have_since_paid(stripe):
    stripe.faults.append("rate_limit")
    old = refund(stripe.sell())
    stripe.charges["ch_2001"]["disputed"] = True
    assert settle(old).status == "failed"
    decide(old.id, "paid", "clerk")
    stripe.charges["ch_2001"]["disputed"] = False
    stripe.expire_keys()
    assert (settle(old).status, stripe.payments()) == ("paid", [])


def test_another_provider_does_not_settle_a_refund(stripe, configure):
    stripe.faults.append("error_after")
    row = refund(stripe.sell())
    configure(payments="demo")
    assert settle(row).status == "paying"


def test_manual_payments_wait_for_staff(each_database, configure):
    configure(payments="manual")
    row = refund(place())
    assert (row.status, decide(row.id, "paid", "clerk").status) == ("awaiting_manual_payment", "paid")


@pytest.mark.parametrize(
    ("faults", "rule", "paid"),
    [([], "provider", 35), ([None, "lost_reply"], "provider", 35), (["refused"], "staff_must_cancel", 0)],
)
def test_shopify_refunds_only_an_order_that_it_stopped(configure, database_url, monkeypatch, faults, rule, paid):
    monkeypatch.setattr("tools.shops.shopify.CANCEL_WAITS", (0, 0))
    with FakeShopify().running() as shopify:
        configure(database_url=database_url, **shopify.settings)
        node = shopify.add_order("#1", "7001", "35.00")
        shopify.add_line(node, "Yoga mat", "35.00")
        shopify.add_transaction(node, "35.00")
        shopify.faults.extend(faults)
        refund(shop().order("7001", "1"), "cancel")
        shopify.expire_keys()
        reconcile()
        assert [row.rule for row in ledger.where()] == [rule]
        assert (shopify.refunded(node), bool(node["cancelledAt"])) == (paid, bool(paid))
