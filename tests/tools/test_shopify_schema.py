"""Holds every request to Shopify's published schema, which .ci/fetch-shopify-schema downloads."""

import gzip
import json

import pytest
from graphql import (
    NoDeprecatedCustomRule,
    OperationDefinitionNode,
    build_client_schema,
    parse,
    specified_rules,
    validate,
)

from tests.fakes.shopify import FakeShopify
from tests.fakes.shopify_graphql import MAX_COST, Operation
from tools.payments import Payout, payments
from tools.shopify_admin import API_VERSION, DOCUMENT, ORDERS_PER_PAGE
from tools.shops import shop

NAMES = [node.name.value for node in parse(DOCUMENT).definitions if isinstance(node, OperationDefinitionNode)]


@pytest.fixture(scope="module")
def schema(pytestconfig):
    path = pytestconfig.rootpath / ".tools" / "shopify" / f"admin_{API_VERSION}.json.gz"
    if not path.exists():
        pytest.skip("run .ci/fetch-shopify-schema to download Shopify's schema")
    return build_client_schema(json.loads(gzip.decompress(path.read_bytes()))["data"], assume_valid=True)


def operation(name):
    variables = {"first": ORDERS_PER_PAGE, "key": "key-1"}
    return Operation({"query": DOCUMENT, "operationName": name, "variables": variables})


def test_every_operation_is_valid_and_uses_nothing_deprecated(schema):
    assert validate(schema, parse(DOCUMENT), [*specified_rules, NoDeprecatedCustomRule]) == []


def test_every_operation_runs_on_the_schema_with_the_variables_that_we_send(schema, configure, tmp_path):
    with FakeShopify(schema).running() as shopify:
        configure(database_url=f"sqlite:///{tmp_path / 'shop.db'}", **shopify.settings)
        node = shopify.add_order("#1001", "7001", "66.0", disputes=[{"status": "WON"}])
        shopify.add_transaction(node, "66.0")
        shopify.add_parcel(node, "1Z1", eta="2026-11-09", status="CANCELLED")
        for n in range(6):
            shopify.add_line(node, f"Mug {n}", "11.0", discounts=["1.0"], taxes=["1.0"])
        shop().check()
        [order] = shop().orders("7001")
        assert shop().cancel(order)
        payout = Payout("key-1", order, payments().charges(order)[0].id, order.paid, "USD")
        assert payments().pay(payout).status == payments().find(payout).status == "paid"
    assert {name for name, _, _ in shopify.requests} == set(NAMES)


def test_refunds_carry_the_idempotent_directive():
    """Shopify requires it, but the schema cannot say so."""
    refunding = [operation(name) for name in NAMES if "refundCreate" in operation(name).fields]
    assert [request.idempotency_key() for request in refunding] == ["key-1"]


@pytest.mark.parametrize("name", NAMES)
def test_no_operation_costs_more_than_shopify_allows(name):
    assert 0 < operation(name).cost() <= MAX_COST
