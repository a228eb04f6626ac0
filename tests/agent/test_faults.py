"""A fault is paid for with nothing sent back, so it must cover only what the customer blamed."""

import pytest

from rules.orders import Item, Order
from tests.chat import Chat, books
from tools.clock import now
from tools.review import decide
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
        ["the board is split", "and I want to return the knife too", "yes", "yes"],
        ["the board is split", "yes and the knife as well", "yes", "don't need it", "yes"],
        ["the board wasn't in the box. knife came but I'd like to send it back", "yes", "yes"],
        ["I don't want the knife", "oh and the board is cracked", "yes", "yes"],
        ["the board is split", "oh and add the knife too, don't need it", "yes", "yes"],
        ["the board and the knife are broken", "wait the knife works. still don't want it", "yes", "yes"],
        ["refund the board and the knife", "board's got a crack, knife is too big", "yes", "yes"],
        ["The board was missing. And we don't need the knife after all", "yes", "yes"],
        ["refund for the board (cracked) and the knife (we got given one)", "yes", "don't need it", "yes"],
        ["I don't want the knife", "oh and the board is cracked too", "yes", "yes"],
    ],
)
def test_one_items_fault_does_not_pay_for_another(messages):
    buyer_of(BOARD, KNIFE).say(*messages)
    assert books() == [BOARD_PAID, KNIFE_RETURNED]


def test_a_fault_that_is_taken_back_pays_for_nothing():
    reply = buyer_of(BOARD, KNIFE).say("the board is split", "sorry the board is fine, I want to return the knife")
    assert "open a return for Bread Knife" in reply


@pytest.mark.parametrize(
    "messages",
    [
        ["refund the board and the knife, both are broken"],
        ["the board is split", "the knife is broken too"],
        ["the board is split, the knife too. refund please"],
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
        (Item("pens", "Markers, Black, 12/Box", 4, 4000), "2 of the markers are broken", 2000),
        (Item("pens", "Ballpoint Pens, Dozen", 4, 4000), "a pen is broken", 1000),
        (Item("tape", "Magic Tape, 6 Rolls", 3, 3000), "1 roll of tape was crushed", 1000),
        (Item("gloves", "Gloves, 10 Boxes/Case", 2, 9000), "one box of gloves was torn", 4500),
        (Item("cup", "Trainer Cup", 3, 1800), "refund all 3 cups, one's cracked and she hates the others", 1800),
        (Item("rub", "Hand Rub 500ml Tray/20", 1, 9200), "hand rub came damaged, a few bottles leaking", 9200),
        (Item("soap", "Soap Concentrate 64oz CS6", 1, 8900), "a bottle of soap leaked", 8900),
        (Item("cup", "Trainer Cup", 3, 1800), "you sent 2 cups, I paid for 3. an item is missing", 1200),
        (Item("beans", "Crema Beans 6 x 1kg", 2, 8800), "one bag of beans had split open", 4400),
        (Item("lids", "Sip Lids (10 x 100)", 2, 3600), "one of the lids was crushed", 1800),
        (Item("bulb", "Bulb", 2, 800), "return the bulbs, our lamp broke so I have no use for them", 800),
        (Item("string", "Strings", 2, 800), "the set of strings is rusty", 800),
        (Item("hedge", "Box Hedging, 10 Plants", 4, 8800), "3 of the box plants came dead", 6600),
        (Item("soil", "Grow Bag 38L 4-for Deal", 3, 4200), "2 grow bags arrived torn", 2800),
        (TONIC, "two bottles of tonic were smashed", 1200),
    ],
)
def test_staff_price_a_fault_that_may_cover_less_than_was_read(item, text, most):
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


@pytest.mark.parametrize(
    "messages",
    [
        ["the board is split", "actually just refund the whole lot, I'm done with knife work"],
        ["thought the knife was broken but it was only stiff. board is split tho"],
        ["refund the board as it's split, and the knife as my son no longer cooks"],
        ["sharpener snapped so I have no use for the knife either. refund the two of them"],
        ["sharpener - broken. knife - dont need. refund pls"],
        ["sharpener is dead and I don't want the knife. refund both", "the sharpener"],
        ["the knife is bent", "actually the blade works now. I'd rather send back the board instead"],
        ["board broken knife not needed refund pls", "board and knife"],
    ],
)
def test_what_was_never_blamed_is_never_paid_at_once(messages):
    buyer_of(BOARD, KNIFE).say(*messages, "yes")
    assert [row for row in books() if row[2] == "paid"] in ([], [BOARD_PAID])


@pytest.mark.parametrize("correction", ["sorry 2 not 3", "wait, 2 of those 3 are actually ok"])
def test_a_corrected_count_is_never_paid_as_first_quoted(correction):
    buyer_of(Item("mug", "Mug", 4, 2800)).say("3 mugs arrived chipped", correction, "yes")
    assert ("2001", 2100, "paid") not in books()


@pytest.mark.parametrize("mail", ["Yes please\n- only the board", "Yes\nThanks,\nbut wait, don't do it yet"])
def test_a_condition_below_the_yes_is_no_signature(mail):
    buyer_of(BOARD, KNIFE).say("the board and the knife are broken", mail)
    assert books() == []


def test_a_products_name_is_not_respelt_into_a_fault():
    assert "as it's damaged" not in buyer_of(Item("nut", "Nut cracker", 1, 2400)).say(
        "I want to return the nut cracker"
    )


def test_keeping_the_only_item_in_hand_drops_the_request():
    assert "won't go ahead" in buyer_of(BOARD, KNIFE).say("I don't want the knife", "no actually ill keep the knife")


@pytest.mark.parametrize("yes", ["yes, one bottle", "yes please, two bottles were broken", "yes, a few of them"])
def test_a_yes_that_counts_pieces_does_not_pay_for_the_pack(yes):
    buyer_of(WINE).say("the mixed case arrived smashed", yes, "yes")
    assert books() == [("2001", 7200, "pending_approval")]
