from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import InputError
from rules.money import format_money, to_minor
from rules.orders import Charge
from rules.policy import Claim, Refusal, assess, broken_limit, policy
from rules.settings import RULES_DIR
from tests.money import BULBS, LAMP, UNSHIPPED, an_order, days_ago

ONCE = [Charge("ch", 5750)]
TWICE = [*ONCE, Charge("again", 5750)]
SHIPPED = {"status": "shipped", "delivered_at": None}


@pytest.mark.parametrize(
    ("reason", "case", "expected"),
    [
        ("cancel", UNSHIPPED, ("cancel", 5750, None)),
        (None, UNSHIPPED, ("cancel", 5750, None)),
        ("cancel", UNSHIPPED | {"cancellable": False}, ("refund", 5750, "staff_must_cancel")),
        ("cancel", UNSHIPPED | {"items": {"lamp": 1}}, ("refund", 4250, "staff_must_cancel")),
        ("damaged", {"status": "cancelled"}, "cancelled"),
        ("damaged", {"refunded": 5750}, "already_refunded"),
        ("damaged", {"earlier": [Claim("refund", 5750, "ch", {"lamp": 1, "bulb": 3})]}, "already_refunded"),
        ("not_received", SHIPPED | {"eta": days_ago(7)}, "in_transit"),
        ("not_received", SHIPPED | {"eta": days_ago(8)}, ("refund", 5750, "overdue")),
        ("cancel", SHIPPED | {"placed_at": days_ago(21)}, "in_transit"),
        ("cancel", SHIPPED | {"placed_at": days_ago(22)}, ("refund", 5750, "overdue")),
        ("not_received", {}, ("refund", 5750, "delivered_but_missing")),
        ("damaged", {}, ("refund", 5750, None)),
        ("wrong_item", {"items": {"lamp": 1}}, ("refund", 4250, None)),
        ("missing_item", {"items": {"bulb": 2}}, ("refund", 666, None)),
        ("damaged", {"items": {"bulb": 99}}, ("refund", 1000, None)),
        ("unwanted", {}, ("return", 5750, None)),
        ("cancel", {}, ("return", 5750, None)),
        (None, {}, "needs_reason"),
        ("double_charge", {"charges": TWICE}, ("extra_charge", 5750, None)),
        ("double_charge", {"charges": TWICE, "status": "cancelled"}, ("extra_charge", 5750, None)),
        ("double_charge", {"charges": TWICE, "refunded": 5750}, ("extra_charge", 5750, "refunded_elsewhere")),
        ("double_charge", {"charges": TWICE, "earlier": [Claim("extra_charge", 80, "again")]}, "already_refunded"),
        ("double_charge", {}, "charged_once"),
        ("double_charge", {"charges": [Charge("half", 2875), Charge("other half", 2875)]}, "charged_once"),
        ("damaged", {"charges": TWICE, "earlier": [Claim("extra_charge", 5750, "again")]}, ("refund", 5750, None)),
        ("exchange", {}, "exchange"),
        ("damaged", {"delivered_at": None}, ("refund", 5750, "unknown_delivery_date")),
        ("damaged", {"charges": []}, ("refund", 5750, "no_payment_record")),
        ("damaged", {"charges": [Charge("a", 5000), Charge("b", 750)]}, ("refund", 5750, "no_payment_record")),
        ("damaged", {"charges": [Charge("ch", 5750, disputed=True)]}, ("refund", 5750, "disputed")),
        ("damaged", {"charges": [Charge("ch", 5750, 750)]}, ("refund", 5000, "refunded_elsewhere")),
        ("damaged", {"delivered_at": days_ago(30)}, ("refund", 5750, None)),
        ("damaged", {"delivered_at": days_ago(31)}, "too_late"),
        ("damaged", {"items": {"lamp": 1}, "paid": 3000}, ("refund", 3000, None)),  # a discount on the whole order
        ("damaged", {"charges": [Charge("ch", 2000)]}, ("refund", 2000, None)),
        ("damaged", {"paid": 0}, "nothing_paid"),
        *[("damaged", {"items": {"lamp": n}}, "no_such_item") for n in (-1, 0, 0.5, float("nan"), True, "1")],
        ("damaged", {"items": {"sofa": 1}}, "no_such_item"),
    ],
)
def test_the_policy_table(reason, case, expected):
    order = an_order(**{name: value for name, value in case.items() if name not in ("items", "charges", "earlier")})
    asked = case.get("charges", ONCE), case.get("earlier", []), reason, case.get("items", {})
    claim = assess(order, *asked, days_ago(0))
    assert (claim.rule if isinstance(claim, Refusal) else (claim.action, claim.amount, claim.hold)) == expected


@pytest.mark.parametrize("flag", ["final_sale", "gift_card"])
def test_a_flagged_item_goes_to_staff_and_its_neighbour_does_not(flag):
    order = an_order(items=(replace(LAMP, **{flag: True}), BULBS))
    holds = [assess(order, ONCE, [], "damaged", items, days_ago(0)).hold for items in ({"lamp": 1}, {}, {"bulb": 1})]
    assert holds == [flag, flag, None]


@given(paid=st.integers(20, 10**6), batches=st.lists(st.integers(1, 4), min_size=1, max_size=5))
def test_a_discounted_line_refunded_in_batches_adds_up_to_what_it_cost(paid, batches):
    order, earlier = an_order(items=(LAMP, replace(BULBS, quantity=sum(batches), paid=paid)), paid=paid + 4250), []
    for count in batches:
        earlier.append(assess(order, [], earlier, "damaged", {"bulb": count}, days_ago(0)))
    assert sum(claim.amount for claim in earlier) == paid
    assert assess(order, [], earlier, "damaged", {"bulb": 1}, days_ago(0)) == Refusal("already_refunded")


@pytest.mark.parametrize(("name", "most"), [("per_order", 10000), ("per_customer", 20000), ("per_day", 100000)])
def test_a_limit_is_broken_by_one_cent(name, most):
    totals = {"per_order": 1, "per_customer": 1, "per_day": 1}
    assert broken_limit("USD", **totals | {name: most}) is None
    assert broken_limit("USD", **totals | {name: most + 1}) == f"over_{name}_limit"
    assert broken_limit("JPY", **totals) == "no_limit_for_currency"


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("window_days = 30", "window_days = -1", "window_days"),
        ("window_days = 30", "window_day = 30", "window_day Extra"),
        ("per_order = 100.00", "per_order = nan", "limits.USD.per_order"),
        ("per_order = 100.00", "per_order = -5", "limits.USD.per_order"),
        ("[limits]", "[limits", "line"),
    ],
)
def test_a_slip_in_the_policy_file_is_named(configure, tmp_path, old, new, named):
    (path := tmp_path / "policy.toml").write_text((RULES_DIR / "policy.toml").read_text().replace(old, new))
    configure(policy_file=path)
    with pytest.raises(InputError, match=named):
        policy()


@pytest.mark.parametrize(
    ("text", "currency", "minor", "shown"),
    [("42.5", "USD", 4250, "$42.50"), (19.99, "EUR", 1999, "€19.99"), ("4800", "JPY", 4800, "¥4,800")],
)
def test_amounts_convert_exactly(text, currency, minor, shown):
    assert (to_minor(text, currency), format_money(minor, currency)) == (minor, shown)


@pytest.mark.parametrize("amount", ["0.5", float("nan"), "inf", True, None, "", "1,000", "1e99"])
def test_what_is_no_amount_is_refused_and_never_rounded(amount):
    with pytest.raises(InputError, match="not an amount of JPY"):
        to_minor(amount, "JPY")
