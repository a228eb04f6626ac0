"""The review graph and the staff commands."""

import json

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from typer.testing import CliRunner

from agent.cli import app
from agent.review import builder
from rules.errors import InputError
from tests.chat import books
from tests.money import change, place, refund
from tools import ledger

pytest_plugins = ["tests.stripe_shop"]

APPROVE = {"decisions": [{"type": "approve"}]}


def edit(amount):
    return {"decisions": [{"type": "edit", "edited_action": {"name": "refund", "args": {"amount": amount}}}]}


class Review:
    def __init__(self, refund_id):
        self.graph, self.config = builder.compile(checkpointer=InMemorySaver()), {"configurable": {"thread_id": "1"}}
        self.state = self.graph.invoke({"refund_id": refund_id}, self.config)

    def answer(self, value):
        self.state = self.graph.invoke(Command(resume=value), self.config)

    @property
    def asks(self):
        [pause] = self.graph.get_state(self.config).interrupts
        return pause.value["action_requests"][0]


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.parametrize(("answer", "paid"), [(APPROVE, 25000), (edit("80.00"), 8000), (edit(80), 8000)])
def test_a_review_survives_bad_answers_and_pays_a_good_one_once(stripe, answer, paid):
    review = Review(refund(stripe.sell(25000)).id)
    amounts = [edit(amount) for amount in (-500, 0, 0.001, "NaN", True, 250.01, None)]
    for bad in [False, True, "no", "yes", {}, {"decisions": []}, {"decisions": APPROVE["decisions"] * 2}, *amounts]:
        review.answer(bad)
        assert (review.asks["args"], stripe.payments()) == ({"amount": "250.00"}, []), bad
    assert "None is not an amount of USD" in review.asks["description"]
    for _ in range(2):
        review.answer(answer)
        assert (review.state["status"], review.state["amount"], stripe.payments()) == ("paid", paid, [paid])


def test_a_rejection_keeps_its_reason_and_ends_other_reviews_of_the_refund(each_database):
    row = refund(place(25000))
    first, second = Review(row.id), Review(row.id)
    first.answer({"decisions": [{"type": "reject", "message": "It was dropped"}]})
    second.answer(APPROVE)
    assert (second.state["status"], ledger.get(row.id).note) == ("rejected", "It was dropped")


def test_a_review_asks_again_when_the_refund_is_held_anew(each_database):
    order = place(15000, 15000)
    review = Review(refund(order, a=1).id)
    change(order, refunded=15000)
    review.answer(APPROVE)
    assert "Held by: refunded_elsewhere" in review.asks["description"]


@pytest.mark.parametrize("refund_id", [None, True, "one", 1.5, 99, 2**40])
def test_a_review_needs_a_refunds_id(refund_id):
    refund(place(25000))
    with pytest.raises(InputError, match="refund"):
        Review(refund_id)


def test_staff_commands(stripe):
    assert (run("refunds").output, run("refunds", "--json").output) == ("No refunds.\n", "[]\n")
    order = stripe.sell(25000, 15000)
    refund(order, a=1), refund(order, b=1)
    refund(stripe.sell(4000, id="2002"), "unwanted")
    assert len(run("refunds", "--status", "pending_approval").output.splitlines()) == 2
    mistakes = {
        ("approve", "1", "--amount", "0.001"): "not an amount",
        ("approve", "1", "--amount", "-500"): "more than 0",
        ("approve", "99"): "no refund 99",
        ("paid", "1"): "is pending approval",
        ("reject", "1", "--reason", "x" * 2001): "at most 2000",
        ("refunds", "--status", "waiting"): "must be one of",
    }
    for arguments, problem in mistakes.items():
        with pytest.raises(InputError, match=problem):
            run(*arguments)
    assert "$80.00  paid" in run("approve", "1", "--amount", "80").output
    assert "rejected" in run("reject", "2", "--reason", "It was dropped").output
    stripe.faults.append("declined")
    assert "$30.00  failed" in run("received", "3", "--amount", "30").output
    assert "paid_by_staff" in run("paid", "3").output
    listed = [(row["order_id"], row["amount"], row["status"]) for row in json.loads(run("refunds", "--json").output)]
    assert listed == books() == [("2001", 8000, "paid"), ("2001", 15000, "rejected"), ("2002", 3000, "paid")]
    assert "paying  $80.00  (approved)" in run("audit", "1").output


def test_reconcile_fails_while_an_outcome_is_unknown(stripe):
    stripe.faults.extend(["rate_limit"] * 2)
    refund(stripe.sell())
    assert [run("reconcile").exit_code for _ in range(2)] == [1, 0]
    assert (run("reconcile").output, stripe.payments()) == ("Nothing to settle.\n", [5750])
