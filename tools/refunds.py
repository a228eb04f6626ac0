"""A customer's way to money: a quote, then, once they confirm it, policy -> ledger -> provider."""

from collections.abc import Mapping, Sequence
from typing import TypedDict
from uuid import uuid4

from sqlalchemy import Connection

from rules.orders import Order, listed
from rules.policy import Action, Claim, Reason, Refusal, assess
from rules.settings import settings
from tools import ledger
from tools.clock import now
from tools.database import locked, reading
from tools.ledger import CUSTOMER, Refund
from tools.payments import payments
from tools.settlement import settle
from tools.shops import shop

TERMS = ("order_id", "action", "amount", "items", "currency")  # what a "yes" agrees to


class Quote(TypedDict):
    key: str  # becomes the ledger row's and the provider's idempotency key, so a replay pays nothing
    customer_id: str
    order_id: str
    action: Action
    reason: Reason | None
    items: dict[str, int]
    description: str
    amount: int
    currency: str
    hold: str | None


class QuoteChanged(Exception):
    """The order or the ledger has changed, and the quote is no longer what the policy gives."""


def quote(order: Order, reason: Reason | None, items: Mapping[str, int]) -> Quote | Refusal:
    """What the policy would give now. Writes nothing."""
    charges = payments().charges(order)
    with reading() as connection:
        earlier = claims(order, ledger.by(connection, "order_id", order.id))
        claim = assess(order, charges, earlier, reason, items, now().date())
        if isinstance(claim, Refusal):
            return claim
        limit = ledger.limit_in_the_way(connection, order.customer_id, order.id, claim.amount, order.currency)
    return Quote(
        key=uuid4().hex,
        customer_id=order.customer_id,
        order_id=order.id,
        action=claim.action,
        reason=reason,
        items=dict(claim.items),
        description=listed([item.label(claim.items[item.id]) for item in order.items if item.id in claim.items]),
        amount=claim.amount,
        currency=order.currency,
        hold=claim.hold or (None if claim.action == "return" else limit),
    )


def request(confirmed: Quote, conversation_id: str) -> Refund:
    """Records a confirmed quote, and pays it if the policy allows. Safe to repeat."""
    order = shop().order(confirmed["customer_id"], confirmed["order_id"])
    if order is None:
        raise QuoteChanged
    charges = payments().charges(order)
    with locked() as connection:
        rows = ledger.by(connection, "order_id", order.id)
        repeat = next((row for row in rows if row.key == confirmed["key"]), None)
        if not repeat:
            # The quote only says what the customer agreed to. What they are owed is worked out again.
            claim = assess(order, charges, claims(order, rows), confirmed["reason"], confirmed["items"], now().date())
            if isinstance(claim, Refusal):
                raise QuoteChanged
            agreed = [confirmed.get(term) for term in TERMS]
            if agreed != [order.id, claim.action, claim.amount, claim.items, order.currency]:
                raise QuoteChanged
            refund = ledger.add(
                connection,
                **{name: value for name, value in confirmed.items() if name != "hold"},
                conversation_id=conversation_id,
                order_status=order.status,
                charge_id=claim.charge_id,
                requested_amount=claim.amount,
            )
            refund = release(connection, refund, CUSTOMER, claim.hold)
    return settle(repeat, CUSTOMER) if repeat else settle(refund, CUSTOMER, first_attempt_on=order)


def release(connection: Connection, refund: Refund, actor: str, hold: str | None) -> Refund:
    """Moves a refund as near to payment as it may go. The caller holds the lock, then calls `settle`."""
    changes = {name: getattr(refund, name) for name in ("action", "amount", "automatic", "charge_id")}
    if refund.automatic and refund.action != "return":
        amount = refund.amount, refund.currency
        hold = hold or ledger.limit_in_the_way(connection, refund.customer_id, refund.order_id, *amount)
    if hold:
        return ledger.move(connection, refund, "pending_approval", actor, hold, **changes)
    rule = "within_policy" if refund.automatic else "approved"
    if refund.action == "return":
        return ledger.move(connection, refund, "awaiting_return", actor, rule, **changes)
    changes |= {"released_at": now(), "provider": settings().payments_name}
    return ledger.move(connection, refund, "paying", actor, rule, **changes)


def claims(order: Order, rows: Sequence[Refund], before: int | None = None) -> list[Claim]:
    """What these rows take from the order. A rejection keeps its items until the order's status changes.

    Rows after the id `before` take money but no items, which prices row `before` as it was first priced.
    """
    return [
        Claim(
            row.action,
            0 if row.status == "rejected" and row.items else row.amount,  # with no items, only this bars a repeat
            row.charge_id,
            {} if before and row.id > before else row.items,
        )
        for row in rows
        if row.id != before and (row.status != "rejected" or row.order_status == order.status)
    ]
