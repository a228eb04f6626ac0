"""From a quote to a payment: amounts, repeats and limits."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from rules.policy import Limits, Refusal, policy
from tests.chat import books
from tests.money import UNSHIPPED, change, current, days_ago, quote, refund
from tools import schema
from tools.clock import now
from tools.database import writing
from tools.refunds import QuoteChanged, request
from tools.review import decide

pytest_plugins = ["tests.stripe_shop"]


def at_once(quotes):
    with ThreadPoolExecutor(len(quotes)) as pool:
        return [pool.submit(request, one, f"thread {n}") for n, one in enumerate(quotes)]


def test_an_order_is_refunded_piece_by_piece_and_no_further(stripe):
    order = stripe.sell()
    assert quote(order, bulb=2)["description"] == "2 × Light bulb"
    assert books() == []
    assert [refund(order, **items).status for items in ({"bulb": 1}, {"bulb": 5}, {})] == ["paid"] * 3
    assert quote(order) == Refusal("already_refunded")
    assert stripe.payments() == [333, 667, 4250]


def test_a_quote_that_was_tampered_with_pays_nothing(stripe):
    honest = quote(stripe.sell(), lamp=1)
    stripe.sell(id="2002", customer_id="stranger")
    amounts = [{"amount": amount} for amount in (-500, 0, 0.001, float("nan"), True, 5751, "4250")]
    orders = [{"order_id": id_} for id_ in ("2002", "", "#2001")]
    others = [{"customer_id": "stranger"}, {"currency": "JPY"}, {"items": {}}, {"reason": "unwanted"}]
    for forged in amounts + orders + others:
        with pytest.raises(QuoteChanged):
            request(honest | forged, "thread")
    assert books() == stripe.payments() == []
    assert request(quote(stripe.sell(25000, id="2003")) | {"hold": None}, "thread").status == "pending_approval"


def test_one_quote_confirmed_many_times_is_one_payment(stripe):
    one_bulb = quote(stripe.sell(), bulb=1)
    assert len({done.result().id for done in at_once([one_bulb] * 6)}) == 1
    stripe.expire_keys()
    assert request(one_bulb, "thread").status == "paid"
    assert stripe.payments() == [333]


def test_one_item_confirmed_in_many_threads_is_one_payment(stripe):
    order = stripe.sell()
    errors = [done.exception() for done in at_once([quote(order, lamp=1) for _ in range(6)])]
    assert sum(isinstance(error, QuoteChanged) for error in errors) == 5
    assert stripe.payments() == [4250]


@pytest.mark.parametrize("parallel", [False, True])
def test_of_three_refunds_of_90_only_one_is_automatic(stripe, parallel):
    order = stripe.sell(9000, 9000, 9000)
    quotes = [quote(order, **{item: 1}) for item in "abc"]
    rows = [done.result() for done in at_once(quotes)] if parallel else [request(one, "thread") for one in quotes]
    assert sorted(row.rule for row in rows) == ["over_per_order_limit", "over_per_order_limit", "provider"]
    assert stripe.payments() == [9000]


@pytest.mark.parametrize(("limit", "room", "days"), [("per_customer", 2, 30), ("per_day", 10, 1)])
def test_a_limit_across_orders_binds_until_its_period_has_passed(stripe, limit, room, days):
    def sell(n):
        return stripe.sell(10000, id=str(n), customer_id="buyer" if limit == "per_customer" else str(n))

    at_once([quote(sell(n)) for n in range(room + 2)])
    assert stripe.payments() == [10000] * room
    for minutes, hold in [(-5, f"over_{limit}_limit"), (5, None)]:
        released = schema.refunds.update().where(schema.refunds.c.status == "paid")
        with writing() as connection:
            connection.execute(released.values(released_at=now() - timedelta(days=days, minutes=minutes)))
        assert quote(sell(100 + minutes))["hold"] == hold


def test_a_payment_of_unknown_outcome_counts_towards_the_limits(stripe):
    order = stripe.sell(9000, 9000)
    stripe.faults.append("rate_limit")
    assert [refund(order, a=1).status, refund(order, b=1).status] == ["paying", "pending_approval"]


def test_a_limit_of_0_sends_every_kind_of_refund_to_staff(stripe):
    for n, name in enumerate(Limits.model_fields):
        policy().limits["USD"] = Limits(**dict.fromkeys(Limits.model_fields, 1000) | {name: 0})
        unshipped = stripe.sell(1, id=f"c{n}", **UNSHIPPED)
        rows = [
            refund(stripe.sell(1, id=f"d{n}")),
            refund(unshipped, "cancel"),
            refund(stripe.sell(1, id=f"e{n}", payment_ids=(f"ch_{n}", f"ch_{n}_again")), "double_charge"),
            decide(refund(stripe.sell(1, id=f"r{n}"), "unwanted").id, "received", "clerk"),
        ]
        assert {(row.status, row.rule) for row in rows} == {("pending_approval", f"over_{name}_limit")}
        assert current(unshipped).status == "processing"
    assert stripe.payments() == []


def test_yen_are_whole_and_need_a_limit_of_their_own(stripe):
    order = stripe.sell(4800, 1, currency="JPY")
    assert quote(order, a=1)["hold"] == "no_limit_for_currency"
    policy().limits["JPY"] = Limits(per_order=4800, per_customer=9000, per_day=9000)
    assert refund(stripe.sell(9000, id="dollars")).status == "paid"
    assert [refund(order, a=1).status, refund(order, b=1).rule] == ["paid", "over_per_order_limit"]
    assert stripe.payments() == [9000, 4800]


def test_an_extra_charge_is_refunded_once_and_to_that_charge(stripe):
    order = stripe.sell(4000, payment_ids=("ch_first", "ch_again"))
    refund(order, "double_charge")
    assert (stripe.refunded("ch_first"), stripe.refunded("ch_again")) == (0, 4000)
    assert quote(order, "double_charge") == Refusal("already_refunded")
    refund(order)
    assert (stripe.refunded("ch_first"), stripe.refunded("ch_again")) == (4000, 4000)


def test_the_order_is_checked_again_at_the_yes(stripe):
    changes = [{"status": "cancelled"}, {"refunded": 100}, {"delivered_at": days_ago(31)}, {"customer_id": "stranger"}]
    for n, fields in enumerate(changes):
        seen = quote(order := stripe.sell(id=str(n)))
        change(order, **fields)
        with pytest.raises(QuoteChanged):
            request(seen, "thread")
    assert books() == stripe.payments() == []
