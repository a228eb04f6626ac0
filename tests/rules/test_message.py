from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.engine import Engine
from rules.engine.history import recording
from rules.items.choice import pick_items
from rules.orders import Item, Order
from rules.questions import QUESTIONS
from rules.reading.cleaning import new_text, sanitise
from rules.reading.message import Message
from rules.reading.splitting import parts_of
from rules.reading.text import fold
from rules.triage.by_rule import rules
from rules.triage.requests import requests_in
from rules.triage.yes_or_no import answer


def order(id_, *items):
    lines = tuple(Item(name, name, quantity, 100 * quantity) for name, quantity in items)
    return Order(id_, "c", date(2026, 1, 1), "delivered", "USD", lines, 1000)


LAMP = order("1002", ("Desk lamp", 1), ("Light bulb, warm white", 3), ("Mug", 2))
ORDERS = [
    order("#W4817420", ("Running shoes", 1)),
    order("408-3078576-1730726", ("Floor lamp", 1)),
    LAMP,
    order("ЗАК-77", ("Crème brûlée torch", 1)),
    order("7", ("Batteries", 4)),
]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("where is w4817420?", ["#W4817420"]),
        ("order 4817420", ["#W4817420"]),
        ("it's 40830785761730726", ["408-3078576-1730726"]),
        ("где зак-77", ["ЗАК-77"]),
        ("注文１００２はどこですか", ["1002"]),
        ("أين الطلب ١٠٠٢", ["1002"]),
        ("order #7", ["7"]),
        ("I waited 7 days", []),
        ("I live at 1002 Main Street, zip 1002, phone 555-1002, and paid $1002", []),
        ("10020", []),
        ("my trainers", ["#W4817420"]),
        ("I'm running late", []),
        ("the lamp", ["408-3078576-1730726", "1002"]),
        ("the desk lamp", ["1002"]),
        ("the lamp and the mugs", ["1002"]),
        ("a dead battery", ["7"]),
        ("my last order", ["#W4817420"]),
        ("not 1002, W4817420", ["#W4817420"]),
    ],
)
def test_which_order_is_meant(text, meant):
    assert Message(text, ORDERS).order_ids == meant


@pytest.mark.parametrize(("text", "meant"), [("the second one", "7"), ("1", "1002"), ("the last one", "7")])
def test_positions_follow_the_list_that_we_showed(text, meant):
    assert Message(text, ORDERS, {"route": "refunds", "question": "order", "options": ["1002", "7"]}).order_ids == [
        meant
    ]


def test_a_products_own_name_beats_a_synonym():
    orders = [order("1", ("Running shoes", 1)), order("2", ("Sneakers", 1))]
    assert [Message(text, orders).order_ids for text in ("my sneakers", "my trainers")] == [["2"], ["1", "2"]]


CONFIRMING = {"route": "refunds", "question": "confirm", "echo": "refund 1002 Desk lamp $42.50"}


@pytest.mark.parametrize(
    "text", ["yes", "Yes please!", "ok go ahead", "yep, refund the lamp", "just do it", "Sí, por favor", "はい"]
)
def test_a_plain_yes(text):
    assert answer(Message(text, ORDERS, CONFIRMING, "refunds")) == "yes"


@pytest.mark.parametrize(
    "text",
    [
        "yes?", "yes but only the mug", "yes if it's today", "yes, tomorrow", "not sure", "don't do it", "yes 500",
        "no, go ahead and keep it", "yes no", "I never said yes", "yes to store credit", "yesterday", "can you confirm",
        "is that correct", "I will confirm", "thanks", "yeah right", "yes 4",
    ],
)  # fmt: skip
def test_what_is_not_a_yes(text):
    assert answer(Message(text, ORDERS, CONFIRMING, "refunds")) not in ("yes", "ok")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("card 4242 4242 4242 4242.", "card [card ending 4242]."),
        ("4242424242424242", "[card ending 4242]"),
        ("4242-4242-4242-4242 12/29", "[card ending 4242] 12/29"),
        ("4242 4242 4242 4242 123", "[card ending 4242] 123"),
        ("amex 3782 822463 10005", "amex [card ending 0005]"),
        ("order 1002 4242 4242 4242 4242", "order 1002 [card ending 4242]"),
        ("408-3078576-1730726 and JD014600006281230704", "408-3078576-1730726 and JD014600006281230704"),
    ],
)
def test_card_numbers_are_masked(text, masked):
    assert sanitise(text) == masked


def test_only_the_new_text_of_a_mail_counts():
    mail = (
        "Hello,\n\nWhere is my order?\n\nBest regards,\nA. Customer\n94107\n\n"
        "On Mon, Jan 4, 2027 at 10:00 Shop <shop@example.com> wrote:\n> We can refund order 1002"
    )
    assert new_text(mail) == "Hello,\n\nWhere is my order?"


def test_runs_of_blank_lines_are_closed_up_before_parsing():
    assert new_text("where is" + " \r\n" * 9000 + "my order") == "where is\n\nmy order"


def test_long_lines_come_back_whole():
    text = "On and on it goes. " * 500 + "Refund 1002.\nIt is broken."
    assert new_text(text) == text


def test_a_request_after_an_early_thanks_is_not_a_signature():
    assert "refund 1002" in new_text("Hi\nThanks\nfor the quick delivery, but the lamp is broken so please refund 1002")


PIECES = ["1002", "the lamp", "yes", "not", "and", ",", "#", "²", "٣", "refund", "2x", "one", "\n", "also", "é"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=12).map(" ".join))
def test_no_text_breaks_the_rules(text):
    with recording() as steps:
        for part in parts_of(Message(new_text(sanitise(text)), ORDERS, CONFIRMING, "refunds", "1002")):
            Engine([rules]).decide(part, QUESTIONS)
    assert not [step for step in steps if "error" in step]
    assert set(pick_items(fold(text), LAMP, {}) or ()) <= {item.id for item in LAMP.items}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("I want to return the ripped jeans", None),
        ("the jeans came ripped at the seam", "damaged"),
        ("my replacement filters arrived broken", "damaged"),
    ],
)
def test_a_products_own_name_is_no_complaint(text, reason):
    assert Message(text, [order("1", ("Ripped Skinny Jeans", 1), ("Replacement Filter", 2))]).reason == reason


def test_a_model_number_is_no_order_number():
    orders = [order("VG-48121", ("Memory Card 256GB", 1))]
    assert Message("no only the 256GB", orders, last_route="refunds").unknown_id is None


def test_thanks_before_a_request_is_no_request_of_its_own():
    message = Message("thx. also the lamp from 1002 isn't my style, can I return it", ORDERS, last_route="tracking")
    assert [(request["route"], request["order_ids"]) for request in requests_in(message, False)] == [
        ("refunds", ["1002"])
    ]
