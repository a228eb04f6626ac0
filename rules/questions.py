"""What triage asks about every message."""

from rules.engine import Choice, Extract, YesNo

# Each option is a node of the graph, and a folder of rules/examples.
INTENT = Choice(
    "What does the customer want?",
    name="intent",
    options={
        "tracking": "an order already placed: where it is, when it comes, late or lost",
        "refunds": "money back, a return, exchange or cancellation, a damaged, wrong or missing item, "
        "a double charge, or the state of a refund",
        "handoff": "explicitly asks for a person or a call",
        "agent": "anything else, questions about policies and products too",
    },
)

# Each option is a file of rules/examples/refunds.
REASON = Choice(
    "Why do they want a refund?",
    name="reason",
    options={
        "damaged": "broken or faulty",
        "wrong_item": "the shop sent the wrong thing",
        "missing_item": "the parcel came incomplete",
        "unwanted": "no longer wanted, or does not fit",
        "cancel": "cancels the order",
        "double_charge": "charged twice",
        "exchange": "wants a replacement",
        "not_received": "it never came",
        "status": "asks after a refund or return",
        "unspecified": "gives no reason",
    },
)

ORDER = Extract("Which order?", name="order", fields={"order_id": "order number", "product": "product name"})

WANTS_HUMAN = YesNo("Does the customer ask for a person?", name="wants_human")

# Only rules answer this one: no model can confirm a refund.
ANSWER = Choice(
    "How do they answer our question?",
    name="answer",
    options={
        "yes": "agrees",
        "ok": "agrees, or merely acknowledges",
        "no": "declines or withdraws",
        "wait": "is not ready",
        "how_long": "asks when and how the money comes",
    },
)

QUESTIONS = (INTENT, ORDER, REASON, WANTS_HUMAN, ANSWER)
