"""Marks refunds paid, and moves no money."""

from rules.orders import Charge, Order
from tools.payments import Outcome, Payout


class DemoPayments:
    def charges(self, order: Order) -> list[Charge]:
        # Only the demo shop's orders are cancellable here. An imported one needs no payment id to be tried out.
        ids = order.payment_ids if order.cancellable else order.payment_ids[:1] or (order.id,)
        return [Charge(id_, order.paid) for id_ in ids]

    def pay(self, payout: Payout) -> Outcome:
        return Outcome("paid", f"demo-{payout.key}")

    def find(self, payout: Payout) -> Outcome | None:
        return None

    def check(self) -> None:
        """Needs no credentials."""


connect = DemoPayments
