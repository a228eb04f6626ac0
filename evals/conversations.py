"""Loads scripted conversations, plays them against the real graph, and grades them by their facts."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal
from unittest.mock import patch
from uuid import uuid4

import yaml
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from sqlalchemy import func, select

from agent.graph import builder
from evals.sandbox import new_shop
from rules.engine.history import Step, history_of
from rules.errors import InputError
from rules.settings import explain_invalid
from rules.shared import shared
from tools import ledger, review, schema
from tools.database import reading

FOLDER = Path(__file__).parent / "data" / "conversations"
Texts = Annotated[list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")  # a misspelt `must` would otherwise check nothing


class Say(Strict):
    say: str
    route: Texts = []
    must: Texts = []
    must_not: Texts = []


class Wait(Strict):
    wait_minutes: float


class Staff(Strict):
    staff: review.Verdict
    amount: int | None = None
    note: str | None = None


class Entry(Strict):
    order: str
    amount: int
    status: ledger.Status


class Conversation(Strict):
    name: str
    kind: str = ""  # its file's name
    customer: Literal["demo", "demo-cancel", "demo-staff", "demo-new", "guest"] = "demo"
    turns: list[Say | Wait | Staff] = Field(min_length=1)
    refunds: list[Entry] = []
    tickets: int = 0

    @property
    def said(self) -> list[Say]:
        return [turn for turn in self.turns if isinstance(turn, Say)]


class Result(BaseModel):
    transcript: list[str] = []
    failures: list[str] = []
    crashed: bool = False  # the graph raised, or a provider or the LLM failed
    wrong_payouts: int = 0
    sources: list[str] = []  # the help articles that the replies cite
    decisions: list[dict[str, Any]] = []  # each turn's
    routes: list[str] = []
    latencies_ms: list[float] = []
    llm_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0


@shared
def our_graph() -> Any:
    return builder.compile(checkpointer=InMemorySaver())


def load(path: Path | str = FOLDER) -> list[Conversation]:
    """The conversations of a YAML file, or of every one in a folder."""
    if (path := Path(path)).is_dir():
        return [conversation for file in sorted(path.glob("*.yaml")) for conversation in load(file)]
    try:
        found = TypeAdapter(list[Conversation]).validate_python(yaml.safe_load(path.read_bytes()))
    except ValidationError as error:
        raise InputError(f"{path} is not a list of conversations: {explain_invalid(error)}") from None
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    return [conversation.model_copy(update={"kind": conversation.kind or path.stem}) for conversation in found]


def play(
    conversation: Conversation, graph: Callable[[], Any] = our_graph, before_turn: Callable[[], None] = lambda: None
) -> Result:
    """Plays it on a new demo shop. To play many quickly, do so inside one `evals.sandbox.sandbox()`."""
    result, thread, waited, clock = Result(), str(uuid4()), 0.0, time.time
    steps: list[Step] = []
    with new_shop(), patch("time.time", lambda: clock() + waited):
        for turn in conversation.turns:
            try:
                if isinstance(turn, Say):
                    before_turn()
                    steps += _say(graph(), thread, conversation.customer, turn, result)
                elif isinstance(turn, Wait):
                    waited += turn.wait_minutes * 60
                    result.transcript.append(f"({turn.wait_minutes:g} minutes pass)")
                else:
                    _review(turn, result)
            except Exception as error:
                result.failures.append(f"It crashed: {error!r}")
                result.crashed = True
                break
        grade_records(conversation.refunds, conversation.tickets, result)
    if errors := [f"{s['name']} failed: {s['error']}." for s in steps if "error" in s and s["kind"] != "tool"]:
        result.crashed, result.failures = True, result.failures + errors
    return result.model_copy(update={k: v for k, v in history_of(steps)["summary"].items() if k != "ms"})


def grade_records(refunds: list[Entry], tickets: int, result: Result) -> None:
    """Compares the whole ledger, and the number of tickets, with what should be there."""
    wanted = Counter((entry.order, entry.amount, entry.status) for entry in refunds)
    found = Counter((row.order_id, row.amount, row.status) for row in ledger.where())
    for problem, entries in (("lacks", wanted - found), ("should not hold", found - wanted)):
        for order, amount, status in entries.elements():
            result.failures.append(f"The ledger {problem} {amount} {status} on order {order}.")
    result.wrong_payouts = sum(status == "paid" for *_, status in (found - wanted).elements())
    with reading() as connection:
        opened = connection.scalar(select(func.count()).select_from(schema.tickets))
    if opened != tickets:
        result.failures.append(f"Tickets opened: {opened}, not {tickets}.")


def says(reply: str, phrases: str) -> bool:
    """Whether the reply holds any of "a|b", in any case."""
    return any(phrase in _plain(reply) for phrase in _plain(phrases).split("|"))


def _say(graph: Any, thread: str, customer: str, turn: Say, result: Result) -> list[Step]:
    result.transcript.append(f"Customer: {turn.say}")
    context = {} if customer == "guest" else {"customer_id": customer}
    message = {"role": "user", "content": turn.say, "id": str(uuid4())}
    config = {"configurable": {"thread_id": thread}}
    started = time.perf_counter()
    state = graph.invoke({"messages": [message]}, config, context=context, durability="exit")
    result.latencies_ms.append((time.perf_counter() - started) * 1000)
    place = [known.id for known in state["messages"]].index(message["id"])
    reply = "\n\n".join(new.text for new in state["messages"][place + 1 :])
    route = state["history"]["route"]
    result.routes.append(route)
    result.decisions.append(state.get("decisions", {}))
    result.transcript.append(f"Shop [{route}]: {reply}")
    shown = state["messages"][-1].additional_kwargs.get("ui", {})
    result.sources += [cited["source"] for cited in shown.get("sources", [])]
    problems = [f"the reply lacks {phrases!r}" for phrases in turn.must if not says(reply, phrases)]
    problems += [f"the reply says {phrases!r}" for phrases in turn.must_not if says(reply, phrases)]
    if turn.route and route not in turn.route:
        problems.insert(0, f"it went to {route}, not {' or '.join(turn.route)}")
    result.failures += [f"Turn {len(result.routes)}: {problem}." for problem in problems]
    return list(state["history"]["steps"])


def _review(turn: Staff, result: Result) -> None:
    result.transcript.append(f"(staff: {turn.staff})")
    try:
        newest = max((row.id for row in ledger.where()), default=1)
        review.decide(newest, turn.staff, "evals", turn.amount, turn.note)
    except InputError as error:
        result.failures.append(f"Staff's {turn.staff!r} was refused: {error}")


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'")
