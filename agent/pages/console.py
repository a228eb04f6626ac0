"""The console's pages and forms."""

import logging
from collections.abc import Callable
from typing import Any, cast

from starlette.responses import Response

from agent.pages import queries
from agent.pages.queries import QUEUES
from agent.pages.rendering import page
from agent.pages.sign_in import Visit, console_route
from rules.errors import InputError
from rules.money import to_minor
from rules.orders import Order
from rules.questions import INTENT
from tools import conversations, ledger, review, tickets
from tools.shops import shop

log = logging.getLogger(__name__)

ORDERS_SHOWN = 3


def overview(visit: Visit) -> Response:
    return _show(visit, "overview", here="overview", **queries.overview())


def queue(visit: Visit, name: str, after: int = 0) -> Response:
    if name not in QUEUES:
        raise InputError("The console has no such page.")
    rows, more = queries.waiting(QUEUES[name], after)
    return _show(visit, "queue", here=name, rows=rows, more=more, after=after, routes=INTENT.options)


def refund(visit: Visit, refund_id: int, problem: str = "") -> Response:
    row = ledger.get(refund_id)
    facts: dict[str, Any] = {
        "orders": _look_up(lambda: list(filter(None, [shop().order(row.customer_id, row.order_id)]))),
        "lines": conversations.transcript(row.customer_id, row.conversation_id),
        "verdicts": [verdict for verdict, statuses in review.APPLIES_TO.items() if row.status in statuses],
        "trail": ledger.trail(refund_id),
    }
    return _show(visit, "refund", problem, refund=row, longest=review.LONGEST_NOTE, **facts)


def decide(visit: Visit, refund_id: int) -> Response:
    verdict = cast(review.Verdict, visit.form.get("verdict"))
    try:
        if verdict not in review.APPLIES_TO:
            raise InputError(f"The verdict must be one of {', '.join(review.APPLIES_TO)}.")
        amount = to_minor(visit.form["amount"], ledger.get(refund_id).currency) if "amount" in visit.form else None
        review.decide(refund_id, verdict, str(visit.staff), amount, visit.form.get("note"))
    except InputError as error:
        return refund(visit, refund_id, str(error))
    return visit.go_to(f"/refund/{refund_id}")


def ticket(visit: Visit, ticket_id: int, problem: str = "") -> Response:
    row = queries.ticket(ticket_id)
    orders = _look_up(lambda: [] if row.customer_id.startswith("guest:") else shop().orders(row.customer_id))
    facts = {"orders": orders and orders[:ORDERS_SHOWN], "longest": tickets.LONGEST_REPLY}
    lines = conversations.transcript(row.customer_id, row.conversation_id)
    return _show(visit, "ticket", problem, here="tickets", ticket=row, lines=lines, **facts)


def transcript(visit: Visit, ticket_id: int) -> Response:
    """Polled by an open ticket, so it leaves the shop's back end alone."""
    row = queries.ticket(ticket_id)
    return page(visit.request, "transcript", lines=conversations.transcript(row.customer_id, row.conversation_id))


def answer(visit: Visit, ticket_id: int) -> Response:
    text, hands_back = visit.form.get("text", ""), "hand_back" in visit.form
    queries.ticket(ticket_id)
    try:
        if text.strip() or not hands_back:
            tickets.reply(ticket_id, text)
        if hands_back:
            tickets.hand_back(ticket_id)
    except InputError as error:
        return ticket(visit, ticket_id, str(error))
    return visit.go_to(f"/ticket/{ticket_id}")


def label(visit: Visit, after: int, turn_id: int) -> Response:
    queries.label(turn_id, visit.form.get("route", ""))
    return visit.go_to(f"/learning/after/{after}")


def _look_up(orders: Callable[[], list[Order]]) -> list[Order] | None:
    """None while the shop's back end is down, when staff can still read, reply and reject."""
    try:
        return orders()
    except Exception as error:
        log.warning("The console goes on without the customer's orders: %r", error)
        return None


def _show(visit: Visit, name: str, problem: str = "", here: str = "", **facts: Any) -> Response:
    facts |= {"staff": visit.staff, "form": visit.form, "queues": QUEUES, "sizes": queries.sizes()}
    return page(visit.request, name, 400 if problem else 200, problem=problem, here=here, **facts)


routes = [
    console_route("", overview),
    console_route("/refund/{refund_id:int}", refund),
    console_route("/refund/{refund_id:int}", decide, "POST"),
    console_route("/ticket/{ticket_id:int}", ticket),
    console_route("/ticket/{ticket_id:int}", answer, "POST"),
    console_route("/ticket/{ticket_id:int}/transcript", transcript),
    console_route("/learning/after/{after:int}/{turn_id:int}", label, "POST"),
    console_route("/{name}", queue),
    console_route("/{name}/after/{after:int}", queue),
]
