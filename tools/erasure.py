"""Forgets a customer's words: here at once, and in their threads when a server gets to them."""

from sqlalchemy import select

from rules.learning import corpus
from rules.settings import settings
from tools.database import locked, reading, writing
from tools.schema import deliveries, erasures, notices, refunds, tickets, turns


def forget(customer_id: str) -> int:
    """Erases what a customer wrote and was told, and keeps the amounts. Returns the rows erased."""
    with reading() as connection:
        labelled = select(turns.c.text).where(turns.c.customer_id == customer_id, turns.c.label.is_not(None))
        corpus.forget_tickets(connection.scalars(labelled), corpus.own_folder(settings()))
    with locked() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA secure_delete = ON")
        connection.execute(refunds.update().where(refunds.c.customer_id == customer_id).values(note=None))
        threads = select(turns.c.conversation_id).where(turns.c.customer_id == customer_id).distinct()
        connection.execute(erasures.insert().from_select(["conversation_id"], threads))
        erase = (t.delete().where(t.c.customer_id == customer_id) for t in (turns, tickets, notices, deliveries))
        erased = sum(connection.execute(statement).rowcount for statement in erase)
    with reading() as connection:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")  # the log still holds the words
    return erased


def threads_to_erase() -> list[str]:
    with reading() as connection:
        return list(connection.scalars(select(erasures.c.conversation_id).limit(100)))


def thread_erased(conversation_id: str) -> None:
    with writing() as connection:
        connection.execute(erasures.delete().where(erasures.c.conversation_id == conversation_id))
