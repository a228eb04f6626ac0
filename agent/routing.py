"""The engine as LangGraph pieces, for any graph: a node that decides, and an edge that follows a decision.

Both are plain functions. Under `ainvoke`, LangGraph runs them in a thread, off the event loop.
"""

import hmac
import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, cast

from langchain_core.messages import BaseMessage, convert_to_messages

from rules.engine import Decision, Decisions, Engine, Question, text_of
from rules.engine.history import history_of, recording

Subject = Callable[[Any], Any]

# A seal that another process made does not verify here, and the router just asks again.
_SEAL_KEY = secrets.token_bytes(32)


class Router(Protocol):
    destinations: list[str]

    def __call__(self, state: Any) -> str: ...


def latest_text(state: Any) -> str:
    """The default subject: the text of the last message from a person."""
    message = _latest(state)
    return str(message.text) if message else ""


def decision_node(
    engine: Engine, questions: Sequence[Question], state: Subject = latest_text, key: str = "decisions"
) -> Callable[[Any], dict[str, Any]]:
    """A node that asks all `questions` in one batch, and writes fresh decisions and their history."""

    def decide(values: Any) -> dict[str, Any]:
        subject = state(values)
        with recording() as steps:
            decisions = engine.decide(subject, questions)
        return {key: _sealed(decisions, values, subject), "history": history_of(steps)}

    return decide


def router(
    engine: Engine,
    question: Question,
    routes: Mapping[Any, str],
    default: str,
    state: Subject = latest_text,
    key: str | None = "decisions",
) -> Router:
    """An edge to `routes[answer]`; to `default` for doubt, an abstention or an answer with no route.

    It follows the decision that a node sealed this turn. With none, or with `key=None`, it asks.
    """

    def route(values: Any) -> str:
        subject = state(values)
        decision = (_read(values, key) or {}).get(question.name) if key else None
        turn = _turn(values, subject)
        if not (isinstance(decision, dict) and decision.get("seal") == _seal(question.name, decision, turn)):
            decision = engine.decide(subject, [question])[question.name]
        return routes.get(decision["value"], default) if decision["accepted"] else default

    edge = cast(Router, route)
    edge.destinations = list(dict.fromkeys([*routes.values(), default]))
    return edge


def _sealed(decisions: Decisions, values: Any, subject: Any) -> dict[str, Any]:
    """Marks decisions as this turn's, in a way that neither a client nor an earlier turn can."""
    turn = _turn(values, subject)
    return {name: {**decision, "seal": _seal(name, decision, turn)} for name, decision in decisions.items()}


def _turn(values: Any, subject: Any) -> bytes:
    message = _latest(values)
    return hmac.digest(_SEAL_KEY, ascii((message and message.id, text_of(subject))).encode(), "sha256")


def _seal(name: str, decision: Decision | dict[str, Any], turn: bytes) -> str:
    content = ascii((name, decision.get("value"), decision.get("accepted")))
    return hmac.digest(turn, content.encode(), "sha256")[:12].hex()


def _latest(values: Any) -> BaseMessage | None:
    newest_first = (convert_to_messages([message])[0] for message in reversed(_read(values, "messages") or []))
    return next((message for message in newest_first if message.type == "human"), None)


def _read(values: Any, key: str) -> Any:
    return values.get(key) if isinstance(values, Mapping) else getattr(values, key, None)
