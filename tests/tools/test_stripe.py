import subprocess
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
import stripe as sdk

from rules.errors import InputError
from rules.orders import Charge
from tests.fakes.stripe import FAULTS, FakeStripe
from tests.tools.test_back_ends import DELIVERED, ProviderContract, at_once
from tools.payments import Outcome, Payout, payments

ORDER = replace(DELIVERED, payment_ids=("pi_1",))
# Stripe's units for 6247 of Babel's minor units.
IN_STRIPE = {"USD": 6247, "JPY": 6247, "KWD": 6247, "ISK": 624_700, "UGX": 624_700}


@pytest.fixture
def stripe(configure, tmp_path, monkeypatch):
    monkeypatch.setattr(sdk.HTTPClient, "INITIAL_DELAY", 0.01)
    with FakeStripe().running() as fake:
        configure(database_url=f"sqlite:///{tmp_path / 'shop.db'}", **fake.settings)
        yield fake


@pytest.fixture
def payout(stripe):
    return Payout("key-1", ORDER, stripe.add_charge("pi_1", 6247), 1000, "USD")


class TestContract(ProviderContract):
    @pytest.fixture
    def charge(self, stripe):
        def take(order):
            stripe.add_charge("pi_1", IN_STRIPE[order.currency], order.currency)
            return replace(order, payment_ids=("pi_1",))

        return take

    @pytest.fixture
    def provider(self, stripe):
        return SimpleNamespace(
            refunded=stripe.refunded,
            refund_elsewhere=stripe.add_refund,
            dispute=lambda charge_id: stripe.charges[charge_id].update(disputed=True),
            expire_keys=stripe.expire_keys,
            lose_next_reply=lambda: stripe.faults.extend(["lost_reply"] * 2),
            leave_next_pending=lambda: stripe.faults.append("pending"),
            settle=lambda paid: stripe.settle(stripe.refunds[-1]["id"], "succeeded" if paid else "failed"),
        )


@pytest.mark.parametrize("currency", IN_STRIPE)
def test_refunds_in_stripes_units(stripe, currency):
    charge_id = stripe.add_charge("ch_1", 10**7, currency)
    payments().pay(Payout("key-1", ORDER, charge_id, 6247, currency))
    assert stripe.refunded() == IN_STRIPE[currency]


def test_an_amount_that_stripe_cannot_count_is_not_rounded(stripe):
    payout = Payout("key-1", ORDER, stripe.add_charge("ch_1", 10**7, "LYD"), 6247, "LYD")
    assert (payments().pay(payout), stripe.refunds) == (Outcome("failed", "amount_too_precise"), [])


def test_only_money_taken_in_the_orders_currency_is_a_charge(stripe):
    stripe.add_charge("pi_1", 6247, status="failed")
    first = stripe.add_charge("pi_1", 6247, amount_captured=5000)
    stripe.add_charge("ch_held", 6247, captured=False)
    stripe.add_charge("ch_clearing", 6247, status="pending")
    stripe.add_charge("ch_euro", 6247, "eur")
    stripe.add_charge("py_2", 6247)
    ids = ("py_2", "pi_1", first, "ch_held", "ch_clearing", "ch_euro", "ch_unknown", "pi_unknown", "a/b?c")
    assert payments().charges(replace(ORDER, payment_ids=ids)) == [Charge(first, 5000), Charge("py_2", 6247)]


def test_reads_every_page_of_refunds(stripe, payout):
    outcome = payments().pay(payout)
    for _ in range(205):
        stripe.add_refund(payout.charge_id, 1)
    assert payments().find(payout) == outcome
    assert payments().charges(ORDER)[0].refunded_elsewhere == 205


@pytest.mark.parametrize("fault", sorted(set(FAULTS) - {"pending", "declined"}))
def test_no_fault_reads_as_failure_or_pays_twice(stripe, payout, fault, monkeypatch):
    monkeypatch.setattr("tools.payments.stripe.TIMEOUT_SECONDS", 0.5)
    stripe.delay = 1.2
    stripe.faults.extend([fault] * 2)
    with pytest.raises(sdk.StripeError):
        payments().pay(payout)
    stripe.faults.clear()
    while fault == "slow" and not stripe.refunds:
        time.sleep(0.05)
    stripe.expire_keys()
    assert ((payments().find(payout) or payments().pay(payout)).status, stripe.refunded()) == ("paid", 1000)


def test_a_refund_still_being_made_is_not_made_again(stripe, payout):
    stripe.delay = 0.5
    stripe.faults.append("slow")
    assert {outcome.status for outcome in at_once(lambda: payments().pay(payout))} == {"paid"}
    assert len(stripe.refunds) == 1


def test_a_failure_gives_stripes_code(stripe, payout):
    stripe.faults.append("declined")
    assert payments().pay(payout) == Outcome("failed", "declined")
    stripe.charges[payout.charge_id]["disputed"] = True
    assert payments().pay(replace(payout, key="key-2")) == Outcome("failed", "charge_disputed")


@pytest.mark.parametrize(("status", "ours"), [("requires_action", "pending"), ("canceled", "failed")])
def test_the_other_statuses(stripe, payout, status, ours):
    stripe.settle(payments().pay(payout).reference, status)
    assert payments().find(payout).status == ours


@pytest.mark.parametrize("status", [429, 500])
def test_a_failed_read_is_not_taken_for_no_record(stripe, payout, status):
    stripe.read_faults.extend([status] * 4)
    with pytest.raises(sdk.StripeError):
        payments().find(payout)
    with pytest.raises(sdk.StripeError):
        payments().charges(ORDER)


def test_check_names_what_is_wrong(stripe, configure):
    stripe.forbidden.add("POST /v1/refunds")
    with pytest.raises(InputError, match="write access"):
        payments().check()
    stripe.read_faults.append(500)
    with pytest.raises(InputError, match=r"\(500\).*STRIPE_API_BASE"):
        payments().check()
    configure(stripe_api_key="sk_test_wrong")
    with pytest.raises(InputError, match="rejects STRIPE_API_KEY"):
        payments().check()


def test_the_fake_runs_by_itself(configure, tmp_path, pytestconfig):
    command = [sys.executable, "-m", "tests.fakes.stripe", "pi_1=6247", "--port", "0"]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath, stdout=subprocess.PIPE, text=True) as fake:
        try:
            printed = dict(pair.split("=") for pair in fake.stdout.readline().split())
            chosen = {name.lower(): value for name, value in printed.items()}
            configure(database_url=f"sqlite:///{tmp_path / 'shop.db'}", **chosen)
            [charge] = payments().charges(ORDER)
            assert payments().pay(Payout("key-1", ORDER, charge.id, 1000, "USD")).status == "paid"
            assert "1000 usd" in fake.stdout.readline()
        finally:
            fake.terminate()
