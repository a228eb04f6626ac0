"""Our cascade and its baselines. All have the same nodes, tools and gate; they differ in what picks the route."""

import re
from collections.abc import Callable
from copy import copy
from typing import Any, cast

from langchain_core.language_models import BaseChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import StateGraph
from langsmith import tracing_context

from agent.llm.conversation import converse
from agent.nodes.agent import agent
from agent.nodes.refunds import refunds
from agent.nodes.triage import triage
from agent.route_node import route_node
from agent.state import Context, Input, Output, State
from agent.turn import Turn
from evals.conversations import Conversation, Result, our_graph, play
from evals.sandbox import NO_LLM
from evals.stand_in import StandIn
from rules.engine import Provider, Rules
from rules.llm import chat_model
from rules.questions import ANSWER, INTENT
from rules.reading.message import Message
from rules.settings import settings
from rules.shared import shared
from rules.triage.cascade import providers
from tools.toolkit import hand_off, look_up_orders, refund

SYSTEMS = ("cascade", "keywords", "llm_router", "llm_agent")
NEED_AN_LLM = ("llm_router", "llm_agent")
BILL = ("llm_calls", "input_tokens", "output_tokens", "cost_usd")

KEYWORDS = {
    "handoff": r"human|real person|representative|operator|(speak|talk|chat) (to|with)|call me|call ?back",
    "refunds": r"refund|money back|return|send \w+ back|exchange|replace|cancel|damaged|broken|faulty|defective"
    r"|wrong (item|size|product)|missing|charged twice|double charge",
    "tracking": r"track|where('?s| is| are) (my|order)|status|deliver(ed|y date)|shipped|dispatched|arrive|parcel"
    r"|package|(not|never|n'?t) (yet )?(received?|c[oa]me)|delay|late\b|still waiting",
}
ROUTE_OF_TOOL = {hand_off.name: "handoff", refund.name: "refunds", look_up_orders.name: "tracking"}

keywords, always_agent = Rules("keywords"), Rules("always agent")
always_agent.rule(INTENT.name)(lambda _: "agent")


@keywords.rule(INTENT.name)
def first_keyword(message: Message) -> str:
    """With none, the message is taken to answer our last question."""
    found = (route for route, words in KEYWORDS.items() if re.search(rf"\b({words})", message.text, re.IGNORECASE))
    return next(found, message.asked.get("route", "agent"))


def _llm_does_everything(turn: Turn) -> None:
    if turn.work.get("problem"):
        agent(turn)
    elif turn.answering == "confirm" and turn.decided(ANSWER):
        refunds(turn)  # the gate takes no model's word for a yes
    elif not converse(turn):
        turn.say("chat.llm_failed")


def _route_by_tools(state: State) -> dict[str, Any]:
    used = {step["name"] for step in state["history"]["steps"]}
    route = next((route for tool, route in ROUTE_OF_TOOL.items() if tool in used), "agent")
    return {"history": {**state["history"], "route": route}}


@shared
def _agent_graph() -> Any:
    builder = StateGraph(State, context_schema=Context, input_schema=Input, output_schema=Output)
    nodes: list[Any] = [triage, ("agent", route_node(_llm_does_everything)), _route_by_tools]
    builder.add_sequence(nodes)
    return builder.set_entry_point("triage").compile(checkpointer=InMemorySaver())


def _without_intent(provider: Provider) -> Provider:
    rest: Any = copy(provider)
    rest.supports = lambda question: question is not INTENT and provider.supports(question)
    return cast(Provider, rest)


class Player:
    """Plays a conversation on any system. Make it inside a `sandbox`, whose settings it changes."""

    def __init__(self) -> None:
        self.real = settings().llm_configured
        self._stand_in = StandIn()
        if not self.real:
            settings.set(settings().model_copy(update={"openai_api_key": "never sent"}))
            cast(shared[BaseChatModel], chat_model).set(self._stand_in)
        self._settings = {True: settings(), False: settings().model_copy(update=NO_LLM)}
        ours = providers()
        others = [_without_intent(provider) for provider in ours if provider.plane != "llm"]
        self._providers: dict[str, list[Provider]] = {
            "cascade": ours,
            "keywords": [keywords, *others],
            "llm_router": [*others, *(provider for provider in ours if provider.plane == "llm")],
            "llm_agent": [always_agent, *others],
        }
        self._local: dict[str, Result] = {}

    def use(self, system: str, llm: bool) -> Callable[[], Any]:
        """Switches the process to this system, and returns its graph."""
        settings.set(self._settings[llm])
        providers.set([provider for provider in self._providers[system] if llm or provider.plane != "llm"])
        return _agent_graph if system == "llm_agent" else our_graph

    def local(self, script: Conversation) -> Result:
        """What our cascade does with no LLM."""
        if (key := script.model_dump_json()) not in self._local:
            self._local[key] = play(script, self.use("cascade", llm=False))
        return self._local[key]

    def measure(self, system: str, script: Conversation) -> tuple[Result | None, dict[str, Any]]:
        """The result to grade, if there is one that no stand-in had a part in, and the bill."""
        if self.real:
            result = play(script, self.use(system, llm=True))
            return result, result.model_dump(include={*BILL})
        local = self.local(script)
        right = iter([[*turn.route, *local.routes[at : at + 1], "agent"][0] for at, turn in enumerate(script.said)])
        with tracing_context(enabled=False):
            graph = self.use(system, llm=True)
            counted = play(script, graph, before_turn=lambda: setattr(self._stand_in, "route", next(right)))
        bill = counted.model_dump(include={*BILL})
        if system in NEED_AN_LLM:
            return None, bill
        if system == "cascade":
            return local, bill
        return play(script, self.use(system, llm=False)) if counted.llm_calls else counted, bill
