"""Staff decisions on a refund. The console, the command line and the review graph all call `decide`."""

from dataclasses import replace
from typing import Literal

from sqlalchemy import Connection

from rules.errors import InputError
from rules.money import format_money
from rules.orders import Charge, Order
from rules.policy import Claim, Refusal, assess
from tools import ledger
from tools.database import locked
from tools.ledger import FOR_STAFF, Refund, Status
from tools.payments import payments
from tools.refunds import claims, release
from tools.settlement import settle
from tools.shops import shop

Verdict = Literal["approve", "reject", "received", "paid"]

APPLIES_TO: dict[Verdict, tuple[Status, ...]] = {
    "approve": ("pending_approval",),
    "reject": FOR_STAFF,
    "received": ("awaiting_return",),
    "paid": ("awaiting_manual_payment", "failed"),
}
LONGEST_NOTE = 2000
PAID_ANOTHER_WAY = {"disputed", "refunded_elsewhere"}  # an approval covers these only if staff were shown them


def decide(refund_id: int, verdict: Verdict, staff: str, amount: int | None = None, note: str | None = None) -> Refund:
    """`amount` lowers an approved or received refund. The customer reads `note` with a rejection."""
    if note and len(note) > LONGEST_NOTE:
        raise InputError(f"A reason can have at most {LONGEST_NOTE} characters.")
    actor = f"staff:{staff}"
    refund = ledger.get(refund_id)
    unseen = PAID_ANOTHER_WAY - {entry["rule"] for entry in ledger.trail(refund_id)}
    order, charges = _fresh_records(refund) if verdict in ("approve", "received") else (None, [])
    with locked() as connection:
        [refund] = ledger.by(connection, "id", refund_id)
        if refund.status not in APPLIES_TO[verdict]:
            raise InputError(f"Refund {refund.id} is {refund.status.replace('_', ' ')}; nothing was changed.")
        if verdict == "reject":
            return ledger.move(connection, refund, "rejected", actor, "rejected", note=note or None)
        if order is None:
            return ledger.move(connection, refund, "paid", actor, "paid_by_staff")
        refund = refund if amount is None else _lowered(refund, amount)
        claim = _check_again(connection, refund, order, charges)
        # Taking in a parcel is no approval: holds and limits still apply, unless staff approved it before.
        refund = replace(refund, automatic=False) if verdict == "approve" else replace(refund, action="refund")
        hold = claim.hold if refund.automatic or claim.hold in unseen else None
        refund = release(connection, replace(refund, charge_id=claim.charge_id), actor, hold)
    return settle(refund, actor, first_attempt_on=order)


def _fresh_records(refund: Refund) -> tuple[Order, list[Charge]]:
    try:
        order = shop().order(refund.customer_id, refund.order_id)
        charges = payments().charges(order) if order else []
    except Exception as error:
        raise InputError(f"Cannot check order {refund.order_id} now, so nothing was changed: {error}") from error
    if order is None:
        raise InputError(f"Order {refund.order_id} is no longer this customer's. Reject the refund.")
    return order, charges


def _lowered(refund: Refund, amount: int) -> Refund:
    if type(amount) is not int or not 0 < amount <= refund.amount:
        most = format_money(refund.amount, refund.currency)
        raise InputError(f"The amount must be more than 0 and at most {most}.")
    return replace(refund, amount=amount)


def _check_again(connection: Connection, refund: Refund, order: Order, charges: list[Charge]) -> Claim:
    if (refund.order_status, order.status) == ("processing", "cancelled"):
        order = replace(order, status="processing")  # staff stopped it themselves, and the money is still owed
    if order.status != refund.order_status and refund.action != "extra_charge":
        raise InputError(f"Order {order.id} is now {order.status}, not {refund.order_status}. Reject the refund.")
    others = claims(order, ledger.by(connection, "order_id", order.id), before=refund.id)
    claim = assess(order, charges, others, refund.reason, refund.items, refund.created_at.date())
    if isinstance(claim, Refusal) or order.currency != refund.currency:
        why = claim.rule.replace("_", " ") if isinstance(claim, Refusal) else "another currency"
        raise InputError(f"Order {order.id} has changed ({why}). Reject the refund.")
    if refund.amount > claim.amount:
        left = format_money(claim.amount, order.currency)
        raise InputError(f"Order {order.id} has changed: only {left} is left to refund. Lower the amount.")
    return claim
