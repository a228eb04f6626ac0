"""The refund ledger. Every change of a row goes through `move`, which also writes the audit trail."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, bindparam, func, select

from rules.errors import InputError
from rules.money import format_money
from rules.policy import Action, Reason, broken_limit, policy
from tools import webhook
from tools.clock import now
from tools.database import reading
from tools.schema import audit, notices, refunds

Status = Literal[
    "requested",  # only ever seen in the audit trail
    "pending_approval",
    "awaiting_return",
    "paying",  # cleared to go; the provider's answer is not known yet
    "pending",  # the provider has it, and has not finished
    "awaiting_manual_payment",
    "paid",
    "failed",
    "rejected",
]
UNSETTLED: tuple[Status, ...] = ("paying", "pending")
FOR_STAFF: tuple[Status, ...] = ("pending_approval", "awaiting_return", "awaiting_manual_payment", "failed")
CUSTOMER = "customer"  # the actor, when a change is part of the customer's own turn


@dataclass(frozen=True)
class Refund:
    id: int
    created_at: datetime
    key: str
    order_id: str
    order_status: str
    customer_id: str
    conversation_id: str
    action: Action
    reason: Reason | None
    items: dict[str, int]
    description: str
    charge_id: str | None
    requested_amount: int
    amount: int
    currency: str
    status: Status
    rule: str
    note: str | None
    provider: str | None
    reference: str | None
    released_at: datetime | None
    automatic: bool


def _newest_first(column: str) -> Any:
    return select(refunds).where(refunds.c[column] == bindparam("value")).order_by(refunds.c.id.desc())


_BY = {column: _newest_first(column) for column in ("id", "order_id", "customer_id")}


def by(connection: Connection, column: str, value: object) -> list[Refund]:
    return [Refund(**row._mapping) for row in connection.execute(_BY[column], {"value": value})]


def of_customer(customer_id: str) -> list[Refund]:
    with reading() as connection:
        return by(connection, "customer_id", customer_id)


def where(*conditions: ColumnElement[bool]) -> list[Refund]:
    with reading() as connection:
        rows = connection.execute(select(refunds).where(*conditions).order_by(refunds.c.id))
        return [Refund(**row._mapping) for row in rows]


def get(refund_id: int) -> Refund:
    found = where(refunds.c.id == refund_id) if 0 < refund_id < 2**31 else []
    if not found:
        raise InputError(f"There is no refund {refund_id}.")
    return found[0]


def trail(refund_id: int) -> list[dict[str, Any]]:
    with reading() as connection:
        rows = connection.execute(select(audit).where(audit.c.refund_id == refund_id).order_by(audit.c.id))
        return [row._asdict() for row in rows]


def add(connection: Connection, **values: Any) -> Refund:
    values |= {"status": "requested", "rule": "confirmed", "automatic": True}
    refund = Refund(**connection.execute(refunds.insert().returning(refunds), values).one()._asdict())
    _record(connection, refund, CUSTOMER)
    return refund


_CHANGE = refunds.update().where(refunds.c.id == bindparam("refund_id"))


def move(connection: Connection, refund: Refund, status: Status, actor: str, rule: str, **changes: Any) -> Refund:
    """Changes a row that was read under the same lock, and tells whoever needs to know."""
    changes |= {"status": status, "rule": rule}
    connection.execute(_CHANGE, {"refund_id": refund.id, **changes})
    refund = replace(refund, **changes)
    _record(connection, refund, actor)
    news_to_customer = actor != CUSTOMER and status != "paying"
    if news_to_customer:
        notice = {"customer_id": refund.customer_id, "conversation_id": refund.conversation_id}
        connection.execute(notices.insert(), {**notice, "refund_id": refund.id})
    if news_to_customer or status in FOR_STAFF:
        amount = format_money(refund.amount, refund.currency)
        text = f"Refund {refund.id} of {amount} on order {refund.order_id}: {status.replace('_', ' ')} ({rule})"
        facts = {name: getattr(refund, name) for name in ("id", "order_id", "amount", "currency")}
        webhook.announce(connection, f"refund.{status}", refund.customer_id, text, facts)
    return refund


def _total(*conditions: ColumnElement[bool]) -> Any:
    counted = refunds.c.currency == bindparam("currency"), refunds.c.status != "rejected"
    return select(func.coalesce(func.sum(refunds.c.amount), 0)).where(*conditions, *counted).scalar_subquery()


_TOTALS = select(
    _total(refunds.c.order_id == bindparam("order_id"), refunds.c.released_at.is_not(None)),
    _total(refunds.c.customer_id == bindparam("customer_id"), refunds.c.released_at > bindparam("period")),
    _total(refunds.c.automatic == bindparam("automatic", True), refunds.c.released_at > bindparam("day")),
)


def limit_in_the_way(connection: Connection, customer_id: str, order_id: str, amount: int, currency: str) -> str | None:
    """The limit that releasing `amount` now would break. It reserves nothing unless the lock is held."""
    since = {"period": now() - timedelta(days=policy().customer_period_days), "day": now() - timedelta(days=1)}
    row = connection.execute(
        _TOTALS, {"customer_id": customer_id, "order_id": order_id, "currency": currency, **since}
    ).one()
    order, customer, day = (int(total) + amount for total in row)
    return broken_limit(currency, per_order=order, per_customer=customer, per_day=day)


def _record(connection: Connection, refund: Refund, actor: str) -> None:
    entry = {"actor": actor, "status": refund.status, "amount": refund.amount, "rule": refund.rule}
    connection.execute(audit.insert(), {"refund_id": refund.id, **entry})
