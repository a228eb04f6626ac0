"""The refund policy: what an order is owed, and whether staff must look first. Pure functions."""

import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt, ValidationError

from rules.errors import InputError
from rules.money import to_major
from rules.orders import Charge, Order, all_of
from rules.settings import explain_invalid, settings
from rules.shared import shared

Reason = Literal[
    "damaged",
    "wrong_item",
    "missing_item",
    "unclear_fault",
    "unwanted",
    "cancel",
    "double_charge",
    "exchange",
    "not_received",
]
FAULTS: tuple[Reason, ...] = ("damaged", "wrong_item", "missing_item")  # refunded with nothing sent back
Action = Literal["refund", "return", "cancel", "extra_charge"]


class Limits(BaseModel, extra="forbid"):
    per_order: Decimal = Field(ge=0)
    per_customer: Decimal = Field(ge=0)
    per_day: Decimal = Field(ge=0)


class Policy(BaseModel, extra="forbid"):
    window_days: NonNegativeInt
    overdue_days: NonNegativeInt
    transit_days: NonNegativeInt
    customer_period_days: PositiveInt
    confirmation_minutes: PositiveInt
    payout_days: str
    limits: dict[str, Limits] = {}


@shared
def policy() -> Policy:
    path = settings().policy_file
    try:
        return Policy(**tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise InputError(f"{path}: {explain_invalid(error)}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


@dataclass(frozen=True)
class Claim:
    """What a refund takes from an order. `hold` names the rule, if any, that sends it to staff."""

    action: Action
    amount: int
    charge_id: str | None
    items: Mapping[str, int] = field(default_factory=dict)  # item id -> quantity
    hold: str | None = None


@dataclass(frozen=True)
class Refusal:
    rule: str


def assess(
    order: Order,
    charges: Sequence[Charge],
    earlier: Sequence[Claim],
    reason: Reason | None,
    items: Mapping[str, int],
    today: date,
) -> Claim | Refusal:
    """The policy table, top to bottom. No `items` means all that `earlier` claims have left."""
    if reason == "double_charge":
        return _extra_charge(order, charges, earlier)
    if order.status == "cancelled":
        return Refusal("cancelled")
    claim = _price(order, charges, [claim for claim in earlier if claim.action != "extra_charge"], items)
    if isinstance(claim, Refusal):
        return claim
    if reason == "exchange":
        return Refusal("exchange")
    if order.status == "processing":
        whole = sum(claim.items.values()) == sum(item.quantity for item in order.items)
        if whole and order.cancellable:
            return replace(claim, action="cancel")
        return replace(claim, hold="staff_must_cancel")
    if order.status == "shipped":
        return replace(claim, hold="overdue") if is_overdue(order, today) else Refusal("in_transit")
    if order.delivered_at and (today - order.delivered_at).days > policy().window_days:
        return Refusal("too_late")
    if reason is None:
        return Refusal("needs_reason")
    if reason == "not_received":
        return replace(claim, hold="delivered_but_missing")
    if reason == "unclear_fault":
        return replace(claim, hold="unclear_fault")
    if order.delivered_at is None:
        claim = replace(claim, hold="unknown_delivery_date")
    return replace(claim, action="return") if reason in ("unwanted", "cancel") else claim


def is_overdue(order: Order, today: date) -> bool:
    expected = order.eta or order.placed_at + timedelta(days=policy().transit_days)
    return order.status == "shipped" and (today - expected).days > policy().overdue_days


def broken_limit(currency: str, *, per_order: int, per_customer: int, per_day: int) -> str | None:
    """The first limit that these totals, which include the new refund, go over."""
    limits = policy().limits.get(currency)
    if limits is None:
        return "no_limit_for_currency"
    totals = {"per_order": per_order, "per_customer": per_customer, "per_day": per_day}
    over = (name for name, total in totals.items() if to_major(total, currency) > getattr(limits, name))
    return next((f"over_{name}_limit" for name in over), None)


def _price(
    order: Order, charges: Sequence[Charge], earlier: Sequence[Claim], items: Mapping[str, int]
) -> Claim | Refusal:
    lines = {item.id: item for item in order.items}
    if any(id_ not in lines or type(count) is not int or count < 1 for id_, count in items.items()):
        return Refusal("no_such_item")
    taken = sum((Counter(claim.items) for claim in earlier), Counter[str]())
    asked = items or all_of(order.items)
    counts = {id_: n for id_, count in asked.items() if (n := min(count, lines[id_].quantity - taken[id_])) > 0}

    # Priced as a difference of running totals, so that a line's units add up to exactly what it cost.
    def cost(id_: str, units: int) -> int:
        return lines[id_].paid * units // lines[id_].quantity

    amount = sum(cost(id_, taken[id_] + count) - cost(id_, taken[id_]) for id_, count in counts.items())
    if counts == all_of(order.items):
        amount = order.paid  # the whole order, so shipping too
    own = _own_charges(order, charges)
    elsewhere = max(order.refunded, sum(charge.refunded_elsewhere for charge in own))
    paid = min(order.paid, sum(charge.amount for charge in own)) if own else order.paid
    amount = min(amount, paid - elsewhere - sum(claim.amount for claim in earlier))
    if amount <= 0:
        return Refusal("already_refunded" if earlier or elsewhere else "nothing_paid")

    charge = next((charge for charge in own if amount <= _left_on(charge, earlier)), None)
    holds = {
        "disputed": any(charge.disputed for charge in own),
        "no_payment_record": charge is None,
        "refunded_elsewhere": elsewhere > 0,  # the records do not say for which items
        "gift_card": any(lines[id_].gift_card for id_ in counts),
        "final_sale": any(lines[id_].final_sale for id_ in counts),
    }
    hold = next((rule for rule, applies in holds.items() if applies), None)
    return Claim("refund", amount, charge.id if charge else None, counts, hold)


def _own_charges(order: Order, charges: Sequence[Charge]) -> Sequence[Charge]:
    """The charges that paid for the order, as against repeats of a charge that paid for all of it."""
    return charges[:1] if charges and charges[0].amount >= order.paid else charges


def _left_on(charge: Charge, claims: Sequence[Claim]) -> int:
    return charge.amount - charge.refunded_elsewhere - sum(c.amount for c in claims if c.charge_id == charge.id)


def _extra_charge(order: Order, charges: Sequence[Charge], earlier: Sequence[Claim]) -> Claim | Refusal:
    repeats = [c for c in charges[len(_own_charges(order, charges)) :] if c.amount == charges[0].amount]
    if not repeats:
        return Refusal("charged_once")
    charge = next((charge for charge in repeats if _left_on(charge, earlier) == charge.amount), None)
    if charge is None:
        return Refusal("already_refunded")
    # Someone may have put the double charge right already, by refunding or disputing its twin.
    touched = order.refunded or any(charge.refunded_elsewhere or charge.disputed for charge in charges)
    return Claim("extra_charge", charge.amount, charge.id, hold="refunded_elsewhere" if touched else None)
