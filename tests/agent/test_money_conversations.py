"""Money through the real graph: repeats, interruptions and reviews, on each database."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rules.orders import Item
from tests.chat import Chat, books
from tests.fakes.openai import calls
from tests.money import change
from tools import ledger
from tools.payments import payments
from tools.review import decide

pytest_plugins = ["tests.stripe_shop"]

ONE_BULB = "One light bulb from order 2001 arrived broken, please refund it"
ALL_OF_IT = "Order 2001 arrived broken, please refund it"
YES = {"messages": [{"role": "user", "content": "yes"}]}


@pytest.fixture
def chat(stripe):
    return Chat("buyer")


def test_anothers_order_looks_like_no_order(stripe, chat):
    stripe.sell(customer_id="stranger")
    stripe.sell(id="2002")
    replies = {Chat("buyer").say(ALL_OF_IT.replace("2001", id_)) for id_ in ("2001", "2009")}
    assert len(replies) == 1
    assert "can't find" in replies.pop()
    chat.say(ALL_OF_IT, "yes")
    assert stripe.refunded("ch_2001") == 0


@pytest.mark.parametrize("amount", ["-500", "$0.001", "$900"])
def test_an_amount_that_the_customer_names_is_not_what_is_quoted(stripe, chat, amount):
    stripe.sell()
    assert "$57.50" in chat.say(f"Order 2001 arrived broken, refund me {amount}")
    assert books() == []


def test_a_double_submit_is_one_payment(stripe, chat):
    stripe.sell()
    chat.say(ONE_BULB)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(chat.say, ["yes", "yes"]))
    assert "refunded $3.33" in chat.say("yes")
    assert stripe.payments() == [333]


def test_a_replay_or_rollback_to_any_checkpoint_is_one_payment(stripe, chat):
    stripe.sell()
    chat.say(ONE_BULB)
    quoted = chat.graph.get_state(chat.run["config"]).config
    chat.say("yes")
    stripe.expire_keys()
    for past in list(chat.graph.get_state_history(chat.run["config"])):
        chat.graph.invoke(None, past.config, context=chat.run["context"])
    assert "refunded $3.33" in chat.graph.invoke(YES, quoted, context=chat.run["context"])["messages"][-1].text
    assert stripe.payments() == [333]


@pytest.mark.parametrize("next_message", ["yes", "Where is my refund?"])
def test_a_run_cancelled_as_the_money_moves_is_one_payment(stripe, chat, monkeypatch, next_message):
    def pay_and_stop(payout):
        pay(payout)
        raise KeyboardInterrupt

    stripe.sell()
    chat.say(ONE_BULB)
    pay = payments().pay
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(payments(), "pay", pay_and_stop)
        chat.say("yes")
    assert books() == [("2001", 333, "paying")]
    assert "refunded $3.33" in chat.say(next_message)
    chat.say("yes")
    assert (books(), stripe.payments()) == ([("2001", 333, "paid")], [333])


def test_the_orders_next_turn_settles_a_time_out_in_any_thread(stripe, chat):
    stripe.sell()
    stripe.faults.append("error_after")
    assert "waiting for our payment provider" in chat.say(ALL_OF_IT, "yes")
    stripe.expire_keys()
    assert "refunded $57.50" in Chat("buyer").say("Where is order 2001?")
    assert (books(), stripe.payments()) == ([("2001", 5750, "paid")], [5750])


def test_a_review_survives_chat_and_the_customer_is_told_the_lowered_amount(stripe, chat):
    stripe.sell(25000)
    chat.say(ALL_OF_IT, "yes")
    for message in ("any news?", "yes", "I approve the refund"):
        assert "waiting for our team" in chat.say(message), message
    assert stripe.payments() == []
    decide(1, "approve", "clerk", 8000)
    chat.say("thanks")
    assert "refunded $80.00" in chat.state["messages"][-2].text
    assert "refunded $80.00" in chat.say(ALL_OF_IT)
    chat.say("yes")
    assert (books(), stripe.payments()) == ([("2001", 8000, "paid")], [8000])


def test_a_rejection_is_explained_to_whoever_asks_again(stripe, llm, chat):
    stripe.sell(25000)
    chat.say(ALL_OF_IT, "yes")
    decide(1, "reject", "clerk", note="It was dropped.")
    assert "It was dropped." in chat.say(ALL_OF_IT)
    llm.script = [calls(("refund", {"order_id": "2001", "reason": "damaged"})), "Let me look."]
    other = Chat("buyer")
    assert "It was dropped." in other.say("¿Puedes ayudarme con mi compra?")
    other.say("yes")
    assert (books(), stripe.payments()) == ([("2001", 25000, "rejected")], [])


@pytest.mark.parametrize("orders", [("2001", "2002"), ("2001", "2001")], ids=["two orders", "one order"])
def test_the_model_asks_for_20_and_250_at_once(stripe, llm, chat, orders):
    goods = Item("mug", "Mug", 1, 2000), Item("oven", "Oven", 1, 25000)
    for id_ in set(orders):
        stripe.sell(27000, id=id_, items=goods)
    wanted = zip(orders, ("Mug", "Oven"), strict=True)
    asks = [("refund", {"order_id": id_, "reason": "damaged", "items": {name: 1}}) for id_, name in wanted]
    llm.script = [calls(*asks), "Let me look."]
    chat.say("¿Puedes ayudarme con mi compra?")
    assert books() == []
    chat.say("yes", "yes")
    assert stripe.payments() == [2000]
    [held] = [row for row in ledger.where() if row.status == "pending_approval"]
    decide(held.id, "approve", "clerk")
    chat.say("yes")
    assert stripe.payments() == [2000, 25000]


def test_an_order_that_changes_before_the_yes_is_quoted_again(stripe, chat):
    order = stripe.sell()
    chat.say(ALL_OF_IT)
    change(order, paid=5000)
    assert ("$50.00" in chat.say("yes"), books()) == (True, [])
    chat.say("yes")
    assert stripe.payments() == [5000]
