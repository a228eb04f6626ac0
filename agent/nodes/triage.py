"""Reads the new message and decides, in one batch of questions, what it asks for."""

import logging
from typing import Any

from langchain_core.messages import AnyMessage, HumanMessage
from langgraph.runtime import Runtime

from agent.routing import latest_text, sealed
from agent.state import Context, Memory, Reply, Request, State, Work
from agent.turn import caller_of
from rules.engine import Decisions, Engine, accepted
from rules.engine.history import history_of, recording
from rules.message import Asked, Message
from rules.orders import Order
from rules.questions import ANSWER, INTENT, ORDER, QUESTIONS, REASON
from rules.settings import settings
from rules.text import new_text, sanitise
from rules.triage import decide
from tools import quotas, tickets
from tools.caller import Caller
from tools.shops import shop

log = logging.getLogger(__name__)

KEPT_OF_OVERSIZED = 2000  # characters; the thread would otherwise carry it through every later turn


def triage(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    caller = caller_of(state, runtime)
    memory = state.get("memory", Memory())
    if memory.get("customer_id") != caller.customer_id:
        memory = Memory(customer_id=caller.customer_id)
    arrived = _new_messages(state["messages"])
    cleaned = [_cleaned(message) for message in arrived]
    text = new_text(cleaned[-1].text) if cleaned else ""
    work = Work(reply=Reply(parts=[], buttons=[], cards=[], sources=[], refund_ids=[]))
    ticket = tickets.current(caller.customer_id, caller.conversation_id)

    with recording() as steps:
        if ticket and ticket.status == "with_staff":
            work["with_staff"] = True
            work["requests"] = [_without_deciding(text, "handoff")]
        elif not text or len(arrived[-1].text) > settings().max_message_chars:
            work["problem"] = "chat.too_long" if text else "chat.empty"
            work["requests"] = [_without_deciding(text, "agent")]
        else:
            asked, last_route, focus = (
                memory.get("asked", Asked()),
                memory.get("last_route"),
                memory.get("focus"),
            )
            work["requests"] = _requests(Message(text, _orders(caller), asked, last_route, focus), caller)

    first = work["requests"][0]
    now = {"messages": cleaned or state["messages"]}
    update = {"decisions": sealed(first["decisions"], now, latest_text(now)), "memory": memory, "work": work}
    update["history"] = {"route": first["route"], **history_of(steps)}
    changed = [new for new, old in zip(cleaned, arrived, strict=True) if new is not old]
    return {**update, "messages": changed} if changed else update


def _requests(message: Message, caller: Caller) -> list[Request]:
    """Usually one. Several only if the parts of the message clearly ask for different things."""
    if len(parts := message.requests()) > 1:
        requests: list[Request] = []
        for part in parts:
            if requests:
                part.last_route = requests[-1]["route"]  # "where is 1001 and 1002?"
            requests.append(_request(part, decide(part, use_llm=False)))
        if _are_separate(requests, parts):
            return requests
    use_llm = settings().llm_configured and (not caller.metered or quotas.llm_allowed(caller))
    return [_request(message, decide(message, use_llm))]


def _are_separate(requests: list[Request], parts: list[Message]) -> bool:
    # A side question may follow a request, but a story that merely leads up to one is no request of its own.
    clear = all(
        request["route"] != "agent" or (place > 0 and part.is_question)
        for place, (request, part) in enumerate(zip(requests, parts, strict=True))
    )
    withdrawn = accepted(requests[-1]["decisions"], ANSWER) == "no"
    aims = {(request["route"], *request["order_ids"]) for request in requests}
    routes = [request["route"] for request in requests]
    vague = any(routes.count(request["route"]) > 1 and not request["order_ids"] for request in requests[1:])
    if not clear or withdrawn or vague or len(aims) < len(requests):
        return False
    # "Refund 1002 and 1003, they came broken" gives one reason for both.
    last_reason = requests[-1]["decisions"][REASON.name]
    for request, part in zip(requests[:-1], parts, strict=False):
        if not part.reason and parts[-1].reason and {"both", "they", "theyre", "all"} & set(parts[-1].words):
            request["decisions"][REASON.name] = last_reason
    return True


def _request(message: Message, decisions: Decisions) -> Request:
    order_ids = message.order_ids
    if (found := accepted(decisions, ORDER)) and decisions[ORDER.name]["plane"] != "rule":
        # What a model extracts is a hint, and counts only if it leads to one of the customer's orders.
        hint = Message(f"order {found.get('order_id') or ''}, my {found.get('product') or ''}", message.orders)
        order_ids = order_ids or hint.order_ids
    elif message.unknown_id:
        order_ids = [message.unknown_id]
    route = accepted(decisions, INTENT) or "agent"
    return Request(text=message.text, route=route, decisions=decisions, order_ids=order_ids)


def _without_deciding(text: str, route: str) -> Request:
    decisions = Engine([]).decide(text, QUESTIONS)
    decisions[INTENT.name].update(
        {
            "value": route,
            "status": "accepted",
            "accepted": True,
            "confidence": 1.0,
            "plane": "rule",
            "provider": "triage",
        }
    )
    return Request(text=text, route=route, decisions=decisions, order_ids=[])


def _new_messages(messages: list[AnyMessage]) -> list[AnyMessage]:
    """Those at the end that no reply has followed."""
    start = len(messages)
    while start and messages[start - 1].type == "human":
        start -= 1
    return messages[start:]


def _cleaned(message: AnyMessage) -> AnyMessage:
    text = str(message.text)
    if len(text) > settings().max_message_chars:
        text = f"{text[:KEPT_OF_OVERSIZED]}…"
    text = sanitise(text)
    return message if text == message.content else HumanMessage(text, id=message.id)


def _orders(caller: Caller) -> list[Order]:
    try:
        return shop().orders(caller.customer_id) if caller.signed_in else []
    except Exception as error:
        log.warning("Triage goes on without the customer's orders: %r", error)
        return []
