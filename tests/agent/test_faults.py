"""A fault is paid for with nothing sent back, so it must cover only what the customer blamed."""

import pytest

from rules.orders import Item, Order
from tests.chat import Chat, books
from tools.review import decide
from tools.schema import now
from tools.shops.local import save

BOARD, KNIFE = Item("board", "Cheese Board 35cm", 1, 2800), Item("knife", "Bread Knife 21cm", 1, 3200)
WINE, TONIC = Item("wine", "Italian Reds Mixed Case (6 x 75cl)", 1, 7200), Item("tonic", "Tonic Water 8-Pack", 3, 1800)
BOARD_PAID, KNIFE_RETURNED = ("2001", 2800, "paid"), ("2001", 3200, "awaiting_return")


def buyer_of(*items):
    today = now().date()
    save([Order("2001", "buyer", today, "delivered", "USD", items, sum(i.paid for i in items), delivered_at=today)])
    return Chat("buyer")


@pytest.mark.parametrize(
    "messages",
    [
        ["board is split, and I've gone off the knife so want to return that too", "yes", "yes"],
        ["the board is split", "yes", "and the knife too", "don't need it", "yes"],
        ["the board is split. refund the knife too", "yes", "don't need it", "yes"],
        ["the board is split. Please refund the board and the knife", "yes", "don't need it", "yes"],
        ["the board is split", "and I want to return the knife too", "yes", "don't need it", "yes"],
        ["I don't want the knife", "oh and the board is cracked too", "yes", "yes"],
    ],
)
def test_one_items_fault_does_not_pay_for_another(messages):
    buyer_of(BOARD, KNIFE).say(*messages)
    assert books() == [BOARD_PAID, KNIFE_RETURNED]


def test_a_fault_that_is_taken_back_pays_for_nothing():
    reply = buyer_of(BOARD, KNIFE).say("the board is split", "sorry the board is fine, I want to return the knife")
    assert "damaged, wrong or missing" in reply or "open a return" in reply


@pytest.mark.parametrize(
    "messages",
    [
        ["refund the board and the knife, both are broken"],
        ["the board is split", "the knife too"],
        ["it all came smashed. refund the board and the knife"],
        ["refund the board. And the knife", "damaged"],
    ],
)
def test_a_fault_in_both_pays_for_both(messages):
    buyer_of(BOARD, KNIFE).say(*messages, "yes")
    assert books() == [("2001", 6000, "paid")]


@pytest.mark.parametrize(
    ("item", "text", "most"),
    [
        (WINE, "One bottle out of the mixed case was broken, the other five are OK", 7200),
        (WINE, "the mixed case came today. 2 of them are smashed", 7200),
        (WINE, "a bottle was smashed", 7200),
        (TONIC, "two bottles of tonic were smashed", 1200),
    ],
)
def test_staff_price_a_fault_in_part_of_a_pack(item, text, most):
    chat = buyer_of(item)
    assert "up to" in chat.say(text)
    chat.say("yes")
    assert books() == [("2001", most, "pending_approval")]
    decide(1, "approve", "clerk", 150)
    assert books() == [("2001", 150, "paid")]


@pytest.mark.parametrize(
    ("item", "text", "amount"),
    [
        (WINE, "the mixed case arrived smashed", 7200),
        (TONIC, "one pack of tonic was smashed", 600),
        (TONIC, "I ordered 3 tonic and only got 2", 600),
    ],
)
def test_a_fault_in_whole_packs_is_paid(item, text, amount):
    buyer_of(item).say(text, "yes")
    assert books() == [("2001", amount, "paid")]
