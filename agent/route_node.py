"""Makes a graph node of a route's function, and does what every route needs before and after it."""

import logging
from collections.abc import Callable
from copy import deepcopy
from typing import Any, Protocol

from langchain_core.messages import AIMessage
from langgraph.runtime import Runtime
from langgraph.types import Command

from agent.dialogue import refund_flow
from agent.dialogue.articles import answer_side_questions
from agent.news import as_messages
from agent.state import Context, State
from agent.turn import Turn, caller_of
from rules.engine.history import History, history_of, recording
from rules.errors import InputError
from rules.questions import INTENT
from rules.reading.message import ORDER_ROUTES
from tools import conversations, quotas
from tools.caller import acting_for

log = logging.getLogger(__name__)


class Node(Protocol):
    def __call__(self, state: State, runtime: Runtime[Context]) -> Any: ...


def route_node(handle: Callable[[Turn], None]) -> Node:
    def node(state: State, runtime: Runtime[Context]) -> Any:
        work, memory = deepcopy((state["work"], state["memory"]))
        request = work["requests"].pop(0)
        turn = Turn(caller_of(state, runtime), request, memory, work, state["messages"])
        with recording() as steps, acting_for(turn.caller):
            if request["route"] in ORDER_ROUTES:
                _succeeds(answer_side_questions, turn)
            if not _succeeds(handle, turn):
                turn.say("order.unavailable")
                turn.offer_person()
            elif not work["requests"] and not work.get("with_staff"):
                _come_back(turn)
        history = history_of(state["history"]["steps"] + steps)
        update = {"memory": memory, "work": work, "history": {**state["history"], **history}}
        if work["requests"]:
            memory.pop("asked", None)  # only the first request can be the answer to it
            return Command(update=update, goto=work["requests"][0]["route"])
        _remember(turn)
        return {**update, "work": {}, "messages": _close(turn, state, history)}

    node.__doc__ = handle.__doc__
    return node


def _succeeds(handle: Callable[[Turn], None], turn: Turn) -> bool:
    """A back end that is down costs the customer one apology, and none of the conversation."""
    try:
        handle(turn)
    except Exception as error:
        log.error("%s failed", handle.__name__, exc_info=not isinstance(error, InputError) or error)
        return False
    return True


def _come_back(turn: Turn) -> None:
    """If the waiting refund cannot be taken up now, the reply stays as it was."""
    said = len(turn.reply["parts"])
    if not _succeeds(refund_flow.come_back, turn):
        del turn.reply["parts"][said:]
        if not said:
            turn.say("order.unavailable")


def _remember(turn: Turn) -> None:
    memory, route = turn.memory, turn.request["route"]
    memory["asked"] = turn.asking
    memory["article"] = next((source["title"] for source in turn.reply["sources"]), "")
    memory["misses"] = memory.get("misses", 0) + 1 if turn.missed else 0
    # Small talk and side questions leave the subject as it was.
    if memory["asked"].get("route") == "refunds":
        memory["last_route"] = "refunds"
    elif route != "agent":
        memory["last_route"] = route


def _close(turn: Turn, state: State, history: History) -> list[AIMessage]:
    """Logs the turn, and returns any news for the customer and then the reply."""
    caller, reply, summary = turn.caller, turn.reply, history["summary"]
    if reply["question_at"] is not None:
        reply["parts"].append(reply["parts"].pop(reply["question_at"]))
    text = "\n\n".join(reply["parts"])
    intent = state["decisions"][INTENT.name]
    if caller.metered and summary["llm_calls"]:
        quotas.spend_on_llm(caller, summary["llm_calls"], summary["cost_usd"])
    unsure = not intent["accepted"] or intent["plane"] == "llm"
    news = conversations.close_turn(
        customer_id=caller.customer_id,
        conversation_id=caller.conversation_id,
        text=str(turn.messages[-1].text) if turn.messages and turn.messages[-1].type == "human" else "",
        reply=text,
        route=state["history"]["route"],
        guess=intent["value"] if unsure else None,
        unsure=unsure,
        llm_calls=summary["llm_calls"],
        cost_usd=summary["cost_usd"],
    )
    shown = {"buttons": reply["buttons"], "cards": reply["cards"], "sources": reply["sources"]}
    messages = as_messages([notice for notice in news if notice.refund_id not in reply["refund_ids"]])
    return [*messages, AIMessage(text, additional_kwargs={"ui": shown})] if text else messages
