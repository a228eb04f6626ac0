"""What a message asks for: usually one thing, and several only if its parts clearly differ."""

from itertools import pairwise
from typing import TypedDict

from rules.engine import Decisions, accepted
from rules.learning.models import encoder
from rules.questions import ANSWER, INTENT, ORDER, REASON
from rules.reading.message import Message
from rules.reading.splitting import parts_of
from rules.triage.cascade import decide

ALIKE, LEAD = 0.35, 0.1  # cosine similarity to a product, and over the next order's
MOST_COMPARED = 30
_ALL_OF_THEM = {"both", "they", "theyre", "all", "each"}


class Request(TypedDict):
    text: str
    route: str
    decisions: Decisions
    order_ids: list[str]  # the orders that it may mean


def requests_in(message: Message, use_llm: bool) -> list[Request]:
    if len(parts := parts_of(message)) > 1 and (requests := _separately(parts)):
        return requests
    return [_request(message, decide(message, use_llm))]


def _separately(parts: list[Message]) -> list[Request] | None:
    requests: list[Request] = []
    for part in parts:
        if requests:
            part.last_route = requests[-1]["route"]  # "where is 1001 and 1002?"
        requests.append(_request(part, decide(part, use_llm=False)))

    # In "1002 and 1003 both came broken", what is said of the last is said of all.
    for (part, request), (_, following) in reversed(list(pairwise(zip(parts, requests, strict=True)))):
        lead_in = not part.small_talk and part.only_names_orders() and not part.question and not part.is_question
        if lead_in:
            request["route"] = following["route"]
            request["decisions"][INTENT.name] = following["decisions"][INTENT.name]
        if lead_in or (not part.reason and _ALL_OF_THEM.intersection(parts[-1].words)):
            request["decisions"][REASON.name] = following["decisions"][REASON.name]

    seen: set[tuple[str, ...]] = set()
    for place, (part, request) in enumerate(zip(parts, requests, strict=True)):
        route, aim = request["route"], (request["route"], *request["order_ids"])
        # A side question may follow a request, but a story that leads up to one is no request of its own.
        story = route == "agent" and not (place and part.is_question)
        repeats = aim in seen or (not request["order_ids"] and any(other[0] == route for other in seen))
        if story or repeats or (place and accepted(request["decisions"], ANSWER) == "no"):
            return None
        seen.add(aim)
    return requests


def _request(message: Message, decisions: Decisions) -> Request:
    order_ids = [message.unknown_id] if message.unknown_id else message.order_ids
    if not order_ids and (found := accepted(decisions, ORDER)):
        # What a model extracts is a hint, and counts only if it leads to one of the customer's orders.
        hint = f"order {found.get('order_id') or ''}, my {found.get('product') or ''}"
        order_ids = Message(hint, message.orders).order_ids
    route = accepted(decisions, INTENT) or "agent"
    if not order_ids and route == message.asked.get("route") and message.asked.get("options") and not message.reason:
        order_ids = _by_meaning(message)
    return Request(text=message.text, route=route, decisions=decisions, order_ids=order_ids)


def _by_meaning(message: Message) -> list[str]:
    """The listed order that "the coffee thing" clearly describes, if there is one."""
    listed = [(item.name, o.id) for o in message.orders if o.id in message.asked["options"] for item in o.items]
    if not (listed and (model := encoder())):
        return []
    said, *names = model.embed([message.text, *(name for name, _ in listed[:MOST_COMPARED])])
    ranked = sorted(((float(said @ name), id_) for name, (_, id_) in zip(names, listed, strict=False)), reverse=True)
    best, order_id = ranked[0]
    rival = next((similarity for similarity, id_ in ranked if id_ != order_id), 0)
    return [order_id] if best >= ALIKE and best - rival >= LEAD else []
