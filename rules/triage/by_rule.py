"""The first provider of the cascade: what can be told for certain from the words and the conversation."""

from rules.engine import Rules
from rules.patterns import intents, language, references
from rules.policy import FAULTS
from rules.questions import ANSWER, INTENT, ORDER, REASON, WANTS_HUMAN
from rules.reading.message import ORDER_ROUTES, Message
from rules.triage.yes_or_no import YES_OR_NO, answer

rules = Rules()
last_resort = Rules("last resort")  # ends the cascade

rules.rule(ANSWER.name)(answer)


@rules.rule(WANTS_HUMAN.name)
def wants_human(message: Message) -> bool | None:
    asks_for_action = message.last_route and message.says(intents.SOMEONE_TO_ACT)
    return True if asks_for_action or message.says(intents.HUMAN) else None


@rules.rule(ORDER.name)
def order(message: Message) -> dict[str, str] | None:
    if message.unknown_id:
        return {"order_id": message.unknown_id}
    return {"order_id": message.order_ids[0]} if len(message.order_ids) == 1 or message.ids else None


@rules.rule(REASON.name)
def reason(message: Message) -> str | None:
    if message.reason:
        return message.reason
    if message.last_route == "refunds" and intents.ANY_NEWS.search(message.folded) and not answer(message):
        return "status"
    if message.question in ("reason", "items") and "missing" in message.words and not message.is_an_item_button:
        return "missing_item"
    if message.question == "reason" and "wrong" in message.words and not message.is_question:
        return "unwanted"  # "wrong size" does not say whose mistake it was, and a return suits both
    # A model would find a reason even in "the second one", a what-if, "the ripped jeans" or "no exchange".
    misleads = message.claimed != message.folded or intents.REASONS["exchange"].search(message.folded)
    says_none = misleads or message.is_an_item_button or message.only_names_orders(language.REQUEST_FILLER)
    return "unspecified" if says_none else None


# The first of these rules to answer decides the route.


@rules.rule(INTENT.name)
def asks_for_a_person(message: Message) -> str | None:
    return "handoff" if wants_human(message) else None


@rules.rule(INTENT.name)
def answers_our_question(message: Message) -> str | None:
    if message.is_an_item_button:
        return "refunds"
    if message.question == "contact" and language.CONTACT.search(message.text):
        return "handoff"
    if not (said := message.is_short and answer(message)):
        return None
    if message.question in ("person", "refund") and said != "how_long":
        takes_it = said == "yes" or (said == "ok" and not message.small_talk)
        return YES_OR_NO[message.question] if takes_it else "agent"
    if message.asked.get("route") == "refunds" or (said == "no" and intents.REFUND_OF_IT.search(message.folded)):
        return "refunds"
    return "refunds" if message.last_route == "refunds" and said in ("yes", "how_long") else "agent"


@rules.rule(INTENT.name)
def is_small_talk(message: Message) -> str | None:
    return "agent" if message.small_talk else None


@rules.rule(INTENT.name)
def asks_something_on_the_side(message: Message) -> str | None:
    """A question such as "do I pay the postage?" is about the terms, and no new request."""
    if (
        message.question not in ("confirm", "reason", "items")
        or not message.is_question
        or reason(message) in ("exchange", "status")
    ):
        return None
    if language.HYPOTHETICAL.search(message.folded):
        return "agent"
    changes = message.reason or message.order_ids or message.unknown_id or references.CORRECTION.search(message.folded)
    insists = message.only_names_orders(language.REQUEST_FILLER)
    tracks = message.says(intents.TRACKING_OF_IT) and not intents.NOT_TRACKING.search(message.folded)
    return None if changes or insists or tracks else "agent"


@rules.rule(INTENT.name)
def asks_where_to_send_it(message: Message) -> str | None:
    asks = message.last_route == "refunds" and message.is_short and intents.RETURN_ADDRESS.search(message.folded)
    return "agent" if asks else None


@rules.rule(INTENT.name)
def asks_what_if(message: Message) -> str | None:
    supposes = message.folded.startswith(("if ", "what if ", "what happens if ")) and "?" in message.folded
    return "agent" if supposes and message.order_ids and not message.ids else None


@rules.rule(INTENT.name)
def says_it_outright(message: Message) -> str | None:
    """Stock phrases; and looser ones, when the message is about an order of the customer's own."""
    if message.is_foreign or (not message.ids and language.HYPOTHETICAL.search(message.folded)):
        return None
    if (
        message.reason == "status"
        or (reason(message) == "status" and not message.order_ids)
        or message.says(intents.REFUND)
    ):
        return "refunds"
    if message.is_short and message.reason in FAULTS and intents.MY_ORDER.search(message.folded):
        return "refunds"
    if message.is_about_an_order:
        if message.says(intents.REFUND_OF_IT) or message.reason not in (None, "not_received"):
            return "refunds"
        if (message.reason or reason(message) == "missing_item") and message.asked.get("route") == "refunds":
            return "refunds"
        where = message.reason or message.says(intents.TRACKING_OF_IT)
        if message.is_short and where and not intents.NOT_TRACKING.search(message.folded):
            return "tracking"
    plain = message.is_short and message.says(intents.TRACKING) and not message.says(intents.REFUND_OF_IT)
    return "tracking" if plain and message.reason in (None, "not_received") else None


@rules.rule(INTENT.name)
def goes_on_from_the_last_turn(message: Message) -> str | None:
    """Fragments such as "1002", "the second one", "only the lamp" and "it's just not my style"."""
    if not message.is_short or message.is_foreign:
        return None
    collecting = message.asked.get("route") in ORDER_ROUTES and message.question != "refund"
    route = message.asked["route"] if collecting else message.last_route
    refers = message.order_ids or message.unknown_id
    if route not in ORDER_ROUTES:
        return "tracking" if refers and message.only_names_orders() else None
    refers_on = refers or references.ANOTHER.search(message.folded) or references.EVERY_ORDER.search(message.folded)
    if (refers_on and message.only_names_orders()) or intents.ANY_NEWS.search(message.folded):
        return route
    if route == "tracking" and message.focus and intents.MORE_TRACKING.search(message.folded):
        return None if intents.NOT_TRACKING.search(message.folded) else route
    correction = collecting and references.CORRECTION.search(message.folded)
    if collecting and route == "refunds" and refers and (correction or references.AS_WELL.search(message.folded)):
        return route
    if collecting and not message.is_question:
        corrects = refers_on or message.reason or correction
        describes = message.question in ("order", "items") and len(message.words) < 7
        return route if corrects or describes or message.question == "reason" else None
    return None


@last_resort.rule(INTENT.name)
def shows_the_order_that_was_named(message: Message) -> str | None:
    """Its status is the likeliest thing to be wanted, and showing it does no harm."""
    tries_again = message.last_route == "tracking" and message.unknown_id
    return "tracking" if message.points_at_an_order or tries_again else None
