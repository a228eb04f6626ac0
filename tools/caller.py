"""Whom the tools act for. Identity is never a tool's argument, so no model can choose it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tools.refunds import Quote


@dataclass
class Caller:
    customer_id: str
    conversation_id: str = ""
    signed_in: bool = True
    metered: bool = False  # on a server, where the quotas apply
    confirmed: "Quote | None" = None  # set only by the refund flow, on the customer's own "yes"
    proposed: list[dict[str, Any]] = field(default_factory=list)  # refunds that the gate turned into questions


_caller: ContextVar[Caller] = ContextVar("caller")


def caller() -> Caller:
    return _caller.get()


@contextmanager
def acting_for(who: Caller) -> Iterator[None]:
    token = _caller.set(who)
    try:
        yield
    finally:
        _caller.reset(token)
