"""Settles which items a refund is for, and keeps a fault to those that the customer blamed."""

from agent.state import Task
from agent.turn import Turn
from rules.items import parts
from rules.items.choice import UNCLEAR, pick_in_answer, pick_items
from rules.items.quantities import Counts
from rules.orders import Order
from rules.policy import FAULTS


def choose_items(turn: Turn, task: Task, order: Order) -> None:
    """Sets the task's `items`, or `partial` if the customer must be asked. With neither, it is the whole order."""
    if faulty := task.get("reason") in FAULTS:
        task["said"], unwanted = parts.set_apart_unwanted(task["said"], order)
        if unwanted:
            turn.memory["tasks"].append(Task(order_id=order.id, reason="unwanted", said=unwanted))
    quoted = task["quote"]["items"] if "quote" in task else {}
    items = _pick(turn, task, order, quoted)
    if items == UNCLEAR or (not (items or quoted) and parts.may_mean_a_part(task["said"], order, faulty)):
        task["partial"] = True
        task.pop("items", None)
    elif items:
        task["items"] = items
        if faulty and turn.answering not in ("reason", "items"):  # such an answer is about all of them
            _put_off_unblamed(turn, task, order, quoted)
    whole = {} if task.get("partial") and len(order.items) > 1 else {item.id: item.quantity for item in order.items}
    chosen = task.get("items", whole)
    if faulty and parts.part_of_a_pack(task["said"], order, chosen, task["reason"] == "missing_item"):
        task["part_of_a_pack"] = True


def _pick(turn: Turn, task: Task, order: Order, quoted: Counts) -> Counts | None:
    came_short = task.get("reason") == "missing_item"
    overall = pick_items(task["said"], order, quoted, came_short)
    if turn.answering not in ("items", "order"):
        return overall
    answer = pick_in_answer(turn.folded, task["said"], order, came_short)
    if turn.answering == "items":
        return answer or (answer if overall is None else overall)
    # The order was named by one product, and we had read the complaint as another's.
    return UNCLEAR if answer and overall and answer.keys().isdisjoint(overall) else overall


def _put_off_unblamed(turn: Turn, task: Task, order: Order, quoted: Counts) -> None:
    """Of "the board is split, and refund the knife too", the knife needs a reason of its own."""
    quoted_for = task["quote"]["reason"] if quoted else None
    unblamed = parts.unblamed(task["said"], order, quoted, quoted_for in FAULTS)
    later = Task(order_id=order.id, items={id_: n for id_, n in task["items"].items() if id_ in unblamed})
    if later["items"] == task["items"]:
        del task["reason"]
    elif later["items"]:
        task["items"] = {id_: count for id_, count in task["items"].items() if id_ not in unblamed}
        if quoted_for and quoted_for not in FAULTS:
            later["reason"] = quoted_for
        turn.memory["tasks"].append(later)
        turn.progressed = True
