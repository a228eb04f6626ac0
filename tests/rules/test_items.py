import pytest

from rules.items.choice import pick_in_answer, pick_items
from rules.items.parts import may_mean_a_part
from rules.items.remarks import set_apart_unwanted
from rules.reading.text import plain
from tests.rules.test_message import LAMP as ORDER
from tests.rules.test_message import order

LAMP, BULB, MUG = "Desk lamp", "Light bulb, warm white", "Mug"
BOTH = {LAMP: 1, BULB: 3}


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("it's broken", None),
        ("two of the 3 bulbs and a mug are cracked", {BULB: 2, MUG: 1}),
        ("every one of the bulbs is cracked", {BULB: 3}),
        ("refund for the lamp and the mugs", {LAMP: 1, MUG: 2}),
        ("the lamp is fine but the bulbs are broken", {BULB: 3}),
        ("I ordered a lamp and mugs. The lamp is broken", {LAMP: 1}),
        ("the lamp came broken and I also got bulbs with it", {LAMP: 1}),
        ("the lamp doesn't work even with the new bulbs", {LAMP: 1}),
        ("the bulbs for my lamp are broken", {BULB: 3}),
        ("the lamp is broken, the mugs too", {LAMP: 1, MUG: 2}),
        ("I don't want the lamp", {LAMP: 1}),
        ("returning the desk lamp dont like it", {LAMP: 1}),
        ("the lamp never lit up", {LAMP: 1}),
        ("the lamp works fine, I just don't want it", {LAMP: 1}),
        ("refund 1002, it's broken. The mugs are fine", BOTH),
        ("everything but the mugs", BOTH),
    ],
)
def test_a_first_choice(text, picked):
    assert pick_items(plain(text), ORDER, {}) == picked


@pytest.mark.parametrize(
    "text",
    [
        "only the lamp",
        "no the lamp",
        "no bulbs just lamp",
        "bulbs no, lamp yes",
        "leave the bulbs off, they work",
        "don't need the bulbs refunded",
        "nothing wrong with the bulbs",
        "I never said the bulbs",
        "the bulbs aren't broken",
        "hang on the bulbs work",
        "hang on bulbs are fine it's just the lamp",
    ],
)
def test_a_correction_that_leaves_the_lamp(text):
    assert pick_items(plain(text), ORDER, BOTH) == {LAMP: 1}


@pytest.mark.parametrize(
    ("text", "current", "picked"),
    [
        ("the mugs too", {LAMP: 1}, {LAMP: 1, MUG: 2}),
        ("no, only the mugs", {LAMP: 1}, {MUG: 2}),
        ("not the lamp, the mugs", {LAMP: 1}, {MUG: 2}),
        ("just one", {BULB: 3}, {BULB: 1}),
        ("one of the bulbs is fine", BOTH, {LAMP: 1, BULB: 2}),
    ],
)
def test_other_corrections(text, current, picked):
    assert pick_items(plain(text), ORDER, current) == picked


@pytest.mark.parametrize("text", ["box only had the lamp and mugs no bulbs", "got the lamp but the bulbs are missing"])
def test_what_a_short_parcel_lacked(text):
    assert pick_items(plain(text), ORDER, {}, came_short=True) == {BULB: 3}


TEA = order(
    "1",
    *[("Glass Teapot", 1), ("Tea Glass", 6), ("Earl Grey Loose Leaf", 2), ("Mug, Blue", 2), ("Mug, Green", 2)],
    *[("Burr Grinder", 1), ("Grinder Cleaning Brush", 1), ("Matcha 30g", 2), ("Matcha Whisk", 1)],
    *[("Ethiopia Beans", 3), ("Aero Coffee Maker", 1), ("Aero Filters", 1)],
)


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("4 of the tea glasses are fine but 2 are broken", {"Tea Glass": 2}),
        ("the tea glasses, 2 broken. refund those", {"Tea Glass": 2}),
        ("one blue mug is fine but the other is broken", {"Mug, Blue": 1}),
        ("the blue mug is chipped", {"Mug, Blue": 1}),
        ("no the green one sorry", {"Mug, Green": 1}),
        ("the mugs are all smashed", {"Mug, Blue": 2, "Mug, Green": 2}),
        ("the teapot is lovely but the earl grey is stale", {"Earl Grey Loose Leaf": 2}),
        ("the lid of the glass pot is cracked", {"Glass Teapot": 1}),
        ("the grinder is dead", {"Burr Grinder": 1}),
        ("cancel one of the matcha tins", {"Matcha 30g": 1}),
        ("cancel the whisk but keep the matcha", {"Matcha Whisk": 1}),
        ("one of the bags of ethiopian was split open", {"Ethiopia Beans": 1}),
        ("of the six tea glasses, five are fine and one is broken", {"Tea Glass": 1}),
        ("a couple of tea glasses arrived broken", {"Tea Glass": 2}),
        ("half of the tea glasses were damaged", {"Tea Glass": 3}),
        ("two blue mugs and one green mug are stained", {"Mug, Blue": 2, "Mug, Green": 1}),
        ("a few tea glasses are chipped. 3", {"Tea Glass": 3}),
        ("cancel the teapot order", None),
        ("a few tea glasses are chipped", {}),
        ("9 tea glasses are cracked", {}),
        ("my aero is cracked", {}),
        ("one mug is fine but the other is broken", {}),
    ],
)
def test_products_that_share_words(text, picked):
    assert pick_items(plain(text), TEA, {}) == picked


def test_a_short_count():
    assert pick_items("i ordered 6 tea glasses and only got 4", TEA, {}, came_short=True) == {"Tea Glass": 2}


PETS = order(
    "PP-4011",
    *[("Flexi Retractable Leash 16 ft, Black", 1), ("Quilted Dog Coat, Red", 1), ("Timothy Hay 90 oz", 2)],
    *[("Salmon Wet Cat Food, 3 oz Can", 12), ("Turkey Wet Cat Food, 3 oz Can", 12), ("Nylabone Power Chew", 3)],
)
LEASH, COAT, HAY, SALMON, TURKEY, CHEW = (item.id for item in PETS.items)


@pytest.mark.parametrize(
    ("text", "current", "picked"),
    [
        ("Leash handle is cracked", {}, {LEASH: 1}),
        ("my dog snapped the leash", {}, {LEASH: 1}),
        ("one bag of hay was mouldy", {}, {HAY: 1}),
        ("he won't eat the hay, so I'd like to return both bags", {}, {HAY: 2}),
        ("2 salmon tins and the coat were damaged", {}, {SALMON: 2, COAT: 1}),
        ("can I return the turkey ones? she loves the salmon", {}, {TURKEY: 12}),
        ("take the coat off my order, still want the leash", {}, {COAT: 1}),
        ("return the coat from my other order", {}, {COAT: 1}),
        ("return the salmon. sorry I meant the turkey ones", {}, {TURKEY: 12}),
        ("no, the LEASH not coat", {COAT: 1}, {LEASH: 1}),
        ("yes to both", {LEASH: 1, COAT: 1}, {LEASH: 1, COAT: 1}),
        ("both are broken", {}, {}),
        ("actually just counted again its 5", {SALMON: 4}, {SALMON: 5}),
    ],
)
def test_names_as_catalogues_write_them(text, current, picked):
    assert pick_items(plain(text), PETS, current) == picked


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("ordered 3 nylabones got 1", {CHEW: 2}),
        ("only 2 of the 3 nylabones were in the box", {CHEW: 1}),
        ("the leash came without its clip", {LEASH: 1}),
        ("hay came but no leash in the box", {LEASH: 1}),
        ("no the coat is fine. 2 nylabones are missing", {CHEW: 2}),
    ],
)
def test_what_came_is_not_refunded_as_missing(text, picked):
    assert pick_items(plain(text), PETS, {}, came_short=True) == picked


def test_a_correction_is_not_read_as_what_is_missing():
    assert pick_items("no not the coat, the leash", PETS, {COAT: 1}, came_short=True) == {LEASH: 1}


def test_naming_the_item_keeps_the_count_given_before():
    assert pick_in_answer("turkey", "3 cans were burst. turkey", PETS, came_short=False) == {TURKEY: 3}
    assert pick_in_answer("2 turkey", "3 cans were burst. 2 turkey", PETS, came_short=False) == {TURKEY: 2}


@pytest.mark.parametrize(
    ("text", "partial"),
    [
        ("zip broken, refund it", True),
        ("buckle in order PP-4011 snapped", True),
        ("quilted lining came torn", True),
        ("PP-4011 came broken", False),
        ("my order arrived smashed to bits", False),
        ("refund PP-4011. damaged", False),
        ("I want a refund. It's damaged", False),
    ],
)
def test_a_fault_is_the_whole_orders_only_if_the_text_says_so(text, partial):
    assert may_mean_a_part(plain(text), PETS, faulty=True) is partial


CLOTHES = order(
    "HW48010",
    *[(f"Wrap Dress - {colour} / Size {size}", 1) for colour in ("Black", "Red") for size in (10, 12)],
    *[("Slim Jeans - W32 L32", 1), ("Slim Jeans - W34 L32", 1), ("Jumper, Small", 1), ("Jumper, Medium", 1)],
    *[("Chelsea Boots - UK 5", 1), ("Chelsea Boots - UK 5.5", 1), ("Skirt - Size 12", 1), ("Ankle Socks 5 Pack", 3)],
    *[("HDMI 2.1 Cable, 6 Feet", 3), ("HDMI 2.1 Cable, 10 Feet", 2)],
)
BLACK_10, BLACK_12, RED_10, RED_12, W32, W34, SMALL, MEDIUM, UK_5, UK_5_5, SKIRT, SOCKS, SHORT, LONG = (
    item.id for item in CLOTHES.items
)


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("return the red dress in size 12", {RED_12: 1}),
        ("return the red 12 and the black 10", {RED_12: 1, BLACK_10: 1}),
        (
            "keeping the red dress in a 12, the other three dresses are coming back",
            dict.fromkeys([BLACK_10, BLACK_12, RED_10], 1),
        ),
        ("send back the 32 waist jeans", {W32: 1}),
        ("return the jeans", {}),
        ("return both pairs of jeans", {W32: 1, W34: 1}),
        ("the jumper is too small", {}),
        ("got the jumper in S and M, the M is going back", {MEDIUM: 1}),
        ("the small jumper is fine, return the other one", {MEDIUM: 1}),
        ("return the 5.5 boots", {UK_5_5: 1}),
        ("return the size 5 boots", {UK_5: 1}),
        ("return 2 of the 6 foot cable and 1 of the 10 foot", {SHORT: 2, LONG: 1}),
        ("bought 3 packs of socks but only need 2", {SOCKS: 1}),
    ],
)
def test_variants_of_one_product(text, picked):
    assert pick_items(plain(text), CLOTHES, {}) == picked


def test_what_is_kept_or_merely_alike_is_left_out():
    garden = order("1", ("Sunflower Seed, 10 lb", 3), ("Bird Feeder", 1), ("PVA Glue", 2))
    assert pick_items("one bag of bird seed was full of moths", garden, {}) == {"Sunflower Seed, 10 lb": 1}
    assert "PVA Glue" not in pick_items("return everything apart from the glue", garden, {})


def test_a_size_alone_answers_which_item():
    assert pick_in_answer("the 5.5", "return the boots. the 5.5", CLOTHES, came_short=False) == {UK_5_5: 1}


@pytest.mark.parametrize("item", [*CLOTHES.items, *PETS.items, *TEA.items], ids=lambda item: item.name)
def test_an_items_button_picks_that_item_alone(item):
    owner = next(one for one in (CLOTHES, PETS, TEA) if item in one.items)
    assert pick_in_answer(plain(item.name), f"one is broken. {plain(item.name)}", owner, False) == {item.id: 1}


@pytest.mark.parametrize(
    ("text", "returned"),
    [
        ("The small jumper arrived with a stain and the skirt is just too long", "the skirt is just too long"),
        ("skirt doesnt fit and the small jumper has a busted zip", "skirt doesnt fit"),
        ("the skirt pinches and the small jumper is torn", ""),
    ],
)
def test_only_the_faulty_item_is_paid_for_at_once(text, returned):
    split = set_apart_unwanted(plain(text), CLOTHES, {})
    faulty, unwanted = (". ".join(remark.text for remark in remarks) for remarks in split)
    assert (pick_items(faulty, CLOTHES, {}), unwanted) == ({SMALL: 1}, returned)


@pytest.mark.parametrize(
    ("text", "picked"),
    [
        ("bought 2 sets of the panels in 52x84, one set arrived torn", {"Panel - 52x84": 1}),
        ("return the 96 inch panels", {"Panel - 52x96": 2}),
        ("2 mugs chipped, one of each colour", {"Mug - Sage": 1, "Mug - Navy": 1}),
        ("ordered 4 candles as gifts and 1 has no wick", {"Candle": 1}),
        ("ordered 4 candles, how do I send one back", {}),
    ],
)
def test_the_number_ordered_is_not_the_number_claimed(text, picked):
    home = order(
        "1", *[(name, 2) for name in ("Panel - 52x84", "Panel - 52x96", "Mug - Sage", "Mug - Navy")], ("Candle", 4)
    )
    assert pick_items(plain(text), home, {}) == picked


@pytest.mark.parametrize(
    ("text", "came_short"),
    [
        ("The zip is banjaxed on the coat. The leash is deadly", False),
        ("the leash snapped the coat is lovely and the hay is fine", False),
        ("the hay ruined the coat", False),
        ("both bottles of fish oil are expired", False),
        ("the coat came but no scarf", True),
    ],
)
def test_what_can_be_read_in_two_ways_is_asked_about(text, came_short):
    assert pick_items(plain(text), PETS, {}, came_short) == {}


@pytest.mark.parametrize(("text", "faulty"), [("return the perfume", False), ("you sent the wrong item", True)])
def test_an_item_that_we_cannot_place_is_not_the_whole_order(text, faulty):
    assert may_mean_a_part(plain(text), PETS, faulty)


@pytest.mark.parametrize(
    "template",
    [
        "{some} towels out of {all} have a hole",
        "{some} of the {all} towels are torn",
        "ordered {all} towels and {some} are torn",
        "bought {all} towels, {some} came stained",
        "got my {all} towels but {some} of them are torn",
        "out of {all} towels {some} were torn",
        "the towels came. {some} torn",
        "I paid for {all} towels and want a refund for {some}",
        "of my {all} towels, send back {some}",
        "{some}/{all} towels torn",
        "{some} of the small towels showed up torn",
        "Bought {all} towels. {some} frays, the rest don't",
        "I have {some} unopened packs of the towels left, and the candle",
    ],
)
@pytest.mark.parametrize(("some", "count"), [("1", 1), ("two", 2), ("3", 3)])
def test_part_of_a_line_is_never_taken_for_all_of_it(template, some, count):
    towels = order("1", ("Bath Towel - Grey", 4), ("Candle", 1))
    assert pick_items(plain(template.format(some=some, all=4)), towels, {}).get("Bath Towel - Grey", count) == count
