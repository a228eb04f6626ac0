"""The record of conversations outside the graph: turns, and the notices that wait for a customer."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Row, bindparam, select

from tools.database import reading, writing
from tools.schema import notices, turns

LONGEST_TRANSCRIPT = 200

# A refund's outcome follows the customer to any conversation; a staff reply stays in its own.
_UNTOLD = (
    select(notices)
    .where(notices.c.customer_id == bindparam("customer_id"), ~notices.c.told)
    .where(notices.c.refund_id.is_not(None) | (notices.c.conversation_id == bindparam("conversation_id")))
    .order_by(notices.c.id)
)
_LOG_TURN = turns.insert()


@dataclass(frozen=True)
class Line:
    at: datetime
    speaker: Literal["customer", "bot", "staff"]
    text: str


def untold(customer_id: str, conversation_id: str) -> list[Row[Any]]:
    """The notices that no turn has put into a thread yet."""
    with reading() as connection:
        return _untold(connection, customer_id, conversation_id)


def close_turn(**turn: Any) -> list[Row[Any]]:
    """Logs a turn, and returns the notices that it must now tell."""
    with writing() as connection:
        connection.execute(_LOG_TURN, turn)
        news = _untold(connection, turn["customer_id"], turn["conversation_id"])
        if news:
            connection.execute(notices.update().where(notices.c.id.in_(n.id for n in news)).values(told=True))
        return news


def transcript(customer_id: str, conversation_id: str) -> list[Line]:
    """The latest `LONGEST_TRANSCRIPT` turns, with staff replies, oldest first."""
    lines = []
    with reading() as connection:
        for table in (turns, notices):
            own = table.c.customer_id == customer_id, table.c.conversation_id == conversation_id
            latest = select(table).where(*own).order_by(table.c.id.desc()).limit(LONGEST_TRANSCRIPT)
            for row in connection.execute(latest):
                if table is turns:
                    lines += [Line(row.created_at, "customer", row.text), Line(row.created_at, "bot", row.reply)]
                else:
                    lines.append(Line(row.created_at, "staff", row.text))
    return sorted((line for line in lines if line.text), key=lambda line: line.at)


def staff_labels() -> dict[str, str]:
    """The routes that staff picked for messages, by text."""
    labelled = select(turns.c.text, turns.c.label).where(turns.c.label.is_not(None)).order_by(turns.c.id)
    with reading() as connection:
        return {row.text: row.label for row in connection.execute(labelled)}


def _untold(connection: Connection, customer_id: str, conversation_id: str) -> list[Row[Any]]:
    return list(connection.execute(_UNTOLD, {"customer_id": customer_id, "conversation_id": conversation_id}))
