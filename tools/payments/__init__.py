"""Where money goes back. One file a back end, chosen by PAYMENTS."""

from dataclasses import dataclass
from importlib import import_module
from typing import Literal, Protocol

from rules.orders import Charge, Order
from rules.settings import settings
from rules.shared import shared


@dataclass(frozen=True)
class Payout:
    key: str  # the idempotency key: the same on every attempt, and stored with the provider's refund
    order: Order
    charge_id: str
    amount: int
    currency: str


@dataclass(frozen=True)
class Outcome:
    status: Literal["paid", "pending", "failed", "awaiting_manual_payment"]
    reference: str | None = None  # the provider's id for the refund, or its code for a failure


class Payments(Protocol):
    def charges(self, order: Order) -> list[Charge]:
        """The money taken for the order in its currency, oldest first. Empty if there is no record."""

    def pay(self, payout: Payout) -> Outcome:
        """Returns "failed" only when it is certain that no money moved, and raises when unsure."""

    def find(self, payout: Payout) -> Outcome | None:
        """The refund made with this key, however long ago. None only if there certainly is none."""

    def check(self) -> None:
        """Raises InputError, naming the fix, if the credentials or permissions are wrong. Changes nothing."""


@shared
def payments() -> Payments:
    back_end: Payments = import_module(f"tools.payments.{settings().payments_name}").connect()
    return back_end
