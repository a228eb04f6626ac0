"""The LLM agent. Its drafts and tool calls stay in here; only a checked reply reaches the thread."""

import json
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware, ModelRequest, ModelResponse
from langchain.agents.middleware.types import AgentMiddleware
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage

from agent.llm.grounding import Evidence, problem_with
from agent.replies import render
from agent.state import Task
from agent.turn import Turn
from rules.engine.history import step
from rules.engine.llm import call_llm, shorten, unstreamed
from rules.llm import chat_model
from rules.reading.cleaning import sanitise
from rules.reading.message import Asked
from rules.reading.text import fold
from rules.settings import settings
from rules.shared import shared
from rules.triage.cascade import DECIDER_SHARE
from tools import ledger, tickets
from tools.toolkit import TOOLS, search_help

log = logging.getLogger(__name__)

MESSAGES_SEEN = 10
OLDER_MESSAGE_CHARS = 600
CALLS_PER_DRAFT = 4
DRAFTS = 2
MOST_PROPOSALS = 3


@dataclass
class Deadline:
    at: float


class Metered(AgentMiddleware[Any, Deadline]):
    """Puts each call in the turn's history, and holds the model to the turn's deadline."""

    def wrap_model_call(self, request: ModelRequest[Deadline], handler: Callable[[Any], ModelResponse[Any]]) -> Any:
        if (seconds := request.runtime.context.at - time.monotonic()) <= 0:
            raise TimeoutError
        with step("generation", settings().model, plane="llm"):
            return call_llm(lambda: _only(handler(request)), seconds, settings().model_prices)

    def wrap_tool_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        known = request.tool.name if request.tool else "unknown tool"
        with step("tool", known):
            return handler(request)


@shared
def _agent() -> Any:
    limit = ModelCallLimitMiddleware(run_limit=CALLS_PER_DRAFT, exit_behavior="error")
    middleware: list[Any] = [limit, Metered()]
    return create_agent(chat_model(), TOOLS, middleware=middleware, context_schema=Deadline, checkpointer=False)


def converse(turn: Turn) -> bool:
    """Adds the LLM's reply to the turn. False if it gave none that holds, in the time allowed."""
    try:
        draft = _checked_draft(turn)
    except Exception as error:
        log.warning("The LLM agent failed: %s", type(error).__name__)
        draft = None
    if draft:
        turn.reply["parts"].append(draft)
    # A model may repeat a call, and calls run in parallel.
    distinct = sorted({repr(call): call for call in turn.caller.proposed}.items())
    proposed = [_as_task(call) for _, call in distinct[:MOST_PROPOSALS]]
    if proposed:
        # The refund flow quotes these and asks the customer, as it does for any other request.
        replaced = {task["order_id"] for task in proposed}
        turn.memory["tasks"] = proposed + [t for t in turn.memory.get("tasks", []) if t.get("order_id") not in replaced]
    elif draft and draft.endswith(("?", "？")) and not turn.memory.get("tasks"):
        turn.ask(Asked(route="agent", question="llm"))
    return bool(draft or proposed)


def prompt(messages: list[AnyMessage]) -> list[Any]:
    """The instructions and the latest messages, as text alone, so no tool call can be left without its result."""
    *older, latest = [
        message for message in messages[-MESSAGES_SEEN:] if message.type in ("human", "ai") and message.text
    ]
    history = [(message.type, sanitise(shorten(message.text, OLDER_MESSAGE_CHARS))) for message in older]
    return [("system", render("prompt.agent")), *history, (latest.type, shorten(latest.text))]


def _checked_draft(turn: Turn) -> str | None:
    deadline = Deadline(time.monotonic() + settings().llm_timeout_seconds * (1 - DECIDER_SHARE))
    messages = prompt([*turn.messages[:-1], HumanMessage(turn.request["text"])])
    for _ in range(DRAFTS):
        messages = unstreamed().run(_agent().invoke, {"messages": messages}, context=deadline)["messages"]
        draft, evidence = str(messages[-1].text).strip(), _evidence(turn, messages)
        if not (problem := problem_with(draft, evidence)):
            cited = {(p["title"], p["source"]) for p in evidence.passages if fold(p["title"]) in fold(draft)}
            turn.reply["sources"] += [{"title": title, "source": source} for title, source in sorted(cited)]
            return draft
        messages.append(HumanMessage(render("prompt.retry", problem=problem)))
    return None


def _evidence(turn: Turn, messages: list[AnyMessage]) -> Evidence:
    results = [m for m in messages if isinstance(m, ToolMessage) and m.status == "success"]
    lists = [(m.name, json.loads(m.text)) for m in results if m.text.startswith("[")]
    earlier = turn.messages[-MESSAGES_SEEN:]
    ticket = tickets.current(turn.caller.customer_id, turn.caller.conversation_id)
    return Evidence(
        passages=[entry for name, found in lists if name == search_help.name for entry in found],
        orders=[entry for name, found in lists if name != search_help.name for entry in found],
        refunds=ledger.of_customer(turn.caller.customer_id),
        ticket_id=ticket.id if ticket else None,
        we_said=" ".join(message.text for message in earlier if message.type == "ai"),
        they_said=" ".join(message.text for message in earlier if message.type == "human"),
    )


def _as_task(arguments: dict[str, Any]) -> Task:
    items = ", ".join(f"{count} {name}" for name, count in (arguments["items"] or {}).items())
    task = Task(order_id=arguments["order_id"], said=fold(items))
    return task | Task(reason=arguments["reason"]) if arguments["reason"] else task


def _only(response: ModelResponse[Any]) -> AIMessage:
    [message] = response.result
    assert isinstance(message, AIMessage)
    return message
