"""Stands in for an LLM so that calls and tokens can be counted. Nothing that it says is ever scored."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.messages.ai import UsageMetadata
from langchain_core.messages.utils import count_tokens_approximately
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.utils.function_calling import convert_to_openai_tool

from rules.questions import INTENT
from rules.reading.message import ORDER_ROUTES, Message
from rules.settings import settings
from rules.triage.yes_or_no import answer
from tools.shops.demo import demo_orders
from tools.toolkit import hand_off, look_up_orders, search_help

REPLY = "These words only take up the room of a short reply to you. " * 4
ASSUMPTIONS = (
    "Estimates count the real prompts, tool schemas and tool results at four characters a token, with no cache "
    "discount. In every system the LLM picks the right route, calls one tool and then replies in about 60 tokens, "
    "with no retry; it answers small talk or a bare yes or no with no tool."
)


class StandIn(BaseChatModel):
    route: str = "agent"  # the right one for the turn in hand

    @property
    def _llm_type(self) -> str:
        return "stand-in"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Any:
        return self.bind(tools=[convert_to_openai_tool(tool) for tool in tools])

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **request: Any
    ) -> ChatResult:
        if shape := request.get("response_format"):
            questions = shape["json_schema"]["schema"]["properties"]
            reply = AIMessage(json.dumps(dict.fromkeys(questions) | {INTENT.name: self.route}))
        else:
            reply = self._act(messages[-1])
        read = count_tokens_approximately(messages, tools=[shape] if shape else request["tools"])
        written = count_tokens_approximately([reply])
        reply.usage_metadata = UsageMetadata(input_tokens=read, output_tokens=written, total_tokens=read + written)
        reply.response_metadata = {"model_name": settings().model}
        return ChatResult(generations=[ChatGeneration(message=reply)])

    def _act(self, latest: BaseMessage) -> AIMessage:
        message = Message(latest.text, demo_orders())
        if latest.type == "tool" or message.small_talk or answer(message) in ("yes", "ok", "no"):
            return AIMessage(REPLY)
        arguments: dict[str, str]
        if self.route in ORDER_ROUTES:
            tool, arguments = look_up_orders, {"order_id": message.order_ids[0]} if message.order_ids else {}
        elif self.route == "handoff":
            tool, arguments = hand_off, {"summary": message.text[:200]}
        else:
            tool, arguments = search_help, {"question": message.text[:200]}
        return AIMessage("", tool_calls=[{"name": tool.name, "args": arguments, "id": "call"}])
