"""A decorator that lets a tool run only when the engine says yes."""

import asyncio
import inspect
import logging
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from langgraph.runtime import get_runtime

from rules.engine import Engine, YesNo, accepted

log = logging.getLogger(__name__)

Function = TypeVar("Function", bound=Callable[..., Any])
Call = dict[str, Any]  # {"tool": its name, "arguments": {...}, "context": the run's context}


class ToolBlockedError(Exception):
    """The gate did not let a tool run."""


def run_context() -> Any:
    """The graph run's context. On a server, the client chooses it."""
    try:
        return getattr(get_runtime(), "context", None)
    except (RuntimeError, KeyError):  # outside a graph
        return None


def gate(
    engine: Engine,
    question: YesNo,
    on_block: str | Callable[[Call], str] | None = None,
    context: Callable[[], Any] = run_context,
) -> Callable[[Function], Function]:
    """Goes under `@tool`. Anything but an accepted yes blocks: a no, doubt, or a check that fails.

    A blocked call returns `on_block`'s text or, with none, raises ToolBlockedError.
    """

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)

        def objection(*args: Any, **kwargs: Any) -> str | None:
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            call = {"tool": function.__name__, "arguments": dict(bound.arguments), "context": None}
            try:
                call["context"] = context()
                if accepted(engine.decide(call, [question]), question) is True:
                    return None
            except Exception as error:
                log.warning("Blocking %s, whose check failed: %r", function.__name__, error)
            if on_block is None:
                raise ToolBlockedError(f"{function.__name__} was blocked: {question.text}")
            return str(on_block(call) if callable(on_block) else on_block)

        @wraps(function)
        def gated(*args: Any, **kwargs: Any) -> Any:
            blocked = objection(*args, **kwargs)
            return function(*args, **kwargs) if blocked is None else blocked

        @wraps(function)
        async def gated_async(*args: Any, **kwargs: Any) -> Any:
            blocked = await asyncio.to_thread(objection, *args, **kwargs)
            return await function(*args, **kwargs) if blocked is None else blocked

        return cast(Function, gated_async if inspect.iscoroutinefunction(function) else gated)

    return decorate
