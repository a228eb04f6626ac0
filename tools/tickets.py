"""Tickets: `open` while the customer waits, `with_staff` from the first reply, `closed` once handed back."""

from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from rules.errors import InputError
from tools import webhook
from tools.database import locked, reading
from tools.schema import notices, tickets

LONGEST_SUBJECT = 300
LONGEST_REPLY = 10_000

_CURRENT = select(tickets).where(
    tickets.c.customer_id == bindparam("customer_id"),
    tickets.c.conversation_id == bindparam("conversation_id"),
    tickets.c.status != "closed",
)


def current(customer_id: str, conversation_id: str) -> Row[Any] | None:
    with reading() as connection:
        return _current(connection, customer_id, conversation_id)


def open_ticket(customer_id: str, conversation_id: str, subject: str) -> tuple[Row[Any], bool]:
    """The conversation's ticket, and whether it is new. `conversations.transcript` has what was said."""
    with locked() as connection:
        if ticket := _current(connection, customer_id, conversation_id):
            return ticket, False
        values = {"customer_id": customer_id, "conversation_id": conversation_id, "status": "open"}
        values["subject"] = subject[:LONGEST_SUBJECT]
        ticket = connection.execute(tickets.insert().returning(tickets), values).one()
        _announce(connection, ticket, "opened", ticket.subject)
        return ticket, True


def set_contact(ticket_id: int, contact: str) -> None:
    with locked() as connection:
        _announce(connection, _change(connection, ticket_id, contact=contact), "contact", contact)


def reply(ticket_id: int, text: str) -> None:
    """Sends a staff reply. The bot stays silent in that conversation until `hand_back`."""
    if not 0 < len(text.strip()) <= LONGEST_REPLY:
        raise InputError(f"A reply needs 1 to {LONGEST_REPLY:,} characters.")
    with locked() as connection:
        ticket = _change(connection, ticket_id, status="with_staff")
        notice = {"customer_id": ticket.customer_id, "conversation_id": ticket.conversation_id}
        connection.execute(notices.insert(), {**notice, "text": text.strip()})
        _announce(connection, ticket, "replied", text)


def hand_back(ticket_id: int) -> None:
    with locked() as connection:
        ticket = _change(connection, ticket_id, status="closed")
        _announce(connection, ticket, "closed", ticket.subject)


def _current(connection: Connection, customer_id: str, conversation_id: str) -> Row[Any] | None:
    return connection.execute(_CURRENT, {"customer_id": customer_id, "conversation_id": conversation_id}).first()


def _change(connection: Connection, ticket_id: int, **values: str) -> Row[Any]:
    change = tickets.update().where(tickets.c.id == ticket_id, tickets.c.status != "closed")
    ticket = connection.execute(change.values(values).returning(tickets)).first()
    if ticket is None:
        raise InputError(f"Ticket {ticket_id} is closed, or does not exist.")
    return ticket


def _announce(connection: Connection, ticket: Row[Any], event: str, detail: str) -> None:
    facts = {"id": ticket.id, "contact": ticket.contact, "detail": detail}
    text = f"Ticket {ticket.id} {event}: {detail}"
    webhook.announce(connection, f"ticket.{event}", ticket.customer_id, text, facts)
