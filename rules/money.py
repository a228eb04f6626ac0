"""Money is an integer of a currency's minor units everywhere. This is where it meets text."""

from decimal import Decimal, InvalidOperation

from babel.numbers import format_currency, get_currency_precision

from rules.errors import InputError
from rules.settings import settings

LARGEST = 10**15  # fits a database's 64-bit integer, sums included


def to_minor(amount: str | int | float | Decimal, currency: str) -> int:
    """42.50 USD is 4250, and 500 JPY is 500. Nothing is rounded."""
    try:
        minor = Decimal(str(amount)).scaleb(get_currency_precision(currency))
        if abs(minor) < LARGEST and minor == int(minor):
            return int(minor)
    except (InvalidOperation, ArithmeticError):
        pass
    raise InputError(f"{amount!r} is not an amount of {currency}")


def to_major(minor: int, currency: str) -> Decimal:
    return Decimal(minor).scaleb(-get_currency_precision(currency))


def format_money(minor: int, currency: str) -> str:
    return format_currency(to_major(minor, currency), currency, locale=settings().shop_locale)
