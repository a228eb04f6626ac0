"""Made-up shops of any size."""

from datetime import timedelta
from pathlib import Path
from random import Random
from typing import Any

from rules.orders import Item, Order, Shipment
from rules.settings import RULES_DIR
from tools import schema
from tools.clock import now
from tools.database import writing
from tools.shops.local import save

BATCH = 10_000
ORDERS_EACH = 4
STATUSES = ("paid", "paid", "paid", "pending_approval", "awaiting_return")


def fill(orders: int) -> None:
    """Customer c-N has orders 4N to 4N+3, the first on its way. One order in ten has a refund, a turn and a ticket."""
    for start in range(0, orders, BATCH):
        numbers = range(start, min(start + BATCH, orders))
        save([_order(n) for n in numbers])
        rows = [_history(n) for n in numbers[5::10]]
        with writing() as connection:
            for table in (schema.refunds, schema.turns, schema.tickets):
                connection.execute(table.insert(), [row[table.name] for row in rows])


def write_articles(folder: Path, count: int) -> None:
    """Articles of real sentences, so that they embed and match as text does."""
    lines = (RULES_DIR / "examples/agent/policy.txt").read_text(encoding="utf-8").splitlines()
    folder.mkdir()
    for n in range(count):
        heading, *text = Random(n).sample(lines, 3)
        (folder / f"{n}.md").write_text(f"# Article {n}\n\n## {heading}\n{' '.join(text)}\n", encoding="utf-8")


def _order(n: int) -> Order:
    day, shipped = now().date() - timedelta(days=3), n % ORDERS_EACH == 0
    return Order(
        *(str(10**7 + n), f"c-{n // ORDERS_EACH}", day, "shipped" if shipped else "delivered", "USD"),
        items=(Item("1", f"Model {n % ORDERS_EACH} kettle", 1, 2500),),
        paid=2500,
        delivered_at=None if shipped else day,
        shipments=(Shipment("UPS", f"1Z{n}"),),
    )


def _history(n: int) -> dict[str, dict[str, Any]]:
    who = {"customer_id": f"c-{n // ORDERS_EACH}", "conversation_id": str(n)}
    refund = {"key": str(n), "order_id": str(10**7 + n), "order_status": "delivered", "action": "refund"}
    refund |= {"description": "Kettle", "currency": "USD", "rule": "provider", "status": STATUSES[n // 10 % 5]}
    turn = {"text": "My kettle leaks", "reply": "Sorry.", "route": "refunds", "unsure": n % 3 == 0, "llm_calls": 0}
    return {
        "refunds": {**who, **refund, "items": {"1": 1}, "amount": 2500, "requested_amount": 2500, "automatic": True},
        "turns": {**who, **turn, "cost_usd": 0},
        "tickets": {**who, "subject": "My kettle leaks", "status": "open"},
    }
