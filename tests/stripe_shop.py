"""A plugin with the fixture `stripe`: a shop on each database, whose orders were paid through the fake of Stripe."""

import pytest

from tests.fakes.stripe import FakeStripe
from tests.money import place
from tools.database import database


class StripeShop(FakeStripe):
    def sell(self, *prices, **fields):
        order = place(*prices, **fields)
        for id_ in order.payment_ids:
            self.add_charge(id_, order.paid, order.currency)
        return order

    def payments(self):
        return [made["amount"] for made in self.refunds if made["status"] != "failed"]


@pytest.fixture
def stripe(configure, database_url, monkeypatch):
    monkeypatch.setattr("stripe.HTTPClient._sleep_time_seconds", lambda *_: 0)
    with StripeShop().running() as fake:
        configure(database_url=database_url, **fake.settings)
        engine = database()
        yield fake
        engine.dispose()
