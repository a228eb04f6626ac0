"""The first provider of the cascade: what can be told for certain from the words and the conversation."""

from rules import patterns
from rules.engine import Rules
from rules.message import SHORT, Message
from rules.questions import ANSWER, INTENT, ORDER, REASON, WANTS_HUMAN

rules = Rules()

_ORDER_ROUTES = ("tracking", "refunds")
_POSITION_WORDS = " ".join(patterns.POSITIONS) + " latest newest oldest most recent 1 2 3 4 5"


@rules.rule(WANTS_HUMAN.name)
def wants_human(message: Message) -> bool | None:
    return True if message.says(patterns.HUMAN) else None


@rules.rule(ORDER.name)
def order(message: Message) -> dict[str, str] | None:
    if message.unknown_id:
        return {"order_id": message.unknown_id}
    return {"order_id": message.order_ids[0]} if len(message.order_ids) == 1 or message.ids else None


@rules.rule(REASON.name)
def reason(message: Message) -> str | None:
    if message.reason is None and message.last_route == "refunds" and patterns.ANY_NEWS.search(message.folded):
        return "status"
    # A model would find a reason even in "the second one".
    says_nothing_more = _is_bare_reference(message, patterns.REQUEST_FILLER)
    return message.reason or ("unspecified" if says_nothing_more else None)


@rules.rule(ANSWER.name)
def answer(message: Message) -> str | None:
    question = message.asked.get("question")
    if patterns.RETRACTION.search(message.folded[-60:]):
        return "no"
    if len(message.words) > SHORT:
        return None
    if message.last_route == "refunds" and patterns.HOW_LONG.search(message.folded) and not message.reason:
        return "how_long"
    if question == "reason" and message.reason == "unwanted" and "keep" not in message.words:
        return None  # "I changed my mind" is then a reason, not a withdrawal
    echo = message.asked.get("echo", "")
    if not message.is_question:
        if message.is_only(patterns.YES, patterns.YES_FILLER, f"{echo} ok okay fine great good perfect alright"):
            return "yes"
        if message.is_only(patterns.OK, frozenset()):
            return "ok"
    if message.is_only(patterns.NO, patterns.NO_FILLER) and not (question != "confirm" and message.reason):
        return "no"
    if question and (patterns.KEEPS_IT.search(message.folded) or message.words == ["cancel"] != [echo[:6]]):
        return "no"
    return "wait" if question and message.is_only(patterns.WAIT, patterns.NO_FILLER) else None


@rules.rule(INTENT.name)
def asks_for_a_person(message: Message) -> str | None:
    return "handoff" if wants_human(message) else None


@rules.rule(INTENT.name)
def answers_our_question(message: Message) -> str | None:
    question, route = message.asked.get("question"), message.asked.get("route")
    if question == "contact" and patterns.CONTACT.search(message.text):
        return "handoff"
    said = answer(message)
    if said is None or len(message.words) > SHORT:
        return None
    if question == "person" and said != "how_long":
        return "handoff" if said in ("yes", "ok") else "agent"
    if route == "refunds" or (said == "no" and patterns.REFUND_OF_IT.search(message.folded)):
        return "refunds"
    return "refunds" if message.last_route == "refunds" and said in ("yes", "how_long") else "agent"


@rules.rule(INTENT.name)
def is_small_talk(message: Message) -> str | None:
    return "agent" if message.small_talk else None


@rules.rule(INTENT.name)
def says_it_outright(message: Message) -> str | None:
    """Stock phrases; and looser ones, when the message is about an order of the customer's own."""
    if message.is_foreign or patterns.HYPOTHETICAL.search(message.folded):
        return None
    if reason(message) == "status" or message.says(patterns.REFUND):
        return "refunds"
    short = len(message.words) <= SHORT
    about_it = short and (message.order_ids or (message.focus and patterns.IT.search(message.folded)))
    if message.ids or about_it or (short and message.unknown_id):
        if message.says(patterns.REFUND_OF_IT) or message.reason not in (None, "not_received"):
            return "refunds"
        if short and message.says(patterns.TRACKING_OF_IT) and not patterns.NOT_TRACKING.search(message.folded):
            return "tracking"
    plain = short and not message.reason and not message.says(patterns.REFUND_OF_IT)
    return "tracking" if plain and message.says(patterns.TRACKING) else None


@rules.rule(INTENT.name)
def goes_on_from_the_last_turn(message: Message) -> str | None:
    """ "1002", "the second one", "only the lamp", "it's just not my style"."""
    question = message.asked.get("question")
    route = message.asked["route"] if question and question != "person" else message.last_route
    if len(message.words) > SHORT or message.is_foreign:
        return None
    refers = bool(message.order_ids or message.unknown_id)
    if route in _ORDER_ROUTES:
        refers = refers or any(p.search(message.folded) for p in (patterns.ANOTHER, patterns.EVERY_ORDER))
    if refers and _is_bare_reference(message):
        return route if route in _ORDER_ROUTES else "tracking"
    if route == "tracking" and patterns.ANY_NEWS.search(message.folded):
        return route
    if route in _ORDER_ROUTES and question and question != "person" and not message.is_question:
        corrects = patterns.CORRECTION.search(message.folded)
        return route if refers or corrects or message.reason or question == "reason" else None
    return None


def _is_bare_reference(message: Message, filler: frozenset[str] = patterns.FRAGMENT_FILLER) -> bool:
    if len(message.words) > SHORT:
        return False
    meant = [order for order in message.orders if order.id in message.order_ids]
    names = (f"{order.id} {' '.join(item.name for item in order.items)}" for order in meant)
    echo = " ".join([*names, message.unknown_id or "", _POSITION_WORDS])
    return message.is_made_of(message.words, filler, echo)
