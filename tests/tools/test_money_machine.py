"""Random histories of customers, staff, the shop and a faulty provider, checked against the provider's books."""

from collections import Counter
from contextlib import suppress
from itertools import count

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from rules.errors import InputError
from rules.orders import Charge, Item
from rules.policy import Limits, Refusal, policy
from tests.money import UNSHIPPED, change, place, quote
from tools import ledger, schema
from tools.database import writing
from tools.payments import Outcome, payments
from tools.refunds import QuoteChanged, request
from tools.review import decide
from tools.settlement import reconcile, settle

GOODS = Item("a", "Kettle", 1, 7000), Item("b", "Cup", 3, 5000), Item("c", "Spoon", 1, 1000)
LIMITS = {"per_order": 80, "per_customer": 85, "per_day": 115}
FAULTS = st.sampled_from([None, "pending", "before", "after", "after", "declined", "pending"])
PICK = st.integers(0, 11)
runs = count()


class Provider:
    """Pays whatever it is asked, unless it remembers the key, so that only our own code stops a wrong payment."""

    def __init__(self):
        self.books, self.keys, self.fault = [], {}, None  # books: [payout, status]

    def charges(self, order):
        return [Charge(id_, order.paid) for id_ in order.payment_ids]

    def pay(self, payout):
        if self.fault == "before":
            raise TimeoutError
        if payout.key not in self.keys:
            self.keys[payout.key] = [payout, {"declined": "failed", "pending": "pending"}.get(self.fault, "paid")]
            self.books.append(self.keys[payout.key])
        if self.fault == "after":
            raise TimeoutError
        return Outcome(self.keys[payout.key][1])

    def find(self, payout):
        return next((Outcome(status) for made, status in self.books if made.key == payout.key), None)


class Money(RuleBasedStateMachine):
    def __init__(self, seen):
        super().__init__()
        self.seen, self.provider = seen, Provider()
        payments.set(self.provider)
        # The audit trail cannot be emptied, so each history has its own orders, and earlier ones leave the limits.
        with writing() as connection:
            connection.execute(schema.refunds.update().values(released_at=None, status="rejected"))
        run = next(runs)
        kinds = [
            ("buyer", {}),
            ("buyer", {"payment_ids": ("once", "twice")}),
            ("stranger", {}),
            ("stranger", UNSHIPPED | {"paid": 7500}),
        ]
        self.orders = [
            place(id=f"{run}-{n}", customer_id=f"{name}{run}", **{"items": GOODS, "paid": 13500} | fields)
            for n, (name, fields) in enumerate(kinds)
        ]
        self.quotes, self.confirmed, self.rows = [], {}, []
        self.verdicts, self.most = {}, {}  # by key: what staff decided, and the amount that they lowered it to

    @initialize(orders=st.permutations(range(3)), fault=FAULTS)
    def start_near_the_limits(self, orders, fault):
        for order in orders[:2]:
            self.ask(order, "damaged", {"b": 3}, 1, True, fault)

    @rule(
        order=PICK,
        reason=st.sampled_from(["damaged", "damaged", "damaged", "unwanted", "not_received", "double_charge"]),
        items=st.sampled_from([{"a": 1}, {"c": 1}, {"b": 1}, {"b": 3}, {}]),
        threads=st.integers(1, 2),
        confirms=st.sampled_from([True, True, False]),
        fault=FAULTS,
    )
    def ask(self, order, reason, items, threads, confirms, fault):
        for _ in range(threads):
            if not isinstance(offer := quote(self.orders[order % 4], reason, **items), Refusal):
                self.quotes.append(offer)
        if confirms and not isinstance(offer, Refusal):
            for which in range(-threads, 0):
                self.confirm(which, fault)

    @precondition(lambda self: self.quotes)
    @rule(which=PICK, fault=FAULTS)
    def confirm(self, which, fault):
        offer, self.provider.fault = self.quotes[which % len(self.quotes)], fault
        self.confirmed[offer["key"]] = offer
        with suppress(QuoteChanged):
            request(offer, "thread")

    @precondition(lambda self: self.rows)
    @rule(
        which=PICK,
        verdicts=st.sampled_from([("approve", "received", "paid", "reject"), ("received", "approve"), ("reject",)]),
        amount=st.sampled_from([900, None, 900, 20000]),
        fault=FAULTS,
    )
    def staff_try_verdicts_until_one_is_taken(self, which, verdicts, amount, fault):
        rows = [row for row in self.rows if row.status not in ("paid", "rejected")] or self.rows
        row, self.provider.fault = rows[which % len(rows)], fault
        for verdict in verdicts:
            with suppress(InputError):
                decide(row.id, verdict, "clerk", amount)
                self.verdicts.setdefault(row.key, []).append(verdict)
                if amount and verdict in ("approve", "received"):
                    self.most[row.key] = amount
                return

    @precondition(lambda self: self.rows)
    @rule(which=PICK, expired=st.booleans(), fault=FAULTS)
    def retry(self, which, expired, fault):
        if expired:
            self.provider.keys.clear()
        self.provider.fault = fault
        settle(self.rows[which % len(self.rows)])

    @precondition(lambda self: self.quotes)
    @rule(order=PICK, status=st.sampled_from(["shipped", "delivered", "cancelled"]))
    def order_changes(self, order, status):
        change(self.orders[order % 4], status=status)

    @invariant()
    def nothing_is_paid_wrongly(self):
        self.rows = ledger.where(schema.refunds.c.order_id.in_([order.id for order in self.orders]))
        paid = [payout for payout, status in self.provider.books if status != "failed"]
        assert len({payout.key for payout in paid}) == len(paid), "paid twice"
        totals, units = Counter(), Counter()
        for payout in paid:
            offer, verdicts, order = self.confirmed.get(payout.key), self.verdicts.get(payout.key, []), payout.order
            assert offer and payout.amount == min(offer["amount"], self.most.get(payout.key, 10**9)), "not as agreed"
            assert "reject" not in verdicts and "paid" not in verdicts, "paid against staff"
            assert offer["action"] != "return" or "received" in verdicts, "paid before the return"
            assert offer["reason"] != "not_received" or offer["action"] == "cancel" or "approve" in verdicts, "not held"
            scopes = {"per_order": order.id, "per_customer": order.customer_id, "per_day": None}
            for name, scope in scopes.items() if "approve" not in verdicts else ():
                totals[name, scope] += payout.amount
                assert totals[name, scope] <= LIMITS[name] * 100, f"over {name}"
            totals[order.id, payout.charge_id] += payout.amount
            assert totals[order.id, payout.charge_id] <= order.paid, "more than the order"
            for item in GOODS:
                units[order.id, item.id] += offer["items"].get(item.id, 0)
                assert units[order.id, item.id] <= item.quantity, "an item paid twice"

    def teardown(self):
        self.provider.fault = None
        self.provider.keys.clear()
        for entry in self.provider.books:
            entry[1] = entry[1].replace("pending", "paid")
        reconcile()
        self.nothing_is_paid_wrongly()
        assert not [row for row in self.rows if row.status in ledger.UNSETTLED], "left unsettled"
        ours = {(row.key, row.amount) for row in self.rows if (row.status, row.rule) == ("paid", "provider")}
        assert ours == {(made.key, made.amount) for made, status in self.provider.books if status == "paid"}, (
            "books differ"
        )
        self.seen.update(
            step[name] for row in self.rows for step in ledger.trail(row.id) for name in ("status", "rule")
        )


def test_no_history_pays_wrongly(each_database):
    policy().limits["USD"], seen = Limits(**LIMITS), Counter()
    run_state_machine_as_test(lambda: Money(seen), settings=settings(max_examples=60, stateful_step_count=30))
    # Histories that never got this far would prove nothing.
    assert set(seen) >= {"paid", "pending", "failed", "approved", "rejected", "awaiting_return"}
    assert set(seen) >= {f"over_{name}_limit" for name in LIMITS}
