"""Money back, returns and cancellations. This reads the message; dialogue/refund_flow.py has the steps."""

from agent.dialogue import refund_flow
from agent.dialogue.order_choice import discuss
from agent.dialogue.order_facts import STATUSES_SHOWN, refunds_of
from agent.state import Task
from agent.turn import Turn
from rules.patterns import answers, intents, references
from rules.questions import ANSWER, REASON
from tools.shops import shop


def refunds(turn: Turn) -> None:
    """Quotes a refund, and pays it once the customer confirms."""
    if not turn.caller.signed_in:
        return turn.say("order.sign_in")
    tasks = turn.memory.setdefault("tasks", [])
    answer, reason = turn.decided(ANSWER), turn.decided(REASON)

    if answer == "no":
        del tasks[:1]
        return turn.say("refund.dropped")
    if answer == "how_long":
        return _explain_payout(turn) if tasks else _tell_status(turn)
    if answer == "wait" and tasks:
        tasks[0]["detours"] = 0
        turn.say("refund.waiting")
        return turn.ask({**turn.memory["asked"], "direct": False})
    if reason == "status" or (answer in ("yes", "ok") and not tasks and turn.answering != "refund"):
        return _tell_status(turn)

    task = _task_for(turn, tasks)
    _note_reason(turn, task, reason)
    if "order_id" not in task and (every := _every_order(turn, task)):
        task["order_id"], *others = every
        tasks += [task | Task(order_id=order_id) for order_id in others]
    if turn.asking:  # an earlier part of this message has the floor; `come_back` takes this one up
        task["said"] = turn.folded
        return None
    if answers.HOW_LONG.search(turn.folded):
        turn.say("refund.how_long")
    confirming = turn.answering == "confirm"
    agreed = confirming and (answer == "yes" or (answer == "ok" and turn.memory["asked"]["direct"]))
    return refund_flow.advance(turn, task, agreed)


def _task_for(turn: Turn, tasks: list[Task]) -> Task:
    """The task that the message is about, put first in `tasks`.

    Another order replaces the one in hand, unless it comes "as well". It goes last if the reply has a question.
    """
    named = turn.request["order_ids"]
    if len(named) == 1 and not turn.asking:
        tasks.sort(key=lambda task: task.get("order_id") not in named)  # one that was waiting its turn
    current = tasks[0] if tasks else None
    if current and "order_id" in current and not (named and current["order_id"] in named):
        if named and (turn.asking or references.AS_WELL.search(turn.folded)):
            current = None
        elif named or references.ANOTHER.search(turn.folded):
            # A correction: the reason may carry over to the right order, but the items cannot.
            keeps_reason = (
                "reason" in current and not current.get("detours") and not intents.REFUND_OF_IT.search(turn.folded)
            )
            current = tasks[0] = Task(reason=current["reason"]) if keeps_reason else Task()
    if current is None:
        current = Task()
        if turn.asking:
            current |= {"order_id": named[0]} if len(named) == 1 else {}
            tasks.append(current)
        else:
            tasks.insert(0, current)
    return current


def _every_order(turn: Turn, task: Task) -> list[str]:
    """The orders of "both", after a list; or of "cancel everything"."""
    if turn.request["order_ids"] or not any(
        p.search(turn.folded) for p in (references.EVERY_ORDER, references.EVERYTHING)
    ):
        return []
    if task.get("reason") == "cancel":
        return [order.id for order in shop().orders(turn.caller.customer_id) if order.status == "processing"]
    return turn.memory.get("asked", {}).get("options", [])


def _note_reason(turn: Turn, task: Task, reason: str | None) -> None:
    certain = turn.request["decisions"][REASON.name]["plane"] == "rule"
    if reason not in (None, "unspecified") and (certain or not task.get("reason")):
        if turn.decided(ANSWER) and reason == "cancel":
            return  # "yes, cancel it" repeats our own word
        turn.progressed = reason != task.get("reason")
        task["reason"] = reason  # type: ignore[typeddict-item]


def _explain_payout(turn: Turn) -> None:
    turn.say("refund.how_long")
    refund_flow.advance(turn.without_request(), turn.memory["tasks"][0])


def _tell_status(turn: Turn) -> None:
    named = turn.request["order_ids"]
    order = shop().order(turn.caller.customer_id, named[0]) if len(named) == 1 else None
    if len(named) == 1 and order is None:
        return turn.say("order.not_found")
    rows = refunds_of(turn, discuss(turn, order).id if order else None)
    for row in rows[:STATUSES_SHOWN]:
        turn.tell_status(row)
    if rows:
        return None
    if turn.decided(ANSWER):
        return turn.say("refund.how_long" if turn.decided(ANSWER) == "how_long" else "chat.nothing_pending")
    refunded = [o for o in ([order] if order else shop().orders(turn.caller.customer_id)) if o.refunded]
    for one in refunded[:STATUSES_SHOWN]:
        turn.say("status.elsewhere", order=one)
    if not refunded:
        turn.say("status.none", order_id=order and order.id)
        turn.offer_person()
    return None
