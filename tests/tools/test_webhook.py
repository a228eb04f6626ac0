import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import select
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from tests.chat import Chat, books
from tests.fakes.loopback import serve
from tools import review, tickets, webhook
from tools.clock import now
from tools.database import reading
from tools.schema import deliveries


@pytest.fixture
def hook(configure):
    hook = SimpleNamespace(status=200, payloads=[], ids=[])

    async def receive(request):
        hook.payloads.append(await request.json())
        hook.ids.append(request.headers["x-delivery-id"])
        return Response(status_code=hook.status)

    with serve(Starlette(routes=[Route("/secret-path", receive, methods=["POST"])])) as url:
        configure(webhook_url=f"{url}/secret-path")
        yield hook


def stored():
    with reading() as connection:
        return connection.execute(select(deliveries)).all()


def test_nothing_is_stored_without_a_url():
    tickets.open_ticket("demo", "thread", "Help")
    assert stored() == []


def test_a_review_and_its_outcome_are_announced_but_not_an_automatic_refund(hook):
    Chat().say("The desk lamp arrived broken", "yes", "My espresso machine is damaged", "yes")
    review.decide(2, "approve", "staff", 20000)
    assert hook.payloads == []  # never sent from within a turn or a decision
    assert (webhook.deliver_due(), webhook.deliver_due()) == (2, 0)
    held, paid = hook.payloads
    assert (held["event"], paid["event"], paid["customer_id"]) == ("refund.pending_approval", "refund.paid", "demo")
    assert paid["data"] == {"id": 2, "order_id": "1003", "amount": 20000, "currency": "USD"}
    assert held["at"] < paid["at"]


def test_a_ticket_is_announced_with_its_contact_and_its_text_stays_text(hook):
    ticket, _ = tickets.open_ticket("guest:1", "thread", "<!channel> a & b")
    tickets.set_contact(ticket.id, "guest@example.com")
    tickets.reply(ticket.id, "Hello")
    tickets.hand_back(ticket.id)
    webhook.deliver_due()
    assert [p["event"] for p in hook.payloads] == ["ticket.opened", "ticket.contact", "ticket.replied", "ticket.closed"]
    assert hook.payloads[0]["text"] == "Ticket 1 opened: &lt;!channel&gt; a &amp; b"
    assert hook.payloads[0]["mrkdwn"] is False
    assert hook.payloads[2]["data"] == {"id": 1, "contact": "guest@example.com", "detail": "Hello"}


@pytest.mark.parametrize("status", [302, 429, 500])
def test_a_failed_delivery_waits_and_is_sent_again_with_the_same_id(hook, monkeypatch, status):
    hook.status = status
    Chat().say("My espresso machine is damaged", "yes")
    assert (webhook.deliver_due(), webhook.deliver_due(), hook.ids) == (0, 0, ["1"])
    assert books() == [("1003", 25000, "pending_approval")]
    hook.status = 200
    monkeypatch.setattr(webhook, "now", lambda: now() + timedelta(seconds=31))
    assert (webhook.deliver_due(), hook.ids) == (1, ["1", "1"])


def test_it_gives_up_after_about_17_hours_and_never_logs_the_url(hook, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    hook.status = 500
    tickets.open_ticket("demo", "thread", "Help")
    times = []
    monkeypatch.setattr(webhook, "now", lambda: times[-1])
    while due := stored()[0].due_at:
        times.append(due)
        webhook.deliver_due()
    assert (len(hook.ids), (times[-1] - times[0]) // timedelta(hours=1), stored()[0].delivered_at) == (12, 17, None)
    assert "try 12 of 12: 500" in caplog.text
    assert "secret-path" not in caplog.text


def test_workers_at_once_send_each_delivery_once(hook, each_database):
    for number in range(12):
        tickets.open_ticket("demo", str(number), "Help")
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda _: webhook.deliver_due(), range(4))) == 12
    assert sorted(map(int, hook.ids)) == list(range(1, 13))
