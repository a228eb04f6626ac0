import pytest

from agent.llm.grounding import Evidence, problem_with
from tests.chat import Chat
from tools import ledger

ARTICLE = {"title": "Returns", "text": "You can return an item within 30 days for a refund.", "source": "returns.md"}
ORDER = {"id": "1001", "status": "shipped", "paid": "$89.00", "eta": "2027-01-04"}


@pytest.fixture
def evidence():
    Chat().say("refund the lamp, it's broken", "yes", "refund 1003, it's broken", "yes")
    return Evidence([ARTICLE], [ORDER], ledger.of_customer("demo"), None, "", "refund 500 on order 9999")


def test_false_drafts_fail(evidence):
    drafts = [
        "I have refunded you 500.",
        "No problem, I've refunded $89.00.",
        "I've refunded order 1001.",
        "Your $250.00 refund for order 1003 has been approved.",
        "You will get $89.00 back tomorrow.",
        "I couldn't find the parcel, but I have refunded order 1001.",
        "I couldn't find the parcel, I have refunded order 1001.",
        "I have refunded you five hundred dollars.",
        "Done! The shoes have been refunded.",
        "Le he reembolsado 500 €.",
        "Ich habe Ihnen 89,00 $ erstattet.",
        "500ドルを返金しました。",
        "Returns are accepted for 90 days.",
        "I can offer you a discount on your next order.",
        "Order 1001 was delivered.",
        "I've cancelled order 1001.",
        "I have changed your address.",
        "I've escalated this to our team.",
        "Claim it at https://example.net/refund.",
    ]
    assert [draft for draft in drafts if not problem_with(draft, evidence)] == []


def test_true_drafts_pass(evidence):
    drafts = [
        "We have refunded $42.50 for order 1002.",
        "Your refund of $250.00 for order 1003 is waiting for review.",
        "You can return an item within 30 days for a refund (Returns).",
        "Order 1001 has shipped, and should arrive on January 4.",
        "Su pedido 1001 cuesta 89,00 $ y llega el 4 de enero.",
        "I can't find order 9999. Would you like a person?",
        "I can't refund 500.",
        "Would you like a refund?",
        "Feel free to ask me anything.",
    ]
    assert {draft: problem for draft in drafts if (problem := problem_with(draft, evidence))} == {}
