"""Reads one cell. A date or number with two readings is settled by the rest of the file, or refused."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Generic, TypeVar

from babel.numbers import get_currency_symbol, is_currency

from rules.money import to_minor

T = TypeVar("T")

DATE_ORDERS = ("dmy", "mdy", "ymd")
DECIMAL_MARKS = (".", ",")
LONGEST_ID = 200
NOTHING = {"", "-", "n/a", "na", "nan", "none", "null", "\\n"}  # how exports spell an empty cell
FLAGS = dict.fromkeys(["yes", "y", "true", "1"], True) | dict.fromkeys(["no", "n", "false", "0"], False)
_TIME = re.compile(r"[T, ]+\d{1,2}:\d\d.*")
_AMOUNT = re.compile(r"([^\d.,(-]*)([\d.,'’\s]+)([^\d.,)-]*)")


class Notation(Generic[T]):
    """The ways of writing a kind of value that still fit every cell seen."""

    def __init__(self, readings: Callable[[str], dict[str, T]], ways: set[str], option: str) -> None:
        self.readings = lru_cache(maxsize=20_000)(readings)
        self.ways = ways
        self.option = option
        self.settled_by = option

    def observe(self, text: str, line: int) -> None:
        if (fitting := self._fitting(text)) != self.ways:
            self.ways, self.settled_by = fitting, f"{text!r} on line {line}"

    def read(self, text: str) -> T:
        readings = self.readings(text)
        values = {readings[way] for way in self._fitting(text)}
        if len(values) > 1:
            choices = " or ".join(f"{readings[way]} ({self.option} {way})" for way in sorted(self._fitting(text)))
            raise ValueError(f"could be {choices}. Say which.")
        return values.pop()

    def _fitting(self, text: str) -> set[str]:
        if not (fitting := self.ways & self.readings(text).keys()):
            raise ValueError(f"is not written in the way set by {self.settled_by}. Use one way throughout.")
        return fitting


def date_readings(text: str) -> dict[str, date]:
    day = "/".join(re.findall(r"\d+|[^\W\d]+", _TIME.sub("", text)))
    readings = {}
    for way, forms in zip(DATE_ORDERS, ("%d/%m/%y", "%m/%d/%y", "%y/%m/%d"), strict=True):
        certain = ["%Y/%m/%d", "%d/%b/%Y", "%d/%B/%Y", "%b/%d/%Y", "%B/%d/%Y", "%d/%b/%y"]
        for form in [*certain, forms, forms.replace("y", "Y"), *(["%Y%m%d"] if len(day) == 8 else [])]:
            with suppress(ValueError):
                readings[way] = datetime.strptime(day, form).date()
                break
    if not readings:
        raise ValueError("is not a date. Write it as 2026-12-31.")
    return readings


def number_readings(text: str) -> dict[str, Decimal]:
    digits = match[2].strip() if (match := _AMOUNT.fullmatch(text)) else ""
    readings = {}
    for mark, other in (".,", ",."):
        group = rf"[{other}'’\s]"
        if parts := re.fullmatch(rf"(\d*|[1-9]\d{{0,2}}(?:{group}\d\d\d?)*{group}\d{{3}})(?:[{mark}](\d+))?", digits):
            readings[mark] = Decimal(f"{re.sub(group, '', parts[1]) or 0}.{parts[2] or 0}".rstrip("0"))
    if not (digits and readings):
        raise ValueError("is not a number of zero or more. Write it as 1249.50.")
    return readings


@lru_cache(maxsize=20_000)
def money(text: str, number: Decimal, code: str) -> int:
    symbol = get_currency_symbol(code, "en_US")
    if re.sub(r"[\d.,'’\s]", "", text) not in ("", code, symbol, symbol[-1]):
        raise ValueError(f"is not in the order's currency, {code}. Write the number alone.")
    try:
        return to_minor(number, code)
    except ValueError:
        raise ValueError(f"reads as {number}, which is too large or has too many decimals for {code}.") from None


@lru_cache
def currency(text: str) -> str:
    if not is_currency(text.upper()):
        raise ValueError("is not a currency code such as USD.")
    return text.upper()


def words(text: str) -> str:
    if re.search(r"[\0\ud800-\udfff]", text):
        raise ValueError("holds a character that is not text.")
    return " ".join(text.split())


def identifier(text: str) -> str:
    text = words(text).removeprefix("'")  # an apostrophe or ="..." tells a spreadsheet to keep the digits
    if text.startswith('="'):
        text = text[2:].removesuffix('"')
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+|\d+[.,]0+", text):
        raise ValueError("was turned into a number by a spreadsheet. Export again, with this column as text.")
    if not 0 < len(text) <= LONGEST_ID:
        raise ValueError(f"is not an id of 1 to {LONGEST_ID} characters.")
    return text


def one_of(meanings: dict[str, T]) -> Callable[[str], T]:
    def read(text: str) -> T:
        if (word := text.casefold().replace(" ", "_")) not in meanings:
            raise ValueError(f"is not one of {', '.join(meanings)}.")
        return meanings[word]

    return read
