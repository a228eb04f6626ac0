"""The only caller of the payment provider's `pay`, and the recovery of payments whose outcome is unknown."""

import logging
from datetime import timedelta

from sqlalchemy import ColumnElement

from rules.orders import Order
from rules.settings import settings
from tools import ledger
from tools.clock import now
from tools.database import locked
from tools.ledger import UNSETTLED, Refund
from tools.payments import Outcome, Payout, payments
from tools.schema import refunds
from tools.shops import shop

log = logging.getLogger(__name__)

RECOVERY = "recovery"


def settle(refund: Refund, actor: str = RECOVERY, first_attempt_on: Order | None = None) -> Refund:
    """Brings an unsettled refund into line with the provider. Never raises for the provider's faults.

    Any number of processes may settle one refund at once: they all use its key.
    """
    return _ask_provider(refund, actor, first_attempt_on) if refund.status in UNSETTLED else refund


def reconcile(paid_days: int = 0) -> list[Refund]:
    """Settles all that is unsettled, and asks again about refunds paid lately, which a bank can still bounce."""
    doubtful: ColumnElement[bool] = refunds.c.status.in_(UNSETTLED)
    if paid_days:
        lately = refunds.c.released_at > now() - timedelta(days=paid_days)
        doubtful |= lately & (refunds.c.status == "paid") & (refunds.c.rule == "provider")
    return [_ask_provider(refund, RECOVERY) for refund in ledger.where(doubtful)]


def _ask_provider(refund: Refund, actor: str, first_attempt_on: Order | None = None) -> Refund:
    if not first_attempt_on and (latest := ledger.get(refund.id)) != refund:
        return latest  # settled since it was listed, and staff may have paid it by hand
    try:
        outcome = _outcome(refund, first_attempt_on)
    except Exception as error:
        log.warning("Refund %s stays %s until it is settled: %r", refund.id, refund.status, error)
        return refund
    with locked() as connection:
        [latest] = ledger.by(connection, "id", refund.id)
        if latest != refund or (outcome and outcome.status == latest.status):
            return latest
        if outcome is None:
            changes = {"action": "refund", "released_at": None}
            return ledger.move(connection, latest, "pending_approval", actor, "staff_must_cancel", **changes)
        return ledger.move(connection, latest, outcome.status, actor, "provider", reference=outcome.reference)


def _outcome(refund: Refund, first_attempt_on: Order | None) -> Outcome | None:
    """None means that the shipment could not be stopped, so nothing was sent to the provider."""
    if refund.provider != settings().payments_name:
        raise LookupError(f"only PAYMENTS={refund.provider} knows what became of it")
    order = first_attempt_on or shop().order(refund.customer_id, refund.order_id)
    if order is None:
        raise LookupError("its order is gone")
    payout = refund.charge_id and Payout(refund.key, order, refund.charge_id, refund.amount, refund.currency)
    # Idempotency keys expire, so a later attempt first asks whether an earlier one got through.
    if payout and not first_attempt_on and (found := payments().find(payout)):
        return found
    if refund.status != "paying":
        raise LookupError("the provider accepted it, and now has no record of it")
    if refund.action == "cancel" and not shop().cancel(order):
        return None
    return payments().pay(payout) if payout else Outcome("awaiting_manual_payment")
