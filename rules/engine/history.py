"""A turn's history: each step with who took it, its time, tokens and cost. Steps are LangSmith spans too."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from time import perf_counter
from typing import Any, Literal, NotRequired, TypedDict

import langsmith
from langsmith.utils import tracing_is_enabled

Kind = Literal["decision", "tool", "generation"]


class Step(TypedDict):
    kind: Kind
    name: str
    plane: str | None
    ms: float
    confidence: NotRequired[float | None]
    answers: NotRequired[dict[str, Any]]
    error: NotRequired[str]
    llm_calls: NotRequired[int]
    input_tokens: NotRequired[int]
    output_tokens: NotRequired[int]
    cost_usd: NotRequired[float | None]


class Summary(TypedDict):
    llm_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None  # None is "unknown": a model with no price was called
    ms: float


class History(TypedDict):
    steps: list[Step]
    summary: Summary


_steps: ContextVar[list[Step] | None] = ContextVar("steps", default=None)


@contextmanager
def recording() -> Iterator[list[Step]]:
    """Collects the steps taken inside the block, in the order in which they start."""
    steps: list[Step] = []
    token = _steps.set(steps)
    try:
        yield steps
    finally:
        _steps.reset(token)


@contextmanager
def step(kind: Kind, name: str, plane: str | None = None) -> Iterator[Step]:
    record = Step(kind=kind, name=name, plane=plane, ms=0.0)
    if (steps := _steps.get()) is not None:
        steps.append(record)
    started = perf_counter()
    with langsmith.trace(name, tags=[kind]) if tracing_is_enabled() else nullcontext() as span:
        try:
            yield record
        except Exception as error:
            # Customers can read the history, and an error's text can quote a key or a draft.
            record["error"] = type(error).__name__
            raise
        finally:
            record["ms"] = round((perf_counter() - started) * 1000, 3)
            if span:
                span.add_outputs(dict(record))


def add_usage(input_tokens: int, output_tokens: int, cost_usd: float | None) -> None:
    """Books one LLM call on the step that started last."""
    if steps := _steps.get():
        steps[-1].update(
            {"llm_calls": 1, "input_tokens": input_tokens, "output_tokens": output_tokens, "cost_usd": cost_usd}
        )


def history_of(steps: list[Step]) -> History:
    costs = [record["cost_usd"] for record in steps if "cost_usd" in record]
    summary = Summary(
        llm_calls=sum(record.get("llm_calls", 0) for record in steps),
        input_tokens=sum(record.get("input_tokens", 0) for record in steps),
        output_tokens=sum(record.get("output_tokens", 0) for record in steps),
        cost_usd=None if None in costs else float(sum(cost or 0 for cost in costs)),
        ms=round(sum(record["ms"] for record in steps), 3),
    )
    return History(steps=steps, summary=summary)
