"""Stripe's charges and refunds, as its documentation describes them. Amounts are in Stripe's own units.

    with FakeStripe().running() as stripe:
        configure(**stripe.settings)
        stripe.add_charge("pi_1", 4250)
        stripe.faults.append("lost_reply")
        ...
        assert stripe.refunded("pi_1") == 4250

To try the product against it: python -m tests.fakes.stripe pi_1001=4250 pi_1002=4800:jpy
"""

import argparse
import asyncio
import itertools
import re
import socket
from collections import deque
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from tests.fakes.loopback import serve

API_KEY = "sk_test_fake"

# What can befall a request to create a refund.
FAULTS = (
    "rate_limit",  # 429, and nothing is done
    "conflict",  # 409, and nothing is done
    "unavailable",  # 503 from in front of the API, and nothing is done
    "error_before",  # 500 with no refund made; the key replays the 500 until it expires
    "error_after",  # 500 with the refund made; the key replays the 500 until it expires
    "lost_reply",  # the refund is made, and a 504 comes back at once
    "timeout",  # the refund is made, and the reply takes `delay` seconds
    "slow",  # the refund is made after `delay` seconds; meanwhile its key gets 409
    "pending",  # the refund is made, and stays pending until `settle`
    "declined",  # the refund is made, and has failed
)


class Refusal(Exception):
    def __init__(self, status, code=None, kind="invalid_request_error", message=None):
        self.reply = status, {"error": {"type": kind, "code": code, "message": message or code or kind}}


class FakeStripe:
    def __init__(self):
        self.charges = {}
        self.refunds = []  # oldest first
        self.faults = deque()  # each request to create a refund takes one; None is no fault
        self.read_faults = deque()  # each read takes one: an HTTP status, or None
        self.forbidden = set()  # what a restricted key may not do, such as "POST /v1/refunds"
        self.delay = 30.0
        self.on_refund = lambda refund: None
        self._replies = {}  # idempotency key -> (parameters, reply); no reply while it is being worked on
        self._numbers = itertools.count(1)
        self.app = Starlette(routes=[Route("/v1/{path:path}", self._handle, methods=["GET", "POST"])])

    @contextmanager
    def running(self):
        with serve(self.app) as self.url:
            self.settings = {"payments": "stripe", "stripe_api_key": API_KEY, "stripe_api_base": self.url}
            yield self

    def add_charge(self, payment_id, amount, currency="usd", **fields):
        """Takes the id of a charge, or of a PaymentIntent (pi_...). Returns that of the charge."""
        number, intent = next(self._numbers), payment_id.startswith("pi_")
        charge = {
            "id": f"ch_{number}_{payment_id}" if intent else payment_id,
            "object": "charge",
            "payment_intent": payment_id if intent else None,
            "created": 1_700_000_000 + number,
            "amount": amount,
            "currency": currency.lower(),
            "status": "succeeded",
            "captured": True,
            "disputed": False,
            **fields,
        }
        taken = charge["captured"] and charge["status"] != "failed"
        self.charges[charge["id"]] = {"amount_captured": amount if taken else 0, **charge}
        return charge["id"]

    def add_refund(self, charge_id, amount, status="succeeded", metadata=None):
        """Called directly, this is a refund made in Stripe's dashboard."""
        refund = {
            "id": f"re_{next(self._numbers)}",
            "object": "refund",
            "charge": charge_id,
            "amount": amount,
            "currency": self.charges[charge_id]["currency"],
            "metadata": metadata or {},
        }
        self.refunds.append(refund)
        self.settle(refund["id"], status)
        self.on_refund(refund)
        return refund

    def settle(self, refund_id, status):
        [refund] = [refund for refund in self.refunds if refund["id"] == refund_id]
        refund.update(status=status, **({"failure_reason": "declined"} if status == "failed" else {}))

    def expire_keys(self):
        """A day passes."""
        self._replies = {key: entry for key, entry in self._replies.copy().items() if entry[1] is None}

    def refunded(self, payment_id=None):
        """The money sent back or on its way: for one charge or PaymentIntent, or in all."""
        return sum(
            refund["amount"]
            for refund in self.refunds
            if refund["status"] not in ("failed", "canceled")
            and payment_id in (None, refund["charge"], self.charges[refund["charge"]]["payment_intent"])
        )

    async def _handle(self, request):
        try:
            if request.headers.get("authorization") != f"Bearer {API_KEY}":
                raise Refusal(401, message="Invalid API Key provided")
            if f"{request.method} {request.url.path}" in self.forbidden:
                raise Refusal(403, message="The provided key does not have the required permissions")
            if request.method == "GET":
                status, body = 200, self._read(request.path_params["path"], request.query_params)
            elif request.path_params["path"] == "refunds":
                form = dict(parse_qsl((await request.body()).decode()))
                status, body = await self._once(request.headers.get("idempotency-key") or object(), form)
            else:
                raise Refusal(404, message="Unrecognized request URL")
        except Refusal as refusal:
            status, body = refusal.reply
        return JSONResponse(body, status, {"Stripe-Should-Retry": "false"} if status == 500 else None)

    def _read(self, path, query):
        if self.read_faults and (status := self.read_faults.popleft()):
            raise Refusal(status, kind="api_error")
        if path.startswith("charges/"):
            return self._charge(path.removeprefix("charges/"), missing=404)
        if path not in ("charges", "refunds"):
            raise Refusal(404, message="Unrecognized request URL")
        rows = list(self.refunds) if path == "refunds" else [self._charge(id_) for id_ in list(self.charges)]
        for name in {"charge", "payment_intent"} & set(query):
            if not any(query[name] in (c["id"], c["payment_intent"]) for c in list(self.charges.values())):
                raise Refusal(400, "resource_missing")
            rows = [row for row in rows if row[name] == query[name]]
        if after := query.get("starting_after"):
            rows = rows[: [row["id"] for row in rows].index(after)]
        if not 1 <= (limit := int(query.get("limit", 10))) <= 100:
            raise Refusal(400, "parameter_invalid_integer")
        page = rows[::-1][:limit]
        return {"object": "list", "url": f"/v1/{path}", "data": page, "has_more": len(rows) > limit}

    def _charge(self, id_, missing=400):
        if id_ not in self.charges:
            raise Refusal(missing, "resource_missing", message=f"No such charge: '{id_}'")
        return {**self.charges[id_], "amount_refunded": self.refunded(id_)}

    async def _once(self, key, form):
        fault = self.faults.popleft() if self.faults else None
        assert fault is None or fault in FAULTS, fault
        if fault == "rate_limit":
            raise Refusal(429, "rate_limit")
        if fault == "unavailable":
            raise Refusal(503, kind="api_error")
        earlier, reply = self._replies.get(key, (None, None))
        if fault == "conflict" or (earlier is not None and reply is None):
            raise Refusal(409, "idempotency_key_in_use")
        if earlier not in (None, form):
            raise Refusal(400, kind="idempotency_error")
        if reply is None:
            if "charge" not in form or not re.fullmatch(r"[1-9]\d*", form.get("amount", "1")):
                raise Refusal(400, "parameter_invalid_integer" if "charge" in form else "parameter_missing")
            self._replies[key] = form, None
            if fault == "slow":
                await asyncio.sleep(self.delay)
            try:
                reply = 200, dict(self._create(form, fault))
            except Refusal as refusal:
                reply = refusal.reply
            self._replies[key] = form, reply
        if fault == "timeout":
            await asyncio.sleep(self.delay)
        return Refusal(504, kind="api_error").reply if fault == "lost_reply" else reply

    def _create(self, form, fault):
        if fault == "error_before":
            raise Refusal(500, kind="api_error")
        charge = self._charge(form["charge"])
        left = charge["amount_captured"] - charge["amount_refunded"]
        if charge["disputed"]:
            raise Refusal(400, "charge_disputed")
        if not left:
            raise Refusal(400, "charge_already_refunded")
        if (amount := int(form.get("amount", left))) > left:
            raise Refusal(400, message="Refund amount is greater than unrefunded amount on charge")
        metadata = {name[9:-1]: value for name, value in form.items() if name.startswith("metadata[")}
        status = {"pending": "pending", "declined": "failed"}.get(fault, "succeeded")
        refund = self.add_refund(charge["id"], amount, status, metadata)
        if fault == "error_after":
            raise Refusal(500, kind="api_error")
        return refund


def main():
    parser = argparse.ArgumentParser(description="A stand-in for Stripe on loopback. It moves no money.")
    parser.add_argument("payments", nargs="*", metavar="ID=AMOUNT[:CURRENCY]", help="pi_1=4250 is 42.50 USD")
    parser.add_argument("--port", type=int, default=12111)
    arguments = parser.parse_args()
    fake = FakeStripe()
    for payment in arguments.payments:
        if not (match := re.fullmatch(r"(\S+)=(\d+)(?::([A-Za-z]{3}))?", payment)):
            parser.error(f"{payment!r} is not like pi_1001=4250 or ch_7=4800:jpy (amounts in minor units)")
        fake.add_charge(match[1], int(match[2]), match[3] or "usd")
    fake.on_refund = lambda r: print(f"{r['id']}: {r['amount']} {r['currency']} of {r['charge']}", flush=True)
    with socket.create_server(("127.0.0.1", arguments.port)) as listener, suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        print(f"PAYMENTS=stripe STRIPE_API_KEY={API_KEY} STRIPE_API_BASE={address}", flush=True)
        uvicorn.Server(uvicorn.Config(fake.app, log_level="warning")).run([listener])


if __name__ == "__main__":
    main()
