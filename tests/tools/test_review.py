"""Staff decisions."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rules.errors import InputError
from rules.policy import Refusal
from tests.chat import books
from tests.money import UNSHIPPED, change, current, quote, refund
from tools import ledger
from tools.review import decide

pytest_plugins = ["tests.stripe_shop"]


def test_only_the_approved_one_of_two_is_paid_and_only_once(stripe):
    order = stripe.sell(25000, 15000)
    first, second = refund(order, a=1), refund(order, b=1)
    with ThreadPoolExecutor(4) as pool:
        clicks = [pool.submit(decide, first.id, "approve", "clerk") for _ in range(4)]
    assert sum(isinstance(click.exception(), InputError) for click in clicks) == 3
    assert (stripe.payments(), ledger.get(second.id).status) == ([25000], "pending_approval")


def test_a_lowered_refund_settles_the_claim_and_the_trail_says_who_did_what(stripe):
    row = refund(order := stripe.sell(25000))
    for amount in (-500, 0, 0.001, float("nan"), True, 25001):
        with pytest.raises(InputError, match=r"more than 0 and at most \$250.00"):
            decide(row.id, "approve", "clerk", amount)
    decide(row.id, "approve", "clerk", 8000)
    assert (stripe.payments(), quote(order)) == ([8000], Refusal("already_refunded"))
    assert [(step["actor"], step["status"], step["amount"], step["rule"]) for step in ledger.trail(row.id)] == [
        ("customer", "requested", 25000, "confirmed"),
        ("customer", "pending_approval", 25000, "over_per_order_limit"),
        ("staff:clerk", "paying", 8000, "approved"),
        ("staff:clerk", "paid", 8000, "provider"),
    ]


def test_a_rejection_stands_until_the_order_moves_on(stripe):
    order = stripe.sell(25000, **UNSHIPPED)
    row = decide(refund(order, "cancel").id, "reject", "clerk", note="Already packed")
    for verdict in ("approve", "reject", "received", "paid"):
        with pytest.raises(InputError, match="is rejected"):
            decide(row.id, verdict, "clerk")
    assert (quote(order, "cancel"), stripe.payments()) == (Refusal("already_refunded"), [])
    change(order, status="delivered")
    assert quote(order)["amount"] == 25000


def test_a_rejected_item_does_not_use_up_the_money_of_another(stripe):
    order = stripe.sell(5000, 5000, refunded=5000)
    decide(refund(order, a=1).id, "reject", "clerk", note="That one was refunded last week")
    assert decide(refund(order, b=1).id, "approve", "clerk").amount == 5000


def test_a_rejected_extra_charge_is_not_asked_for_again(stripe):
    order = stripe.sell(25000, payment_ids=("ch_1", "ch_2"))
    decide(refund(order, "double_charge").id, "reject", "clerk")
    assert quote(order, "double_charge") == Refusal("already_refunded")


@pytest.mark.parametrize(
    ("order", "verdicts"),
    [
        ({}, ["received"]),
        ({"paid": 25000}, ["received", "approve"]),
        ({"delivered_at": None, "paid": 25000}, ["approve", "received"]),
    ],
)
def test_a_return_is_paid_only_once_received_and_within_the_limits_or_approved(stripe, order, verdicts):
    row = refund(stripe.sell(**order), "unwanted")
    for verdict in verdicts:
        assert stripe.payments() == []
        decide(row.id, verdict, "clerk")
    assert stripe.payments() == [row.amount]


def test_the_order_is_checked_again_before_an_approval(stripe):
    changes = {
        "is now cancelled": {"status": "cancelled"},
        "already refunded": {"refunded": 25000},
        r"only \$50.00 is left": {"refunded": 20000},
        "no longer this customer's": {"customer_id": "stranger"},
        "another currency": {"currency": "EUR"},
    }
    for n, (problem, fields) in enumerate(changes.items()):
        row = refund(order := stripe.sell(25000, id=str(n)))
        change(order, **fields)
        with pytest.raises(InputError, match=problem):
            decide(row.id, "approve", "clerk")
    stripe.read_faults.append(429)
    with pytest.raises(InputError, match="Cannot check order"):
        decide(row.id, "approve", "clerk")
    assert ({status for *_, status in books()}, stripe.payments()) == ({"pending_approval"}, [])


def test_staff_are_shown_a_refund_made_elsewhere_meanwhile_before_they_add_to_it(stripe):
    row = refund(stripe.sell(15000, 15000), a=1)
    stripe.add_refund("ch_2001", 15000)
    held = decide(row.id, "approve", "clerk")
    assert (held.status, held.rule, stripe.payments()) == ("pending_approval", "refunded_elsewhere", [15000])
    assert decide(row.id, "approve", "clerk").status == "paid"


@pytest.mark.parametrize("cancellable", [True, False], ids=["by the app", "by staff"])
def test_an_approved_cancellation_is_paid(stripe, cancellable):
    order = stripe.sell(25000, **UNSHIPPED | {"cancellable": cancellable})
    row = refund(order, "cancel")
    if not cancellable:
        change(order, status="cancelled")
    decide(row.id, "approve", "clerk")
    assert (current(order).status, stripe.payments()) == ("cancelled", [25000])


def test_with_no_payment_record_staff_pay_by_hand(stripe):
    row = refund(stripe.sell(payment_ids=()))
    assert (decide(row.id, "approve", "clerk").status, stripe.payments()) == ("awaiting_manual_payment", [])


def test_a_refund_that_may_have_been_paid_takes_no_decision(stripe):
    stripe.faults.append("error_after")
    row = refund(stripe.sell())
    for verdict in ("approve", "reject", "received", "paid"):
        with pytest.raises(InputError, match="is paying"):
            decide(row.id, verdict, "clerk")
