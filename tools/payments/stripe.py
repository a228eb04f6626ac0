"""Refunds through Stripe. An order's payment ids are those of PaymentIntents or of charges."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

import stripe

from rules.errors import InputError
from rules.money import to_major
from rules.orders import Charge, Order
from rules.settings import settings
from tools.payments import Outcome, Payout

TIMEOUT_SECONDS = 6.0
KEY_FIELD = "support_graph_key"  # in a refund's metadata, which outlives Stripe's idempotency keys

# Stripe counts hundredths of every other currency, even of those that Babel counts whole (ISK, UGX).
_ZERO_DECIMAL = "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF"
_DECIMALS = dict.fromkeys(_ZERO_DECIMAL.split(), 0) | dict.fromkeys(("BHD", "JOD", "KWD", "OMR", "TND"), 3)


class StripePayments:
    def __init__(self) -> None:
        key, base = settings().stripe_api_key, settings().stripe_api_base
        assert key  # Settings refuses PAYMENTS=stripe without one
        self._api = stripe.StripeClient(
            key.get_secret_value().strip(),
            base_addresses={"api": base.rstrip("/")} if base else None,
            max_network_retries=1,
            http_client=stripe.RequestsClient(timeout=TIMEOUT_SECONDS),
        ).v1

    def charges(self, order: Order) -> list[Charge]:
        # By id, or a payment named both by its PaymentIntent and by its charge would look like a double.
        found = {charge.id: charge for id_ in order.payment_ids for charge in self._charges_of(id_)}
        return [
            Charge(
                charge.id,
                _from_stripe(charge.amount_captured, order.currency),
                _from_stripe(self._refunded_elsewhere(charge), order.currency),
                charge.disputed,
            )
            for charge in sorted(found.values(), key=lambda charge: charge.created)
            if charge.status == "succeeded" and charge.captured and charge.currency.upper() == order.currency
        ]

    def pay(self, payout: Payout) -> Outcome:
        if earlier := self.find(payout):  # Stripe may have forgotten the idempotency key
            return earlier
        amount = to_major(payout.amount, payout.currency).scaleb(_DECIMALS.get(payout.currency, 2))
        if amount != int(amount):
            return Outcome("failed", "amount_too_precise")
        try:
            refund = self._api.refunds.create(
                {"charge": payout.charge_id, "amount": int(amount), "metadata": {KEY_FIELD: payout.key}},
                {"idempotency_key": payout.key},
            )
        except (stripe.InvalidRequestError, stripe.CardError) as error:
            if error.code in ("idempotency_key_in_use", "lock_timeout"):
                raise
            return self.find(payout) or Outcome("failed", error.code or "refused")
        return _outcome(refund)

    def find(self, payout: Payout) -> Outcome | None:
        refunds = self._refunds_of(payout.charge_id)
        return next((_outcome(refund) for refund in refunds if _key(refund) == payout.key), None)

    def check(self) -> None:
        try:
            self._api.charges.list({"limit": 1})
            with suppress(stripe.InvalidRequestError):  # it names no charge, so only the permission is tried
                self._api.refunds.create({})
        except stripe.AuthenticationError:
            raise InputError("Stripe rejects STRIPE_API_KEY. Use a secret or restricted key.") from None
        except stripe.PermissionError:
            raise InputError("Give STRIPE_API_KEY write access to charges and refunds in Stripe.") from None
        except stripe.StripeError as error:
            problem = error.http_status or "no connection"
            raise InputError(f"Cannot use Stripe ({problem}). Check the network and STRIPE_API_BASE.") from None

    def _charges_of(self, payment_id: str) -> list[stripe.Charge]:
        try:
            if payment_id.startswith("pi_"):
                attempts = self._api.charges.list({"payment_intent": payment_id, "limit": 100})
                return list(attempts.auto_paging_iter())
            return [self._api.charges.retrieve(payment_id)]
        except stripe.InvalidRequestError as error:
            if error.code == "resource_missing":
                return []
            raise

    def _refunds_of(self, charge_id: str) -> Iterator[stripe.Refund]:
        return self._api.refunds.list({"charge": charge_id, "limit": 100}).auto_paging_iter()

    def _refunded_elsewhere(self, charge: stripe.Charge) -> int:
        others = (refund for refund in self._refunds_of(charge.id) if not _key(refund))
        return sum(refund.amount for refund in others if _outcome(refund).status != "failed")


connect = StripePayments


def _key(refund: stripe.Refund) -> str | None:
    return refund.metadata[KEY_FIELD] if refund.metadata and KEY_FIELD in refund.metadata else None


def _outcome(refund: stripe.Refund) -> Outcome:
    if refund.status in ("failed", "canceled"):
        return Outcome("failed", getattr(refund, "failure_reason", None) or refund.status)
    return Outcome("paid" if refund.status == "succeeded" else "pending", refund.id)


def _from_stripe(amount: int, currency: str) -> int:
    return int(Decimal(amount).scaleb(-_DECIMALS.get(currency, 2)) / to_major(1, currency))
