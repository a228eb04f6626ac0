"""What a route's code works with: one request, the thread's memory, and the reply so far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from langchain_core.messages import AnyMessage
from langgraph.runtime import Runtime

from agent.identity import caller_for
from agent.replies import refund_status, render
from agent.state import Context, Memory, Reply, State, Work
from rules.engine import Question, accepted
from rules.reading.message import Asked, Topic
from rules.reading.text import plain
from rules.settings import settings
from rules.triage.requests import Request
from tools.caller import Caller
from tools.help_centre import Passage
from tools.ledger import Refund

TRIES = 2  # failed ones in a row, before we offer a person


@dataclass
class Turn:
    caller: Caller
    request: Request
    memory: Memory
    work: Work
    messages: list[AnyMessage]
    missed: bool = False
    progressed: bool = False  # we learned something, if not what we asked for

    @cached_property
    def folded(self) -> str:
        return plain(self.request["text"])

    @property
    def reply(self) -> Reply:
        return self.work["reply"]

    @property
    def answering(self) -> Topic | None:
        """The question that our last reply asked."""
        return self.memory.get("asked", {}).get("question")

    @property
    def asking(self) -> Asked:
        """The question that this reply asks, if it has one yet."""
        return self.work.get("asked", {})

    def decided(self, question: Question) -> Any:
        return accepted(self.request["decisions"], question)

    def say(self, template: str, /, **facts: Any) -> None:
        """Adds a paragraph from rules/replies.yaml."""
        if (text := render(template, **facts)) not in self.reply["parts"]:
            self.reply["parts"].append(text)

    def add(self, template: str, /, **facts: Any) -> None:
        """Adds a sentence to the last paragraph."""
        self.reply["parts"][-1] += f" {render(template, **facts)}"

    def tell_status(self, refund: Refund) -> None:
        if refund.id not in self.reply["refund_ids"]:
            self.reply["parts"].append(refund_status(refund))
            self.reply["refund_ids"].append(refund.id)

    def cite(self, passage: Passage) -> None:
        self.say("chat.article", text=passage.text, title=passage.title)
        self.reply["sources"].append({"title": passage.title, "source": passage.source})

    def without_request(self) -> "Turn":
        """The same turn, for work that the customer's words were not about."""
        return replace(self, request=Request(text="", route="", decisions={}, order_ids=[]))

    def ask(self, asked: Asked, buttons: str | None = None) -> None:
        """Notes the question that the reply ends with, so that the next message is read as its answer."""
        self.work["asked"], self.reply["question_at"] = asked, len(self.reply["parts"]) - 1
        if buttons:
            self.reply["buttons"] = render(buttons).split(" | ")

    def offer_person(self) -> None:
        if self.asking or (self.memory.get("tasks") and not self.stuck):
            # Another question is open, and a "yes" must never be ambiguous.
            self.add("handoff.hint")
        else:
            self.add("handoff.offer")
            self.ask(Asked(route="handoff", question="person"), "buttons.offer")

    def miss(self) -> bool:
        """Notes that the turn got nowhere. True if that has happened too often, and a person was offered."""
        self.missed = True
        if self.stuck:
            self.offer_person()
        return self.stuck

    def gives_up_on(self, question: Topic) -> bool:
        """Call it before asking. Asking the same again, having learned nothing, is a miss."""
        if self.answering != question or self.progressed or not self.request["text"]:
            return False
        self.say("chat.unclear")
        return self.miss()

    @property
    def stuck(self) -> bool:
        return self.missed and self.memory.get("misses", 0) + 1 >= TRIES


def caller_of(state: State, runtime: Runtime[Context]) -> Caller:
    thread_id = runtime.execution_info and runtime.execution_info.thread_id
    conversation_id = str(thread_id or (state["messages"][0].id if state["messages"] else ""))
    user = runtime.server_info.user if runtime.server_info else None
    # On a server with auth taken out, anyone can send any context.
    believed = user or not runtime.server_info or settings().demo
    return caller_for(user, (runtime.context or {}).get("customer_id") if believed else None, conversation_id)
