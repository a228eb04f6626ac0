"""Refunds through Shopify, to whichever gateway took the payment. A charge is a sale or a capture."""

import re

from rules.money import to_major
from rules.orders import Charge, Order
from tools.payments import Outcome, Payout
from tools.shopify_admin import FAILED, NOTE_PREFIX, Json, ShopifyError, admin, amount, refunds_elsewhere

# A refund's userErrors carry no code, so only their words tell "not now" from "no".
_NOT_NOW = re.compile(r"idempoten|in progress|being processed|try again", re.IGNORECASE)


class ShopifyPayments:
    def charges(self, order: Order) -> list[Charge]:
        node = admin().reread(order)
        disputed = any(dispute["status"] != "WON" for dispute in node["disputes"])
        elsewhere = refunds_elsewhere(node)
        return [
            Charge(
                id_,
                amount(payment["amountSet"]),
                sum(amount(other["amountSet"]) for other in elsewhere if other["parentTransaction"] == {"id": id_}),
                disputed,
            )
            for id_, payment in _payments(node, order.currency).items()
        ]

    def pay(self, payout: Payout) -> Outcome:
        node = admin().reread(payout.order)
        if earlier := _find(node, payout.key):  # Shopify may have forgotten the idempotency key
            return earlier
        if not (payment := _payments(node, payout.currency).get(payout.charge_id)):
            return Outcome("failed", "no_such_payment")
        transaction = {
            "orderId": node["id"],
            "parentId": payout.charge_id,
            "gateway": payment["gateway"],
            "kind": "REFUND",
            "amount": str(to_major(payout.amount, payout.currency)),
        }
        refund = {
            "orderId": node["id"],
            "currency": payout.currency,
            "note": NOTE_PREFIX + payout.key,
            "transactions": [transaction],
        }
        made = admin().run("Refund", input=refund, key=payout.key)["refundCreate"]
        if made["refund"]:
            return _outcome(made["refund"])
        why = "; ".join(error["message"] for error in made["userErrors"])
        if not why or _NOT_NOW.search(why):
            raise ShopifyError(f"Shopify neither made nor refused the refund: {why}")
        return self.find(payout) or Outcome("failed", why)

    def find(self, payout: Payout) -> Outcome | None:
        return _find(admin().reread(payout.order), payout.key)

    def check(self) -> None:
        admin().check()


connect = ShopifyPayments


def _payments(node: Json, currency: str) -> dict[str, Json]:
    """Leaves out cash, bank transfers and the like, which Shopify marks refunded without moving money."""
    return {
        transaction["id"]: transaction
        for transaction in node["transactions"]
        if transaction["kind"] in ("SALE", "CAPTURE")
        and transaction["status"] == "SUCCESS"
        and not transaction["manualPaymentGateway"]
        and transaction["amountSet"]["presentmentMoney"]["currencyCode"] == currency
    }


def _find(node: Json, key: str) -> Outcome | None:
    return next((_outcome(refund) for refund in node["refunds"] if refund["note"] == NOTE_PREFIX + key), None)


def _outcome(refund: Json) -> Outcome:
    """A refund is only a record: its transactions say whether money moved."""
    transactions = refund["transactions"]["nodes"]
    statuses = {transaction["status"] for transaction in transactions}
    if statuses and statuses <= set(FAILED):
        return Outcome("failed", transactions[0]["errorCode"] or transactions[0]["status"])
    return Outcome("paid" if "SUCCESS" in statuses else "pending", refund["id"])
