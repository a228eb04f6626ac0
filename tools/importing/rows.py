"""Reads the rows of one order, and names the line and column of what is wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from hashlib import sha256
from typing import TypeVar

from rules.orders import Item
from rules.tables import Row
from tools.importing.cells import FLAGS, Notation, currency, money, one_of, words

T = TypeVar("T")
FLAG = one_of(FLAGS)


def cell(row: Row, column: str, read: Callable[[str], T]) -> T:
    if not (text := row[column]):
        raise row.error(column, "a value is needed.")
    try:
        return read(text)
    except ValueError as error:
        raise row.error(column, f"{text[:60]!r} {error}") from None


@dataclass
class Rows:
    """The rows of one order."""

    rows: list[Row]
    dates: Notation[date]
    numbers: Notation[Decimal]

    def __post_init__(self) -> None:
        self.first = self.rows[0]
        self.currency = self.needed("currency", currency)

    def optional(self, column: str, read: Callable[[str], T]) -> T | None:
        """A fact about the whole order: given on one row, or the same on each row that gives it."""
        given = [row for row in self.rows if column in row.cells]
        value = cell(given[0], column, read) if given else None
        for row in given[1:]:
            if row[column] != given[0][column] and cell(row, column, read) != value:
                raise row.error(
                    column,
                    f"{row[column]!r} differs from {given[0][column]!r} on line {given[0].line}. "
                    "This column is about the whole order: give it once, or the same on each row.",
                )
        return value

    def needed(self, column: str, read: Callable[[str], T]) -> T:
        value = self.optional(column, read)
        return cell(self.first, column, read) if value is None else value

    def money(self, text: str) -> int:
        return money(text, self.numbers.read(text), self.currency)

    def amount(self, column: str) -> int:
        return self.optional(column, self.money) or 0

    def count(self, text: str) -> int:
        number = self.numbers.read(text)
        if not (text[0].isdigit() and text[-1].isdigit() and 1 <= number < 10**6 and number == int(number)):
            raise ValueError("is not a whole number from 1 to 999999.")
        return int(number)

    def item(self, row: Row, name_in: str, quantity_in: str, price_in: str) -> Item:
        """The row at its full price. Its id depends on neither its place in the file nor the other rows."""
        name, price = cell(row, name_in, words), cell(row, price_in, self.money)
        quantity = cell(row, quantity_in, self.count)
        final_sale, gift_card = (c in row.cells and cell(row, c, FLAG) for c in ("final_sale", "gift_card"))
        id_ = sha256(f"{name.casefold()} {price}".encode()).hexdigest()[:12]
        return Item(id_, name, quantity, quantity * price, final_sale, gift_card)
