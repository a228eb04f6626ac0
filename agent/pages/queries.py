"""What the console reads. Each query walks an index for a bounded number of rows, however large the shop."""

from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, Table, exists, false, func, select, true

from rules.errors import InputError
from rules.questions import INTENT
from tools.database import reading, writing
from tools.schema import notices, refunds, tickets, totals, turns

PAGE = 20
MOST_COUNTED = 99
LARGEST_ID = 2**31 - 1


class Queue(NamedTuple):
    title: str
    table: Table
    parts: list[Select[Any]]  # one for each status, as an index is in order of id only within a status


def _with_status(table: Table, *statuses: str) -> list[Select[Any]]:
    # Given `status = x`, PostgreSQL walks the primary key through all the finished rows. A list keeps it on the index.
    in_order = select(table).order_by(table.c.status, table.c.id)
    return [in_order.where(table.c.status.in_([status, status])) for status in statuses]


# The customer's next turn marks a reply as told, so a reply that is untold has had no answer.
_WE_SPOKE_LAST = exists().where(
    notices.c.customer_id == tickets.c.customer_id,
    notices.c.conversation_id == tickets.c.conversation_id,
    notices.c.told == false(),
    notices.c.refund_id.is_(None),
)
_TICKETS = [part.add_columns(_WE_SPOKE_LAST.label("answered")) for part in _with_status(tickets, "open", "with_staff")]
_UNSURE = select(turns).where(turns.c.unsure == true(), turns.c.label.is_(None)).order_by(turns.c.label, turns.c.id)

QUEUES = {
    "reviews": Queue("Reviews", refunds, _with_status(refunds, "pending_approval")),
    "returns": Queue("Returns", refunds, _with_status(refunds, "awaiting_return")),
    "payments": Queue("Payments", refunds, _with_status(refunds, "awaiting_manual_payment", "failed")),
    "tickets": Queue("Tickets", tickets, _TICKETS),
    "learning": Queue("Learning", turns, [_UNSURE]),
}


def _size(queue: Queue) -> Any:
    capped = (part.with_only_columns(queue.table.c.id).limit(MOST_COUNTED + 1).subquery() for part in queue.parts)
    return sum(select(func.count()).select_from(rows).scalar_subquery() for rows in capped)


_SIZES = select(*(_size(queue).label(name) for name, queue in QUEUES.items()))


def sizes() -> dict[str, str]:
    with reading() as connection:
        counts = connection.execute(_SIZES).one()._asdict()
    return {name: f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count or "") for name, count in counts.items()}


def waiting(queue: Queue, after: int) -> tuple[list[Row[Any]], bool]:
    """A page of the queue, oldest first, and whether there is more."""
    with reading() as connection:
        pages = (part.where(queue.table.c.id > min(after, LARGEST_ID)).limit(PAGE + 1) for part in queue.parts)
        rows = sorted((row for query in pages for row in connection.execute(query)), key=lambda row: row.id)
    return rows[:PAGE], len(rows) > PAGE


def ticket(ticket_id: int) -> Row[Any]:
    with reading() as connection:
        found = connection.execute(select(tickets).where(tickets.c.id == min(ticket_id, LARGEST_ID))).first()
    if not found:
        raise InputError(f"There is no ticket {ticket_id}.")
    return found


def label(turn_id: int, route: str) -> None:
    """Stores the right route for `support-graph train`. "skip" only takes the message off the list."""
    if route != "skip" and not INTENT.admits(route):
        raise InputError(f"Pick one of {', '.join(INTENT.options)}, or skip.")
    change: dict[str, Any] = {"unsure": False} if route == "skip" else {"label": route}
    with writing() as connection:
        connection.execute(turns.update().where(turns.c.id == min(turn_id, LARGEST_ID)).values(change))


def overview() -> dict[str, Any]:
    with reading() as connection:
        total = defaultdict(float, {row.name: row.total for row in connection.execute(select(totals))})
    refunded = {name.partition(":")[2]: int(value) for name, value in total.items() if name.startswith("refunded:")}
    return {"total": total, "refunded": refunded, "routes": {name: total[f"route:{name}"] for name in INTENT.options}}
