"""The graph in-process. Most conversations are data, in evals/data/conversations."""

import asyncio
import os
import socket
import subprocess
from dataclasses import replace

import pytest

from agent import replies
from agent.graph import graph
from evals.dev_server import BIN
from rules.engine.training import Example
from rules.errors import InputError
from rules.learning import corpus
from rules.orders import Item
from rules.settings import settings
from tests.chat import Chat, books
from tests.fakes.openai import calls
from tools import conversations, erasure, schema, tickets
from tools.database import writing
from tools.review import decide
from tools.shops import shop
from tools.shops.demo import demo_orders
from tools.shops.local import save


def test_a_first_turn_needs_no_checkpointer_and_no_customer():
    question = {"messages": [("user", "Where is my order?")]}
    for state in (graph.invoke(question), asyncio.run(graph.ainvoke(question))):
        assert set(state) == {"messages", "decisions", "history"}
        assert "https://www.ups.com/track?tracknum=1Z999AA10123451001" in state["messages"][-1].text
        assert state["decisions"]["intent"]["value"] == "tracking"
        assert (state["history"]["summary"]["llm_calls"], state["history"]["summary"]["cost_usd"]) == (0, 0)


def test_anothers_order_and_no_order_get_the_same_reply():
    assert Chat().say("refund order 1007") == Chat().say("refund order 9999")


def test_on_a_shops_own_data_nobody_is_signed_in_by_default(each_database):
    assert "sign in" in Chat(customer=None).say("Where is order 1001?")


def test_a_yes_after_an_unanswered_correction_pays_nothing():
    chat = Chat()
    chat.say("refund 1002, it's broken")
    chat.graph.invoke({"messages": ["only the lamp", "yes"]}, **chat.run)
    assert books() == []


def test_a_product_that_could_be_either_of_two_is_asked_about():
    [order] = [order for order in demo_orders() if order.id == "1002"]
    save([replace(order, id="7007", customer_id="two", items=(*order.items, Item("f", "Floor lamp", 1, 0)))])
    chat = Chat("two")
    assert "Which item" in chat.say("my lamp is cracked")
    assert "$42.50 for Desk lamp from" in chat.say(chat.state["messages"][-1].additional_kwargs["ui"]["buttons"][0])


def test_only_the_faulty_item_is_paid_for_at_once():
    Chat().say("The lamp is cracked and I don't want the bulbs", "yes", "yes")
    assert books() == [("1002", 4250, "paid"), ("1002", 1497, "awaiting_return")]


@pytest.mark.parametrize(
    "text",
    [
        "If the lamp turns out to be faulty can I get a refund?",
        "the box was damaged but the lamp is fine. I just don't want it anymore",
        "I dropped the lamp and it cracked, refund please",
        "the extension lead in order 1002 is broken",
        "order 1002: the cable is broken",
    ],
)
def test_what_is_no_clear_claim_pays_nothing_on_a_yes(text):
    Chat().say(text, "yes")
    assert "paid" not in [status for _, _, status in books()]


def test_a_thread_forgets_its_quote_when_the_customer_changes():
    chat = Chat()
    chat.say("refund 1002, it's broken")
    chat.run["context"] = {"customer_id": "demo-new"}
    chat.say("yes")
    assert books() == []


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "only read text"),
        ([{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}], "only read text"),
        ("refund " * 150_000, "too long"),
    ],
    ids=["empty", "image", "1 MB"],
)
def test_an_unreadable_message_gets_a_clear_reply_and_loses_nothing(llm, content, expected):
    chat = Chat()
    assert expected in chat.say("refund the lamp, it's broken", content)
    assert all(len(message.text) < 3000 for message in chat.state["messages"])
    chat.say("yes")
    assert (books(), llm.requests) == ([("1002", 4250, "paid")], [])


def test_content_blocks_and_unstorable_characters_are_read_as_text(each_database):
    assert "Order 1001" in Chat().say([{"type": "text", "text": "where is\x00 1001?"}])


def test_a_request_at_the_end_of_3000_words_is_understood():
    chat = Chat()
    assert "1002" in chat.say(
        "We had a lovely week at the seaside with the whole family. " * 250 + "Please refund order 1002"
    )
    assert chat.route == "refunds"


@pytest.mark.parametrize(
    "text", ["¿Dónde está mi pedido 1001?", "Wo ist meine Bestellung 1001?", "注文1001はどこですか"]
)
def test_in_another_language_the_number_is_found_and_the_llm_replies(llm, text):
    llm.script = ["Un momento, por favor."]
    chat = Chat()
    assert chat.say(text) == "Un momento, por favor."
    assert chat.state["decisions"]["order"]["value"] == {"order_id": "1001"}
    assert "customer's language" in llm.requests[0]["messages"][0]["content"]


def test_a_ticket_holds_the_conversation_and_staff_silence_the_bot(each_database):
    chat = Chat()
    chat.say("where is 1001", "my card is 4242 4242 4242 4242, let me talk to a person")
    ticket = tickets.current("demo", chat.id)
    said = [line.text for line in conversations.transcript("demo", chat.id) if line.speaker == "customer"]
    assert said == ["where is 1001", ticket.subject]
    assert "4242 4242" not in ticket.subject + str(chat.state)

    tickets.reply(ticket.id, "How can I help?")
    assert chat.say("refund 1002") == "How can I help?"
    assert chat.say("hello?") == "hello?"
    tickets.hand_back(ticket.id)
    assert "Order 1001" in chat.say("where is 1001")


def test_a_guest_is_asked_how_to_reach_them(configure, database_url):
    configure(database_url=database_url)
    chat = Chat(customer=None)
    assert "e-mail" in chat.say("I want to talk to a human")
    chat.say("sure, guest@example.com")
    assert tickets.current(f"guest:{chat.id}", chat.id).contact == "guest@example.com"


def test_a_reviews_outcome_is_told_once_in_whichever_thread_comes_next():
    Chat().say("refund 1003, it's broken", "yes")
    decide(1, "approve", "tester", amount=8000)
    chat = Chat()
    chat.say("hello", "thanks")
    assert sum("$80.00" in message.text for message in chat.state["messages"]) == 1


def test_forgetting_a_customer_keeps_the_amounts(each_database):
    chat, other = Chat(), Chat("demo-new")
    chat.say("refund the lamp, it's broken", "yes", "get me a human")
    other.say("hello")
    erasure.forget("demo")
    assert (conversations.transcript("demo", chat.id), tickets.current("demo", chat.id)) == ([], None)
    assert erasure.threads_to_erase() == [chat.id]
    assert conversations.transcript("demo-new", other.id)
    assert books() == [("1002", 4250, "paid")]


def test_forgetting_takes_labelled_messages_out_of_the_training_data():
    Chat().say("where is my order")
    with writing() as connection:
        connection.execute(schema.turns.update().values(label="tracking"))
    folder = corpus.own_folder(settings())
    corpus.write_tickets([Example("where is my order", "tracking"), Example("another's", "agent")], folder)
    erasure.forget("demo")
    assert corpus.read_tickets([folder / corpus.TICKETS]) == [Example("another's", "agent")]


def test_a_shop_that_is_down_costs_one_apology(monkeypatch):
    chat = Chat()
    chat.say("refund the lamp, it's broken")
    with monkeypatch.context() as patch:
        patch.setattr(shop(), "order", lambda *_: 1 / 0)
        assert "try again" in chat.say("yes")
    assert books() == []
    chat.say("yes", "yes")
    assert books() == [("1002", 4250, "paid")]


def test_replies_follow_the_shops_locale_and_file(configure, tmp_path):
    (tmp_path / "ours.yaml").write_text("refund.confirm: Einverstanden?")
    configure(shop_locale="de-DE", replies_file=tmp_path / "ours.yaml")
    reply = Chat().say("refund the lamp, it's broken")
    assert "42,50\xa0$" in reply and reply.endswith("Einverstanden?")


@pytest.mark.parametrize("cached", [True, False])
def test_with_the_model_hub_unreachable(tmp_path, cached):
    Chat().say("warm the cache up")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "GLINER_MODEL": "off"}
        env |= {"DATA_DIR": str(settings().data_dir)} if cached else {"HF_HOME": str(tmp_path / "empty")}
        said = "Where is my order?\nrefund the lamp, it's broken\nyes\nDo you sell hats?\n"
        run = subprocess.run(
            [BIN / "support-graph", "chat"], input=said, env=env, cwd=tmp_path, capture_output=True, text=True
        )
    assert "Order 1001" in run.stdout and "refunded $42.50" in run.stdout
    assert run.stderr.count("Running without the local model") == (0 if cached else 1)


def test_talk_of_stock_is_no_return():
    chat = Chat()
    chat.say("when is the desk lamp coming back in stock")
    assert chat.route == "agent"


@pytest.mark.parametrize(("text", "welcome"), [("thanks for nothing", False), ("fair enough, thanks a million", True)])
def test_only_thanks_are_welcome(text, welcome):
    assert ("welcome" in Chat().say(text)) is welcome


def test_a_few_foreign_words_do_not_make_a_message_foreign():
    assert "Order 1001" in Chat().say("Where is my order? It was going from Los Angeles to Las Vegas")


@pytest.mark.parametrize(
    ("text", "contact"),
    [
        ("I want to talk to a person about order 10023456", None),
        ("I want to talk to a person, I ordered on 2026-09-14", None),
        ("I want to talk to a person about order 10023456, phone 020 7946 0000", "020 7946 0000"),
    ],
)
def test_only_a_real_contact_is_saved_for_a_guest(configure, tmp_path, text, contact):
    configure(database_url=f"sqlite:///{tmp_path / 'shop.db'}")
    chat = Chat(None)
    assert ("can they reach you" in chat.say(text)) is (contact is None)
    assert tickets.current(f"guest:{chat.id}", chat.id).contact == contact


def test_a_guest_whom_the_llm_hands_off_is_asked_for_a_contact(configure, tmp_path, llm):
    configure(database_url=f"sqlite:///{tmp_path / 'shop.db'}")
    llm.script = [calls(("hand_off", {"summary": "Wants help"})), "Un momento."]
    assert "can they reach you" in Chat(None).say("¿Puedes ayudarme con mi compra?")


def test_an_outage_costs_one_apology(monkeypatch):
    def down(*_):
        raise ConnectionError

    chat = Chat()
    monkeypatch.setattr(shop(), "orders", down)
    assert chat.say("I want a refund").count("can't look that up") == 1
    assert chat.say("thanks") == "You're welcome!"


def test_a_reply_that_would_fail_after_a_payment_is_refused_at_the_start(configure, tmp_path):
    (tmp_path / "ours.yaml").write_text('status.paid: "Refunded order {{ order.id }}."')
    configure(replies_file=tmp_path / "ours.yaml")
    with pytest.raises(InputError, match=r"status\.paid uses"):
        replies.check()
