"""The pages' routes in-process, which is how a deployment runs them: not the dev server, so no open demo."""

import re

import pytest
from sqlalchemy import select
from starlette.applications import Starlette
from starlette.testclient import TestClient

from agent.identity import mint
from agent.pages import queries, routes
from evals.dev_server import SECRET
from tests.chat import Chat, books
from tools import conversations, ledger, tickets
from tools.database import locked, reading
from tools.schema import turns
from tools.shops import shop

SITE = "https://support.test"
MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture
def visitor(configure):
    configure(auth_secret=SECRET)
    return TestClient(Starlette(routes=routes), SITE, headers={"Origin": SITE})


@pytest.fixture
def staff(visitor):
    visitor.post("/console/sign-in", data={"token": mint("lead", "staff")}).raise_for_status()
    return visitor


def log_turn(conversation, **values):
    turn = {"text": "Hm", "reply": "", "route": "agent", "unsure": True, "llm_calls": 0, "cost_usd": 0} | values
    conversations.close_turn(customer_id="demo", conversation_id=conversation, **turn)


def figures(staff):
    return re.findall(r'class="figure">(.*?)<', staff.get("/console").text)


def test_a_deployed_demo_shop_has_no_picker_and_no_demo_sign_in(visitor):
    assert "<select" not in visitor.get("/chat").text
    assert 'name="demo"' not in visitor.get("/console").text
    assert visitor.post("/console/sign-in", data={"demo": "1"}).status_code == 401
    assert visitor.get("/chat/news?customer=demo").status_code == 401


def test_the_cookie_is_guarded_and_signing_out_drops_it(visitor):
    response = visitor.post("/console/sign-in", data={"token": mint("lead", "staff")}, follow_redirects=False)
    assert set(response.headers["set-cookie"].split("; ")) >= {"HttpOnly", "Secure", "SameSite=lax", "Path=/console"}
    assert visitor.get("/console").status_code == 200
    assert visitor.post("/console/sign-out").status_code == 401


@pytest.mark.parametrize("origin", ["https://shop.test", "null", ""])
def test_a_post_needs_our_own_origin(staff, origin):
    Chat().say("My espresso machine is damaged", "yes")
    assert staff.post("/console/refund/1", data={"verdict": "approve"}, headers={"Origin": origin}).status_code == 403
    assert books() == [("1003", 25000, "pending_approval")]


def test_another_origin_reads_nothing_even_where_cors_would_let_it(staff):
    assert staff.get("/console", headers={"Origin": "https://shop.test"}).status_code == 403


def test_news_goes_only_to_the_holder_of_the_token(staff):
    chat = Chat()
    chat.say("My espresso machine is damaged", "yes")
    staff.post("/console/refund/1", data={"verdict": "reject", "note": "It works"})

    def news(*holder):
        return staff.get(f"/chat/news/{chat.id}?customer=demo", headers={"Authorization": f"Bearer {mint(*holder)}"})

    [message] = news("demo", "customer").json()["messages"]
    assert "Their reason: It works" in message["content"]
    assert news("other", "customer").json()["messages"] == news("demo", "guest").json()["messages"] == []
    assert news("demo", "customer", -1).status_code == news("demo", "staff").status_code == 401


def test_guests_need_a_secret(visitor, configure):
    configure(auth_secret=None)
    response = visitor.post("/chat/guest")
    assert (response.status_code, "AUTH_SECRET" in response.text) == (503, True)


def test_a_return_is_received_and_then_paid_by_hand(staff, configure):
    configure(payments="manual")
    Chat().say("I want to return the desk lamp, I no longer want it", "yes")
    assert "/refund/1" in staff.get("/console/returns").text
    staff.post("/console/refund/1", data={"verdict": "received", "amount": "40"})
    assert "/refund/1" not in staff.get("/console/returns").text
    assert "/refund/1" in staff.get("/console/payments").text
    staff.post("/console/refund/1", data={"verdict": "paid"})
    assert (books(), ledger.trail(1)[-1]["actor"]) == ([("1002", 4000, "paid")], "staff:lead")


def test_bad_input_gets_a_reason_and_changes_nothing(staff, each_database):
    Chat().say("My espresso machine is damaged", "yes", "I want to talk to a person")
    for path, form, reason in [
        ("refund/1", {"verdict": "approve", "amount": ""}, "is not an amount"),
        ("refund/1", {"verdict": "approve", "amount": "1,5"}, "is not an amount"),
        ("refund/1", {"verdict": "approve", "amount": "250.01"}, "at most $250.00"),
        ("refund/1", {"verdict": "paid"}, "nothing was changed"),
        ("refund/1", {}, "The verdict must be"),
        (f"refund/{10**30}", {"verdict": "approve"}, "There is no refund"),
        (f"ticket/{10**30}", {"text": "Hi"}, "There is no ticket"),
        ("ticket/1", {"text": " \0"}, "A reply needs"),
        ("learning/after/0/1", {"route": "sales"}, "Pick one of"),
    ]:
        response = staff.post(f"/console/{path}", data=form)
        assert (response.status_code, reason in response.text) == (400, True), form
    assert staff.post("/console/ticket/1", data={"text": "x" * 300_000}).status_code == 413
    assert (books(), queries.ticket(1).status) == ([("1003", 25000, "pending_approval")], "open")


def test_a_reply_to_a_ticket_that_was_just_closed_keeps_its_draft(staff):
    tickets.open_ticket("demo", "thread", "Help")
    tickets.hand_back(1)
    page = staff.post("/console/ticket/1", data={"text": "A careful answer"}).text
    assert "is closed" in page and "A careful answer</textarea>" in page


def test_a_ticket_needs_a_reply_whenever_the_customer_spoke_last(staff):
    chat = Chat()
    chat.say("I want to talk to a person")
    staff.post("/console/ticket/1", data={"text": "Hello"})
    assert "Needs a reply" not in staff.get("/console/tickets").text
    chat.say("Hello to you")
    assert "Needs a reply" in staff.get("/console/tickets").text


def test_a_review_opens_while_the_shop_is_down(staff):
    Chat().say("My espresso machine is damaged", "yes")
    shop.set(None)
    assert "cannot be reached" in staff.get("/console/refund/1").text


def test_paging_shows_every_ticket_once(staff, each_database):
    for number in range(1, 46):
        tickets.open_ticket("demo", str(number), "Help")
        if number % 3 == 0:
            tickets.reply(number, "Hello")
    pages, following = [], ["/console/tickets"]
    while following:
        html = staff.get(following[0]).text
        pages.append([int(id_) for id_ in re.findall(r"/ticket/(\d+)", html)])
        following = re.findall(r'rel="next" href="(.*?)"', html)
    assert pages == [list(range(1, 21)), list(range(21, 41)), list(range(41, 46))]


def test_staff_label_or_skip_what_triage_was_unsure_of(staff):
    for text, unsure in [(MARKUP, True), ("To skip", True), ("Was clear", False)]:
        log_turn("thread", text=text, unsure=unsure)
    page = staff.get("/console/learning").text
    assert "&lt;img" in page and "To skip" in page and "<img" not in page and "Was clear" not in page
    first, second = re.findall(r'action="(/console/learning.*?)"', page)
    staff.post(first, data={"route": "tracking"})
    assert "Nothing is waiting" in staff.post(second, data={"route": "skip"}).text
    with reading() as connection:
        assert connection.scalars(select(turns.c.label).order_by(turns.c.id)).all() == ["tracking", None, None]


def test_the_overview_counts_conversations_and_money(staff, each_database):
    assert figures(staff) == ["–", "–", "None", "$0.00"]
    Chat().say("Where is my order?", "The desk lamp arrived broken", "yes")
    Chat().say("My espresso machine is damaged", "yes", "I want to talk to a person")
    Chat().say("Where is my order?")
    for _ in range(2):
        log_turn("with an LLM", llm_calls=2, cost_usd=0.0021)
    staff.post("/console/refund/2", data={"verdict": "approve", "amount": "200"})
    assert figures(staff) == ["75%", "75%", "$242.50", "$0.0042"]
    assert queries.overview()["routes"] == {"tracking": 2, "refunds": 2, "handoff": 1, "agent": 1}

    log_turn("unpriced", llm_calls=1, cost_usd=None)
    bounced = ledger.get(2)
    with locked() as connection:
        ledger.move(connection, bounced, "failed", "recovery", "provider")
    assert figures(staff) == ["80%", "60%", "$42.50", "Unknown"]
