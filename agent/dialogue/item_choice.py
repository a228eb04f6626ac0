"""Settles which items a refund is for, and keeps a fault to those that the customer blamed."""

from agent.state import Task
from agent.turn import Turn
from rules.items import grounds
from rules.items.choice import UNCLEAR, pick_in_answer, pick_items
from rules.items.clauses import blames
from rules.items.parts import may_mean_a_part
from rules.items.quantities import Counts
from rules.items.remarks import ids_in, remarks_in, set_apart_unwanted
from rules.orders import Order, all_of
from rules.patterns import any_of
from rules.policy import FAULTS
from rules.questions import ANSWER

_HOW_MANY = any_of("all|both|everything|whole|one|two|three|four|five|six|\\d\\d?")


def choose_items(turn: Turn, task: Task, order: Order) -> None:
    """Sets the task's `items`, or `partial` if the customer must be asked. With neither, it is the whole order."""
    quoted = task["quote"]["items"] if "quote" in task else {}
    known_faulty = quoted if quoted and task["quote"]["reason"] in (*FAULTS, "unclear_fault") else {}
    put_off = _put_off_unwanted(turn, task, order, known_faulty)
    items = _pick(turn, task, order, quoted)
    if put_off and items != UNCLEAR:
        items = {id_: count for id_, count in (items or quoted).items() if id_ not in put_off}
    if known_faulty and not turn.decided(ANSWER) and grounds.may_take_back(task["said"], order):
        items = UNCLEAR
    faulty = task.get("reason") in FAULTS
    if items == UNCLEAR or (not (items or quoted) and may_mean_a_part(task["said"], order, faulty)):
        _ask_which(task)
    elif items:
        task["items"] = items
        if faulty:
            _put_off_unblamed(turn, task, order, known_faulty)
    if task.get("reason") in FAULTS and (not turn.decided(ANSWER) or grounds.gives_a_count(task["said"])):
        _check_the_counts(task, order)


def _pick(turn: Turn, task: Task, order: Order, quoted: Counts) -> Counts | None:
    came_short = task.get("reason") == "missing_item"
    overall = pick_items(task["said"], order, quoted, came_short)
    if turn.answering not in ("items", "order"):
        return overall
    answer = pick_in_answer(turn.folded, task["said"], order, came_short)
    if turn.answering == "items":
        return answer or overall or (UNCLEAR if UNCLEAR in (answer, overall) else None)
    # The order was named by one product, and we had read the complaint as another's.
    return UNCLEAR if answer and overall and answer.keys().isdisjoint(overall) else overall


def _ask_which(task: Task) -> None:
    task["partial"] = True
    task.pop("items", None)


def _put_off(turn: Turn, later: Task) -> None:
    if not any(later.items() <= waiting.items() for waiting in turn.memory["tasks"]):
        turn.memory["tasks"].append(later)
    turn.progressed = True


def _put_off_unwanted(turn: Turn, task: Task, order: Order, known_faulty: Counts) -> set[str]:
    """With one item faulty and another unwanted, this task takes the fault, and a new one the return."""
    if task.get("reason") not in (None, "unwanted", "not_received", *FAULTS):
        return set()
    rest, unwanted = set_apart_unwanted(task["said"], order, known_faulty)
    if not unwanted:
        return set()
    if task.get("reason") not in FAULTS:
        faults = [remark.fault for remark in rest if remark.fault]
        task["reason"] = faults[0] if faults else task["quote"]["reason"]
    task["said"], said_of_them = (". ".join(remark.text for remark in remarks) for remarks in (rest, unwanted))
    _put_off(turn, Task(order_id=order.id, reason="unwanted", said=said_of_them))
    return {id_ for remark in unwanted for id_ in remark.ids}


def _put_off_unblamed(turn: Turn, task: Task, order: Order, known_faulty: Counts) -> None:
    """Of "the board is split, and refund the knife too", the knife needs a reason of its own."""
    came_short = task["reason"] == "missing_item"
    adds = known_faulty.keys() <= task["items"].keys()
    role: grounds.Role = "claims" if not known_faulty else "adds" if adds else "says which"
    blamed = grounds.blamed(task["said"], order, came_short, role) | known_faulty.keys()
    named = ids_in(turn.folded, order)
    answered = turn.answering == "reason" or (turn.answering == "items" and (named or _HOW_MANY.search(turn.folded)))
    if answered and not turn.decided(ANSWER):  # we asked what is at fault
        blamed |= grounds.blamed(turn.folded, order, came_short, "says which" if named else "claims")
    later = {id_: count for id_, count in task["items"].items() if id_ not in blamed}
    if not later:
        return
    if later != task["items"]:
        task["items"] = {id_: count for id_, count in task["items"].items() if id_ in blamed}
        was_a_return = "quote" in task and task["quote"]["action"] == "return"
        _put_off(turn, Task(order_id=order.id, items=later, reason="unwanted" if was_a_return else None))
    elif not blames(task["said"]) and any(remark.unwanted for remark in remarks_in(task["said"], order)):
        task["reason"] = "unwanted"
    elif answered and turn.answering == "items":
        task["doubtful"] = True
    else:
        _ask_which(task)


def _check_the_counts(task: Task, order: Order) -> None:
    whole = {} if task.get("partial") and len(order.items) > 1 else all_of(order.items)
    if not grounds.is_beyond_doubt(task["said"], order, task.get("items", whole), task["reason"] == "missing_item"):
        task["doubtful"] = True
