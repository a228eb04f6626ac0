"""No provider: staff pay each refund themselves, and mark it paid."""

from rules.orders import Charge, Order
from tools.payments import Outcome, Payout


class ManualPayments:
    def charges(self, order: Order) -> list[Charge]:
        return [Charge(order.id, order.paid)]

    def pay(self, payout: Payout) -> Outcome:
        return Outcome("awaiting_manual_payment")

    def find(self, payout: Payout) -> Outcome | None:
        return None

    def check(self) -> None:
        """Needs no credentials."""


connect = ManualPayments
