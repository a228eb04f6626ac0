"""What a thread keeps. All of it is plain data, which any checkpointer can store."""

from typing import Annotated, Any, TypedDict

from langchain_core.messages import AnyMessage
from langgraph.graph import add_messages

from rules.policy import Reason
from rules.reading.message import Asked
from rules.triage.requests import Request
from tools.refunds import Quote


class Task(TypedDict, total=False):
    """A refund in the making."""

    order_id: str
    reason: Reason | None
    items: dict[str, int]
    partial: bool  # it is about some of the items, and we do not know which
    doubtful: bool  # its fault may cover less than `items`, so staff set the amount
    said: str  # what the customer has written since the last quote, which may name items
    quote: Quote
    quoted_at: float
    detours: int  # turns spent on other things since the customer last spoke of it


class Memory(TypedDict, total=False):
    customer_id: str
    asked: Asked
    tasks: list[Task]  # the first is the one in hand
    focus: str  # the order under discussion
    complaint: Reason  # what the customer said was wrong with it
    article: str  # the title of the one that the last reply cited
    last_route: str
    misses: int  # turns in a row that got nowhere


class Reply(TypedDict):
    parts: list[str]
    buttons: list[str]
    cards: list[dict[str, Any]]
    sources: list[dict[str, str]]
    question_at: int | None  # the part that asks a question, which goes last
    refund_ids: list[int]  # those whose status it gives


class Work(TypedDict, total=False):
    """The turn in progress. Triage starts it afresh."""

    requests: list[Request]  # those still to handle
    problem: str  # the reply for a message that cannot be read
    with_staff: bool
    asked: Asked  # the question that the reply will end with
    reply: Reply


class Input(TypedDict):
    messages: Annotated[list[AnyMessage], add_messages]


class Output(Input, total=False):
    decisions: dict[str, Any]
    history: dict[str, Any]  # route, steps and summary


class State(Output, total=False):
    memory: Memory
    work: Work


class Context(TypedDict, total=False):
    customer_id: str  # honoured in-process and for staff; on a server, a customer is who their token says
