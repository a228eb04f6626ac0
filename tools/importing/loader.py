"""Loads an orders file: all of it or, if anything is wrong, none of it.

Rows are grouped and checked in a scratch database on disk, so memory stays flat and the shop's database
is locked only for the final copy.
"""

import pickle
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, make_url, select

from rules.errors import InputError
from rules.settings import settings
from rules.tables import Row, read_table
from tools.database import DEMO_FILE, database, locked, upsert
from tools.importing import cells
from tools.importing.layouts import NEEDS, PLAIN, SHOPIFY
from tools.importing.rows import Rows, cell
from tools.schema import orders, refunds

BATCH = 2_000
MOST_ROWS_IN_AN_ORDER = 5_000

Progress = Callable[[str, int, int], None]  # the stage, how much of it is done, and of how much


@dataclass
class Report:
    rows: int = 0
    orders: int = 0
    notes: list[str] = field(default_factory=list)


def import_orders(
    path: Path, dates: str | None = None, decimal: str | None = None, progress: Progress = lambda *_: None
) -> Report:
    _require_own_database()
    with closing(sqlite3.connect("")) as scratch:  # a nameless file, which SQLite deletes
        job = _Import(scratch, dates, decimal, progress)
        job.read(path)
        job.check()
        with locked() as connection:
            job.protect_refunds(connection)
            job.save(connection)
    return job.report


def _require_own_database() -> None:
    if settings().shop != "local":
        raise InputError(f"SHOP={settings().shop} never reads imported orders. Unset SHOP to use them.")
    demo = settings().data_dir / DEMO_FILE
    address = settings().database_url
    if not address or Path(make_url(address).database or "").resolve() == demo.resolve():
        raise InputError(
            "Orders are not imported into the demo shop. Set DATABASE_URL, for example to sqlite:///shop.db."
        )
    database()  # fails now, rather than after a long read


class _Import:
    def __init__(self, scratch: sqlite3.Connection, dates: str | None, decimal: str | None, progress: Progress) -> None:
        self.scratch, self.progress, self.report, self.layout = scratch, progress, Report(), PLAIN
        self.dates = cells.Notation(cells.date_readings, {dates} if dates else {*cells.DATE_ORDERS}, "--dates")
        self.numbers = cells.Notation(cells.number_readings, {*(decimal or cells.DECIMAL_MARKS)}, "--decimal")
        scratch.execute("CREATE TABLE rows (id TEXT, line INTEGER, cells BLOB)")
        scratch.execute("CREATE TABLE ready (id TEXT PRIMARY KEY, line INTEGER, says_refunded INTEGER, fields BLOB)")

    def read(self, path: Path) -> None:
        rows = read_table(path, NEEDS, lambda done: self.progress("Reading", done, path.stat().st_size))
        first = next(rows)
        self.layout = layout = SHOPIFY if "lineitem_name" in first.cells else PLAIN
        used = (layout.id_column, *layout.dates, *layout.numbers, *layout.others)
        if layout is PLAIN and (ignored := [name for name in first.cells if name and name not in used]):
            self.report.notes.append(f"These columns were not read: {', '.join(ignored)}.")
        staged = (self._stage(row, used) for row in chain([first], rows))
        self.report.rows = self.scratch.executemany("INSERT INTO rows VALUES (?, ?, ?)", staged).rowcount

    def _stage(self, row: Row, used: tuple[str, ...]) -> tuple[str, int, bytes]:
        row.cells = {name: text for name in used if (text := row.cells.get(name)) and text.lower() not in cells.NOTHING}
        for notation, columns in (self.dates, self.layout.dates), (self.numbers, self.layout.numbers):
            observe = partial(notation.observe, line=row.line)
            for column in columns:
                if column in row.cells:
                    cell(row, column, observe)
        return cell(row, self.layout.id_column, cells.identifier), row.line, pickle.dumps(row.cells)

    def check(self) -> None:
        ready = self.scratch.executemany("INSERT INTO ready VALUES (?, ?, ?, ?)", self._orders())
        self.report.orders = ready.rowcount

    def _orders(self) -> Iterator[tuple[str, int, bool, bytes]]:
        done = skipped = 0
        staged = self.scratch.execute("SELECT id, line, cells FROM rows ORDER BY id, line")
        for number, (id_, group) in enumerate(groupby(staged, itemgetter(0))):
            rows = [Row(line, pickle.loads(blob)) for _, line, blob in islice(group, MOST_ROWS_IN_AN_ORDER + 1)]
            if len(rows) > MOST_ROWS_IN_AN_ORDER:
                raise rows[-1].error(self.layout.id_column, f"{id_} has over {MOST_ROWS_IN_AN_ORDER} rows.")
            done += len(rows)
            if number % BATCH == 0:
                self.progress("Checking", done, self.report.rows)
            if not (order := self.layout.order(id_, Rows(rows, self.dates, self.numbers))):
                skipped += 1
                continue
            # Several times quicker than `asdict`.
            fields = vars(order) | {"items": [*map(vars, order.items)], "shipments": [*map(vars, order.shipments)]}
            says_refunded = bool(order.refunded) or any(row["refunded"] for row in rows)
            yield id_, rows[0].line, says_refunded, pickle.dumps(fields)
        if skipped:
            self.report.notes.append(f"Orders left out because they have no e-mail address: {skipped}.")

    def protect_refunds(self, connection: Connection) -> None:
        """The ledger's rows must still mean what they meant, or an item could be refunded again."""
        in_ledger = select(orders).where(orders.c.id.in_(select(refunds.c.order_id)))
        kept = 0
        for old in connection.execute(in_ledger.execution_options(yield_per=BATCH)).mappings():
            if not (found := self._ready(old["id"])):
                continue
            line, new = found
            for column in ("customer_id", "currency", "paid"):
                if new[column] != old[column]:
                    raise Row(line, {}).error(
                        column,
                        f"order {old['id']} has refunds, so this cannot change. "
                        "Put it back as it was, or remove the order's rows.",
                    )
            priced = itemgetter("id", "quantity", "paid")
            if {*map(priced, new["items"])} != {*map(priced, old["items"])}:
                fields = pickle.dumps(new | {"items": old["items"]})
                self.scratch.execute("UPDATE ready SET fields = ? WHERE id = ?", (fields, old["id"]))
                kept += 1
        if kept:
            self.report.notes.append(f"Orders that keep their earlier items because they have refunds: {kept}.")

    def save(self, connection: Connection) -> None:
        insert, done = upsert(orders), 0
        for says_refunded in (True, False):
            # A file that is silent about refunds does not make us forget those we were told of.
            columns = {c.name: c for c in insert.excluded if says_refunded or c.name != "refunded"}
            statement = insert.on_conflict_do_update(index_elements=["id"], set_=columns)
            ready = self.scratch.execute("SELECT fields FROM ready WHERE says_refunded = ?", (says_refunded,))
            while batch := ready.fetchmany(BATCH):
                connection.execute(statement, [pickle.loads(fields) for (fields,) in batch])
                self.progress("Saving", done := done + len(batch), self.report.orders)
        self._refuse_twins(connection)

    def _refuse_twins(self, connection: Connection) -> None:
        """One order stored as both 1001 and #1001 could be refunded twice."""
        hashed = orders.alias()
        same = (hashed.c.id == "#" + orders.c.id) & (hashed.c.customer_id == orders.c.customer_id)
        for id_ in connection.scalars(select(orders.c.id).join(hashed, same)):
            if found := self._ready(id_) or self._ready(f"#{id_}"):
                problem = f"this customer would have both {id_} and #{id_}. Always write the id the same way."
                raise Row(found[0], {}).error(self.layout.id_column, problem)

    def _ready(self, id_: str) -> tuple[int, dict[str, Any]] | None:
        found = self.scratch.execute("SELECT line, fields FROM ready WHERE id = ?", (id_,)).fetchone()
        return (found[0], pickle.loads(found[1])) if found else None
