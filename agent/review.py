"""The review graph. Staff start it with a refund's id, in a thread of their own, and it pauses for their answer."""

from typing import Any, NotRequired, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import interrupt

from rules.errors import InputError
from rules.money import format_money, to_major, to_minor
from tools import ledger
from tools.ledger import Refund
from tools.review import decide

HOW_TO_ANSWER = 'Answer with {"decisions": [{"type": "approve" | "edit" | "reject"}]}.'


class Review(TypedDict):
    refund_id: int
    status: NotRequired[str]
    amount: NotRequired[int]
    problem: NotRequired[str]  # why the last answer was not taken


def review(state: Review, runtime: Runtime[Any]) -> dict[str, Any]:
    if not (refund_id := str(state.get("refund_id"))).isdecimal():
        raise InputError('Start a review with a refund\'s id, as in {"refund_id": 7}.')
    refund = ledger.get(int(refund_id))
    if refund.status == "pending_approval":
        answer = interrupt(_request(refund, state.get("problem", "")))
        user = runtime.server_info and runtime.server_info.user
        try:
            refund = _apply(answer, refund, user.identity.removeprefix("staff:") if user else "local")
        except InputError as error:
            # Raising would wedge the interrupt on this answer, so the node runs again and asks afresh.
            return {"status": refund.status, "problem": str(error)}
    again = "Something new came up on this order. Please look again." if refund.status == "pending_approval" else ""
    return {"status": refund.status, "amount": refund.amount, "problem": again}


def _request(refund: Refund, problem: str) -> dict[str, Any]:
    """In the shape that Agent Chat UI and HumanInTheLoopMiddleware share."""
    description = (
        f"{problem}\n\nRefund {refund.id}: {format_money(refund.amount, refund.currency)} for "
        f"{refund.description or 'an extra charge'} on order {refund.order_id} "
        f"({refund.reason or refund.action}). Held by: {refund.rule}."
    )
    action = {"name": "refund", "args": {"amount": str(to_major(refund.amount, refund.currency))}}
    return {
        "action_requests": [{**action, "description": description.strip()}],
        "review_configs": [{"action_name": "refund", "allowed_decisions": ["approve", "edit", "reject"]}],
    }


def _apply(answer: Any, refund: Refund, staff: str) -> Refund:
    match answer:
        case {"decisions": [{"type": "approve"}]}:
            return decide(refund.id, "approve", staff)
        case {"decisions": [{"type": "edit", "edited_action": {"args": {"amount": amount}}}]}:
            return decide(refund.id, "approve", staff, to_minor(amount, refund.currency))
        case {"decisions": [{"type": "reject"} as rejection]}:
            return decide(refund.id, "reject", staff, note=str(rejection.get("message") or ""))
    raise InputError(HOW_TO_ANSWER)


def _until_decided(state: Review) -> str:
    return "review" if state["status"] == "pending_approval" else END


builder = StateGraph(Review)
builder.add_node("review", review)
builder.add_edge(START, "review")
builder.add_conditional_edges("review", _until_decided, ["review", END])

graph = builder.compile(name="review")
