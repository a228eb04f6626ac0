"""Reads the new message and decides, in one batch of questions, what it asks for."""

import logging
from typing import Any

from langchain_core.messages import AnyMessage, HumanMessage
from langgraph.runtime import Runtime

from agent.state import Context, Memory, Reply, State, Work
from agent.turn import caller_of
from rules.engine import Decision, Engine
from rules.engine.history import history_of, recording
from rules.orders import Order
from rules.questions import INTENT, QUESTIONS
from rules.reading.cleaning import new_text, sanitise
from rules.reading.message import Asked, Message
from rules.settings import settings
from rules.triage.requests import Request, requests_in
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
    if len({message.text for message in cleaned}) > 1 and memory.get("asked", {}).get("question") == "confirm":
        memory = memory | Memory(asked=Asked())  # an unanswered message may have changed what a "yes" means
    text = new_text(cleaned[-1].text) if cleaned else ""
    work = Work(reply=Reply(parts=[], buttons=[], cards=[], sources=[], refund_ids=[], question_at=None))
    ticket = tickets.current(caller.customer_id, caller.conversation_id)

    with recording() as steps:
        if ticket and ticket.status == "with_staff":
            work["with_staff"] = True
            work["requests"] = [_without_deciding(text, "handoff")]
        elif not text or len(arrived[-1].text) > settings().max_message_chars:
            work["problem"] = "chat.too_long" if text else "chat.empty"
            work["requests"] = [_without_deciding(text, "agent")]
        else:
            asked = memory.get("asked", Asked())
            message = Message(text, _orders(caller), asked, memory.get("last_route"), memory.get("focus"))
            use_llm = settings().llm_configured and (not caller.metered or quotas.llm_allowed(caller))
            work["requests"] = requests_in(message, use_llm)

    first = work["requests"][0]
    history = {"route": first["route"], **history_of(steps)}
    update = {"decisions": first["decisions"], "memory": memory, "work": work, "history": history}
    changed = [new for new, old in zip(cleaned, arrived, strict=True) if new is not old]
    return {**update, "messages": changed} if changed else update


def _without_deciding(text: str, route: str) -> Request:
    decisions = Engine([]).decide(text, QUESTIONS)
    decisions[INTENT.name] = Decision(
        value=route, status="accepted", accepted=True, confidence=1.0, plane="rule", provider="triage"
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
