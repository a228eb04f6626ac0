import csv
import os
import sqlite3
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from rules.errors import InputError
from rules.settings import settings
from tools.database import DEMO_FILE, database, reading, writing
from tools.importing.loader import import_orders
from tools.schema import orders, refunds
from tools.shops import shop

SAMPLE = Path(__file__).parents[2] / "docs" / "orders.csv"
LAMP = {
    "order_id": "1",
    "customer_id": "buyer",
    "placed_at": "2026-12-18",
    "status": "delivered",
    "item": "Lamp",
    "quantity": "1",
    "unit_price": "30.00",
    "currency": "USD",
}
BULBS = {"item": "Bulb", "quantity": "2", "unit_price": "5.00"}
SHOPIFY_MORE = {
    "Name": "#1001",
    "Email": "Buyer@example.com",
    "Created at": "2026-12-18 23:14:00 -0500",
    "Lineitem quantity": "2",
    "Lineitem name": "Bulb",
    "Lineitem price": "5.00",
}
SHOPIFY_FIRST = SHOPIFY_MORE | {
    "Financial Status": "paid",
    "Fulfillment Status": "fulfilled",
    "Currency": "USD",
    "Subtotal": "36.00",
    "Shipping": "6.00",
    "Taxes": "4.00",
    "Total": "46.00",
    "Discount Amount": "4.00",
    "Refunded Amount": "0.00",
    "Lineitem quantity": "1",
    "Lineitem name": "Lamp",
    "Lineitem price": "30.00",
}


@pytest.fixture(autouse=True)
def own_shop(configure, tmp_path):
    configure(database_url=f"sqlite:///{tmp_path / 'own.db'}")


@pytest.fixture
def load(tmp_path):
    """Imports a row for each dict, which says how it differs from `base`."""

    def run(*changes, base=LAMP, **options):
        rows = [base | change for change in changes]
        with (path := tmp_path / "orders.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list({name: None for row in rows for name in row}))
            writer.writeheader()
            writer.writerows(rows)
        return import_orders(path, **options)

    return run


def order():
    return shop().order("buyer", "1") or shop().order("buyer@example.com", "1001")


def shares():
    return {item.name: item.paid for item in order().items}


def everything():
    with reading() as connection:
        return connection.execute(orders.select().order_by(orders.c.id)).all()


def refund_the_lamp():
    lamp = next(item for item in order().items if item.name == "Lamp")
    words = dict.fromkeys(["key", "conversation_id", "description", "rule"], "x")
    with writing() as connection:
        connection.execute(
            refunds.insert().values(
                **words,
                **{"order_id": "1", "order_status": "delivered", "customer_id": "buyer", "action": "refund"},
                **{"items": {lamp.id: 1}, "requested_amount": lamp.paid, "amount": lamp.paid},
                **{"currency": "USD", "status": "paid", "automatic": True},
            )
        )


def test_the_sample_imports_twice_to_the_same_orders(each_database):
    assert import_orders(SAMPLE).orders == 4
    once = everything()
    assert import_orders(SAMPLE).rows == 5
    assert everything() == once
    found = shop().order("c-17", "2001")
    assert (found.paid, found.delivered_at, found.cancellable) == (5747, date(2026, 12, 22), False)
    assert [(item.quantity, item.paid) for item in found.items] == [(1, 4250), (3, 1497)]
    assert [shipment.tracking_number for shipment in found.shipments] == ["1Z999AA10123456784"]


def test_rows_may_be_apart_and_in_any_order(load):
    rows = [
        {"tracking_number": "A1", "final_sale": "Yes"},
        {"order_id": "2"},
        BULBS | {"tracking_number": "B2"},
    ]
    load(*rows)
    before = order()
    load(*reversed(rows))
    assert order() == before
    assert [(item.name, item.final_sale) for item in before.items] == [("Bulb", False), ("Lamp", True)]
    assert len(before.shipments) == 2


@pytest.mark.parametrize("repeated", [True, False])
@pytest.mark.parametrize(
    ("amounts", "paid", "lamp", "bulbs"),
    [
        ({}, 4000, 3000, 1000),
        ({"discount": "8", "tax": "4", "shipping": "5"}, 4100, 2700, 900),
        ({"paid": "32"}, 3200, 2400, 800),
        ({"paid": "47"}, 4700, 3000, 1000),
        ({"paid": "45", "tax": "7", "shipping": "5"}, 4500, 3000, 1000),  # the prices include the tax
        ({"paid": "0", "shipping": "5"}, 0, 0, 0),
    ],
)
def test_amounts_are_for_the_whole_order(load, amounts, repeated, paid, lamp, bulbs):
    load(amounts, BULBS | (amounts if repeated else {}))
    assert (order().paid, shares()) == (paid, {"Lamp": lamp, "Bulb": bulbs})


@hypothesis_settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 9999), min_size=1, max_size=5), st.integers(0, 30_000))
def test_lines_share_what_was_paid_and_never_more(load, prices, paid):
    rows = [{"item": f"Item {n}", "unit_price": f"{price}", "currency": "JPY"} for n, price in enumerate(prices)]
    load(rows[0] | {"paid": f"{paid}"}, *rows[1:])
    assert sum(shares().values()) == min(paid, sum(prices))
    assert all(0 <= share <= price for share, price in zip(shares().values(), prices, strict=True))


@pytest.mark.parametrize(
    ("text", "paid"), [("1.249,50", 124950), ("$1,249.50", 124950), ("1 249,5 USD", 124950), ("12", 1200)]
)
def test_ways_of_writing_money(load, text, paid):
    load({"unit_price": text})
    assert order().paid == paid


@pytest.mark.parametrize("text", ["18.12.2026", "12/18/26", "Dec 18, 2026", "2026-12-18T23:30:00-08:00"])
def test_ways_of_writing_a_date(load, text):
    load({"placed_at": text})
    assert order().placed_at == date(2026, 12, 18)


def test_a_later_row_or_an_option_settles_what_is_ambiguous(load):
    unclear = {"placed_at": "01/02/2026", "unit_price": "1.234"}
    load(unclear, {"order_id": "2", "placed_at": "01/13/2026", "unit_price": "4,99"})
    assert (order().placed_at, order().paid) == (date(2026, 1, 2), 123400)
    load(unclear, dates="dmy", decimal=",")
    assert (order().placed_at, order().paid) == (date(2026, 2, 1), 123400)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"placed_at": "01/02/2026"}], "Line 3, column placed_at: .*--dates dmy"),
        ([{"placed_at": "13/01/2026"}, {"eta": "01/13/2027"}], "Line 4, column eta: .*on line 3"),
        ([{"unit_price": "1.234"}], "Line 3, column unit_price: .*--decimal"),
        ([{"unit_price": "4.9950"}], "too many decimals"),
        ([{"unit_price": "-5"}], "column unit_price"),
        ([{"unit_price": "5-"}], "column unit_price"),
        ([{"unit_price": "€5"}], "not in the order's currency"),
        ([{"quantity": "1.5"}], "column quantity"),
        ([{"order_id": "1.2E+17"}], "column order_id: .*spreadsheet"),
        ([{"tracking_number": "9,40011E+21"}], "column tracking_number"),
        ([{"status": "lost"}], "column status"),
        ([{"customer_id": ""}], "column customer_id"),
        ([{"gift_card": "maybe"}], "column gift_card"),
        ([{"delivered_at": "2026-12-01"}], "before the order was placed"),
        ([{"discount": "31"}], "column discount"),
        ([{"refunded": "31"}], "column refunded"),
        ([{}, BULBS | {"customer_id": "bo"}], "Line 4, column customer_id: .*line 3"),
        ([{"tax": "3"}, BULBS | {"tax": "1"}], "Line 4, column tax"),
        ([{"paid": "30"}, {"item": "Shade", "paid": "30"}], "each row's share"),
        ([{}, {}], "Line 4, column item: .*repeats line 3"),
        ([{}, {"order_id": "#1"}], "both 1 and #1"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(load, rows, message):
    with pytest.raises(InputError, match=message):
        load({"order_id": "0", "unit_price": "7"}, *rows, base=LAMP | {"unit_price": "30"})
    assert everything() == []


def test_columns_that_were_not_read_are_named(load):
    assert load({"Discounts": "5"}).notes == ["These columns were not read: discounts."]


def test_an_order_with_refunds_keeps_its_items(load, each_database):
    load({"status": "shipped"}, BULBS | {"status": "shipped"})
    refund_the_lamp()
    before = order()
    assert "keep their earlier items" in load({"item": "Desk lamp"}, BULBS).notes[0]
    assert (order().items, order().status) == (before.items, "delivered")


@pytest.mark.parametrize(
    "change", [{"customer_id": "bo"}, {"currency": "EUR"}, {"unit_price": "90"}, {"order_id": "#1"}]
)
def test_an_order_with_refunds_cannot_become_another(load, each_database, change):
    load({})
    refund_the_lamp()
    before = everything()
    with pytest.raises(InputError, match="Line 3"):
        load({"order_id": "0"}, change)
    assert everything() == before


def test_outside_refunds_are_forgotten_only_when_the_file_says_so(load):
    load({"refunded": "10"})
    load({})
    assert order().refunded == 1000
    load({"refunded": "0"})
    assert order().refunded == 0


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, ("shipped", 4600, 0, 3000, 1000)),
        ({"Discount Amount": "10.00", "Total": "40.00"}, ("shipped", 4000, 0, 3000, 1000)),  # free shipping
        ({"Total": "42.00"}, ("shipped", 4200, 0, 2700, 900)),  # the prices include the tax
        ({"Lineitem discount": "4.00", "Taxes": "0", "Total": "42"}, ("shipped", 4200, 0, 2600, 1000)),
        ({"Financial Status": "pending", "Fulfillment Status": "unfulfilled"}, ("processing", 0, 0, 0, 0)),
        (
            {"Financial Status": "partially_paid", "Outstanding Balance": "20"},
            ("shipped", 2600, 0, 1500, 500),
        ),
        (
            {"Financial Status": "partially_refunded", "Refunded Amount": "5"},
            ("shipped", 4600, 500, 3000, 1000),
        ),
        (
            {"Financial Status": "refunded", "Cancelled at": "2026-12-19"},
            ("cancelled", 4600, 4600, 3000, 1000),
        ),
    ],
)
def test_shopify_export(load, change, expected):
    report = load(SHOPIFY_FIRST | change, SHOPIFY_MORE, SHOPIFY_FIRST | {"Name": "#1002", "Email": ""}, base={})
    assert (order().status, order().paid, order().refunded, shares()["Lamp"], shares()["Bulb"]) == expected
    assert (order().id, order().placed_at) == ("#1001", date(2026, 12, 18))
    assert (report.orders, report.notes) == (1, ["Orders left out because they have no e-mail address: 1."])


def test_refuses_the_demo_shop_and_a_live_shop(configure):
    for address in None, f"sqlite:///{settings().data_dir}/../data/{DEMO_FILE}":
        configure(database_url=address)
        with pytest.raises(InputError, match="demo shop"):
            import_orders(SAMPLE)
    configure(shop="shopify", shopify_url="http://127.0.0.1:1", shopify_access_token="x")
    with pytest.raises(InputError, match="SHOP=shopify"):
        import_orders(SAMPLE)


def test_others_can_write_until_the_final_copy(load):
    writable = {}
    other = sqlite3.connect(database().url.database, timeout=0)

    def try_to_write(stage, done, total):
        try:
            other.executescript("BEGIN IMMEDIATE; ROLLBACK")
            writable[stage] = True
        except sqlite3.OperationalError:
            writable[stage] = False

    load(*({"order_id": f"{number}"} for number in range(1000)), progress=try_to_write)
    other.close()
    assert writable == {"Reading": True, "Checking": True, "Saving": False}


def test_the_command(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", "from agent.cli import main; main()", "import", SAMPLE, "--decimal", "."],
        env=os.environ | {"DATABASE_URL": settings().database_url},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (0, "Imported 4 orders from 5 rows.\n")
    assert "Saving: 100%" in done.stderr
    assert len(everything()) == 4
