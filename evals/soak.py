"""`python -m evals.soak`: refunds under duplicates, time-outs and SIGKILL, audited from the provider's books."""

import logging
import mmap
import multiprocessing
import random
import sqlite3
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from uuid import uuid4

import typer
from sqlalchemy import inspect
from sqlalchemy.exc import SQLAlchemyError

from rules.orders import Item, Order
from rules.policy import Limits, Refusal, policy
from rules.settings import Settings, using
from tools import ledger, refunds, schema
from tools.clock import now
from tools.database import connect, database
from tools.payments import Outcome, Payout, payments
from tools.payments.demo import DemoPayments
from tools.refunds import Quote, QuoteChanged
from tools.settlement import reconcile
from tools.shops.local import save

TODO, STARTED, RECORDED, REFUSED = b"\0", b"s", b"r", b"x"
ATTEMPTS_PER_CUSTOMER = 20
KILLS_PER_ROUND = 8
TIME_OUTS = 0.15  # the share of payments that time out before the money moves, and again after
BOOKS = """PRAGMA journal_mode = WAL; CREATE TABLE books (key, remembered, customer, order_id, amount);
CREATE INDEX by_key ON books (key); CREATE UNIQUE INDEX idempotency ON books (key) WHERE remembered"""


class Provider(DemoPayments):
    """Pays whatever it is asked, unless it remembers the key. Its books are a file of their own."""

    def __init__(self, path: Path) -> None:
        self.path, self.time_outs = path, TIME_OUTS
        with closing(sqlite3.connect(path)) as books:
            books.executescript(BOOKS)

    def sql(self, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as books:
            books.execute("PRAGMA synchronous = OFF")  # it has to outlive processes, not the machine
            return books.execute(statement, values).fetchall()

    def pay(self, payout: Payout) -> Outcome:
        if random.random() < self.time_outs:
            raise TimeoutError
        entry = payout.key, payout.order.customer_id, payout.order.id, payout.amount
        self.sql("INSERT OR IGNORE INTO books VALUES (?, 1, ?, ?, ?)", *entry)
        if random.random() < self.time_outs:
            raise TimeoutError
        return Outcome("paid")

    def find(self, payout: Payout) -> Outcome | None:
        return Outcome("paid") if self.sql("SELECT 1 FROM books WHERE key = ?", payout.key) else None


def plan(attempts: int) -> list[Quote]:
    """Confirmed quotes, a customer's side by side so that they race. Repeats come with the same key and with others."""
    dice, today = random.Random(0), now().date()
    quotes: list[Quote] = []
    while len(quotes) < attempts:
        customer, choices = f"c{len(quotes)}", []
        for n in range(3):
            items = tuple(Item(name, name, 1, dice.randint(1500, 7000)) for name in "abc")
            paid = sum(item.paid for item in items)
            order = Order(f"{customer}-{n}", customer, today, "delivered", "USD", items, paid, delivered_at=today)
            save([order])
            for item in items:
                quote = refunds.quote(order, "damaged", {item.id: 1})
                assert not isinstance(quote, Refusal)
                choices += [quote, quote, quote | {"key": uuid4().hex}]
        quotes += dice.choices(choices, k=ATTEMPTS_PER_CUSTOMER)
    return quotes[:attempts]


def work(quotes: list[Quote], progress: mmap.mmap) -> None:
    logging.disable(logging.WARNING)  # one a time-out
    reconcile()  # as a server does when it starts
    while (n := progress.find(TODO, 0)) >= 0:
        progress[n : n + 1], result = STARTED, REFUSED
        with suppress(QuoteChanged):
            refunds.request(quotes[n], "soak")
            result = RECORDED
        progress[n : n + 1] = result


def run_round(quotes: list[Quote], progress: mmap.mmap, processes: int) -> int:
    """Kills and replaces workers as they go, and at last kills them all. Returns how many it killed."""
    database().dispose()  # a connection must not cross a fork
    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=work, args=(quotes, progress), daemon=True) for _ in range(processes)]
    for worker in workers:
        worker.start()
    for _ in range(KILLS_PER_ROUND):
        target = progress[:].count(TODO) - random.randint(1, 50)
        while (alive := [worker for worker in workers if worker.is_alive()]) and progress[:].count(TODO) > target:
            time.sleep(random.uniform(0, 0.02))
        if alive:
            random.choice(alive).kill()
            workers.append(fork.Process(target=work, args=(quotes, progress), daemon=True))
            workers[-1].start()
    for worker in workers:
        if TODO in progress[:]:
            worker.kill()
    for worker in workers:
        worker.join()
    if any(worker.exitcode == 1 for worker in workers):
        raise SystemExit("A worker failed.")
    return sum(worker.exitcode != 0 for worker in workers)


def audit(quotes: list[Quote], results: bytes, provider: Provider, limits: Limits) -> dict[str, int]:
    """Counts of what must not happen. Nobody approves anything here, so the limits cover every payment."""
    books, rows = provider.sql("SELECT key, amount FROM books"), ledger.where()
    goods = {quote["key"]: (quote["order_id"], *quote["items"]) for quote in quotes}
    told = {quote["key"] for quote, result in zip(quotes, results, strict=True) if result == ord(RECORDED)}
    owed = {(row.key, row.amount) for row in rows if row.status != "pending_approval"}
    over = "SELECT 1 FROM books GROUP BY {} HAVING sum(amount) > ?"
    groups = {"order_id": limits.per_order, "customer": limits.per_customer, "NULL": limits.per_day}
    return {
        "double payments": len(books) - len({goods[key] for key, _ in books}),
        "lost": len(owed ^ set(books))
        + len(told - {row.key for row in rows})
        + sum(row.status not in ("paid", "pending_approval") for row in rows),
        "over a limit": sum(len(provider.sql(over.format(by), int(most * 100))) for by, most in groups.items()),
    }


def soak(attempts: int, processes: int, provider: Provider) -> bool:
    limits = Limits(per_order=100, per_customer=200, per_day=attempts * 7)  # the day's runs out near the end
    policy().limits["USD"] = limits
    payments.set(provider)
    quotes, progress, seen = plan(attempts), mmap.mmap(-1, attempts), Counter[str]()
    while TODO in progress[:]:
        seen["workers killed"] += run_round(quotes, progress, processes)
        progress[:] = progress[:].replace(STARTED, TODO)  # whoever got no answer tries again
        # Keys last a day, far longer than a request, so they expire while no request is under way.
        expired = {key for (key,) in provider.sql("UPDATE books SET remembered = 0 WHERE remembered RETURNING key")}
        unknown = {row.key for row in ledger.where(schema.refunds.c.status == "paying")}
        seen["paid but unrecorded when the key expired"] += len(expired & unknown)
    provider.time_outs = 0
    reconcile()
    seen["payments"] = len(provider.sql("SELECT 1 FROM books"))
    held = Counter(row.rule for row in ledger.where() if row.status == "pending_approval")
    faults = audit(quotes, progress[:], provider, limits)
    faults["limits never reached"] = sum(not held[f"over_{name}_limit"] for name in Limits.model_fields)
    for name, count in {"attempts": attempts, **seen, **held, **faults}.items():
        print(f"{name}: {count}")
    return not any(faults.values())


def unfit(address: str) -> str | None:
    if not address.startswith("postgres"):
        return "its URL starts with postgresql://"
    try:
        with connect(address).connect() as connection:
            connection.detach()  # so that it closes with this block
            return "this one has tables" if inspect(connection).get_table_names() else None
    except (SQLAlchemyError, ValueError) as error:
        return str(getattr(error, "orig", error))


def main(
    attempts: Annotated[int, typer.Option(min=400, max=100_000)] = 10_000,
    processes: Annotated[int, typer.Option(min=1, max=32)] = 8,
    postgres: Annotated[
        str | None, typer.Option(help="The URL of an empty database, to use instead of SQLite.")
    ] = None,
) -> None:
    """Exits with 1 if a refund is paid twice, lost or over a limit. Reads no settings, and moves no real money."""
    if postgres and (problem := unfit(postgres)):
        raise SystemExit(f"Error: --postgres needs an empty PostgreSQL database: {problem}")
    with TemporaryDirectory(prefix="support-graph-soak-") as folder:
        address = postgres or f"sqlite:///{folder}/shop.db"
        with using(Settings.model_construct(database_url=address, payments="demo")):
            raise typer.Exit(not soak(attempts, processes, Provider(Path(folder, "books.db"))))


if __name__ == "__main__":
    typer.run(main)
