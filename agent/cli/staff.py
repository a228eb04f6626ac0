"""Commands for staff."""

import getpass
import json
from typing import TYPE_CHECKING, Annotated

import typer

from agent.cli import app
from rules.errors import InputError

if TYPE_CHECKING:
    from tools.ledger import Refund
    from tools.review import Verdict

RefundId = Annotated[int, typer.Argument(metavar="ID")]
Amount = Annotated[str | None, typer.Option(help="Pay less than was asked, such as 80.00.")]


@app.command()
def refunds(
    as_json: Annotated[bool, typer.Option("--json", help="A JSON array; amounts are in minor units.")] = False,
    status: Annotated[str | None, typer.Option(help="Only these, such as pending_approval.")] = None,
) -> None:
    """List the refund ledger."""
    from typing import get_args

    from tools import ledger, schema

    if status and status not in get_args(ledger.Status):
        raise InputError(f"--status must be one of {', '.join(get_args(ledger.Status))}.")
    rows = ledger.where(*([schema.refunds.c.status == status] if status else []))
    lines = "\n".join(map(_line, rows)) or "No refunds."
    typer.echo(json.dumps([vars(row) for row in rows], default=str) if as_json else lines)


@app.command()
def approve(refund_id: RefundId, amount: Amount = None) -> None:
    """Approve a refund that waits for staff."""
    _decide(refund_id, "approve", amount)


@app.command()
def reject(refund_id: RefundId, reason: Annotated[str, typer.Option(help="The customer reads it.")] = "") -> None:
    """Reject a refund that has not been paid."""
    _decide(refund_id, "reject", note=reason)


@app.command()
def received(refund_id: RefundId, amount: Amount = None) -> None:
    """Mark a return as received, which releases its refund."""
    _decide(refund_id, "received", amount)


@app.command()
def paid(refund_id: RefundId) -> None:
    """Mark a refund as paid by hand."""
    _decide(refund_id, "paid")


@app.command()
def audit(refund_id: RefundId) -> None:
    """Show every change to a refund: when, who, and by which rule."""
    from rules.money import format_money
    from tools import ledger

    currency = ledger.get(refund_id).currency
    for entry in ledger.trail(refund_id):
        amount = format_money(entry["amount"], currency)
        typer.echo("{created_at:%F %T}Z  {actor}  {status}  {money}  ({rule})".format(**entry, money=amount))


@app.command()
def reconcile(
    paid_days: Annotated[int, typer.Option(min=0, max=365, help="Also recheck refunds paid in these days.")] = 0,
) -> None:
    """Settle refunds whose outcome is unknown, and send due webhooks. Exits with 1 if any stays unknown."""
    from tools import settlement, webhook

    rows = settlement.reconcile(paid_days)
    typer.echo("\n".join(map(_line, rows)) or "Nothing to settle.")
    webhook.deliver_due()
    raise typer.Exit(any(row.status == "paying" for row in rows))


@app.command()
def token(
    subject: Annotated[str, typer.Argument(metavar="ID", help="A customer's id, or a member of staff's name.")],
    staff: bool = False,
    hours: Annotated[float, typer.Option(min=0, max=24 * 366)] = 12,
) -> None:
    """Print a bearer token."""
    from agent.identity import mint

    typer.echo(mint(subject, "staff" if staff else "customer", hours))


@app.command()
def forget(customer: str) -> None:
    """Erase a customer's messages and tickets. Their orders and refund amounts stay."""
    from tools import erasure

    if erased := erasure.forget(customer):
        typer.echo(f"Erased {erased} records. The server deletes their threads within seconds, or when it next starts.")
    else:
        typer.echo(f"No messages or tickets are stored for {customer}.")


def _decide(refund_id: int, verdict: "Verdict", amount: str | None = None, note: str | None = None) -> None:
    from rules.money import to_minor
    from tools import ledger, review

    minor = None if amount is None else to_minor(amount, ledger.get(refund_id).currency)
    typer.echo(_line(review.decide(refund_id, verdict, getpass.getuser(), minor, note)))


def _line(refund: "Refund") -> str:
    from rules.money import format_money

    amount = format_money(refund.amount, refund.currency)
    return (
        f"{refund.id:>5}  order {refund.order_id}  {amount:>10}  {refund.status} ({refund.rule})  {refund.description}"
    )
