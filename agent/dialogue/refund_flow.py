"""A refund over several turns: collect, check, confirm, execute."""

import re
import time

from agent.dialogue.handing_over import pass_to_staff
from agent.dialogue.item_choice import choose_items
from agent.dialogue.order_choice import choose_order, discuss
from agent.dialogue.order_facts import STATUSES_SHOWN, describe, refunds_of
from agent.replies import render
from agent.state import Task
from agent.turn import Turn
from rules.engine.history import step
from rules.items.choice import keeps_them_all
from rules.money import format_money
from rules.orders import Order
from rules.patterns import answers, references
from rules.policy import FAULTS, Refusal, policy
from rules.reading.message import Asked, Topic
from tools import refunds
from tools.ledger import Refund
from tools.refunds import Quote, QuoteChanged
from tools.shops import shop
from tools.toolkit import refund

REMINDERS = 1  # after this many detours, we stop asking, and a "yes" only brings the quote back
DETOURS = 3  # after this many, the task is forgotten
ITEM_BUTTONS = 8
LONGEST_SAID = 2000

_LIKELY_STATUSES = {
    "cancel": ("processing",),
    "not_received": ("shipped", "delivered"),
    None: ("processing", "shipped", "delivered"),
}


def advance(turn: Turn, task: Task, agreed: bool = False) -> None:
    """Takes the task as far as it can go. `agreed` says that the customer answered yes to its quote."""
    task["detours"] = 0
    before = task.get("items"), task.get("order_id")
    if not (order := collect(turn, task)):
        return
    turn.progressed |= before != (task.get("items"), order.id)
    if not (quote := check(turn, task, order)):
        return
    if agreed and _still_stands(turn, task, quote):
        execute(turn, task, order)
    else:
        confirm(turn, task, quote)


def collect(turn: Turn, task: Task) -> Order | None:
    """Fills in the order and its items, from all that the customer has said."""
    said = task["said"] = f"{task.get('said', '')}. {turn.folded}".strip(". ")[-LONGEST_SAID:]
    order = shop().order(turn.caller.customer_id, task["order_id"]) if "order_id" in task else None
    if order is None:
        statuses = _LIKELY_STATUSES.get(task.get("reason"), ("delivered",))
        order = choose_order(turn, "refunds", lambda order: order.status in statuses)
    if order is None:
        if not turn.asking:
            finish(turn, task)
        return None
    task["order_id"] = discuss(turn, order).id
    if keeps_them_all(turn.folded, order, task.get("items", {})):
        finish(turn, task)
        turn.say("refund.dropped")
        return None
    # "Refund it" after "it never came"; or "and the bulbs too" after a return.
    complaint = turn.memory.get("complaint")
    likewise = references.AS_WELL.search(said) and "return" not in said
    if complaint and not task.get("reason") and (complaint == "not_received" or likewise):
        task["reason"] = complaint
    choose_items(turn, task, order)
    return order


def check(turn: Turn, task: Task, order: Order) -> Quote | None:
    """Asks the policy. None once the customer has been asked for more, or told why not."""
    earlier = refunds_of(turn, order.id)
    if done := next((row for row in earlier if "quote" in task and row.key == task["quote"]["key"]), None):
        # The run that confirmed it was cut short. Quoting again would offer the same refund twice.
        finish(turn, task)
        turn.tell_status(done)
        return None
    with step("tool", "quote"):
        reason = "unclear_fault" if task.get("doubtful") and task.get("reason") in FAULTS else task.get("reason")
        quote = refunds.quote(order, reason, task.get("items", {}))
    if not isinstance(quote, Refusal):
        partial = task.get("partial") or task.get("reason") == "missing_item"
        if partial and "items" not in task and sum(quote["items"].values()) > 1:
            task.pop("quote", None)
            _ask(turn, "items", task, order)
            if turn.asking.get("question") == "items":
                names = [item.name for item in order.items if item.id in quote["items"]]
                turn.reply["buttons"] = [*names[:ITEM_BUTTONS], render("buttons.whole_order")]
            return None
        return quote
    if quote.rule == "needs_reason":
        _ask(turn, "reason", task, order, "buttons.reason")
    else:
        finish(turn, task)
        _explain(turn, quote.rule, order, earlier)
    return None


def confirm(turn: Turn, task: Task, quote: Quote) -> None:
    nothing_new = not (turn.reply["parts"] or turn.progressed) and _same_terms(task.get("quote"), quote)
    repeats = turn.answering == "confirm" and nothing_new
    task["quote"], task["quoted_at"], task["said"] = quote, time.time(), ""
    turn.say(f"refund.quote.{quote['action']}", **quote, because=render("refund.because", reason=quote["reason"]))
    if quote["hold"]:
        turn.add("refund.quote.held")
    if len(turn.memory.get("tasks", [])) > 1 or any(r["route"] == "refunds" for r in turn.work["requests"]):
        turn.add("refund.quote.more")
    turn.add("refund.confirm_again" if repeats else "refund.confirm")
    turn.missed |= repeats
    if repeats and turn.stuck:
        turn.add("handoff.hint")
    verb = "cancel" if quote["reason"] == "cancel" or quote["action"] == "cancel" else quote["action"]
    echo = f"{verb} {quote['order_id']} {quote['description']} {format_money(quote['amount'], quote['currency'])}"
    direct, several = len(turn.reply["parts"]) == 1, len(quote["items"]) > 1
    about = Asked(echo=echo, cancels=verb == "cancel", direct=direct, several=several)
    turn.ask(Asked(route="refunds", question="confirm") | about, "buttons.confirm")


def execute(turn: Turn, task: Task, order: Order) -> None:
    quote = turn.caller.confirmed = task["quote"]
    try:
        with step("tool", refund.name):
            outcome = refund.invoke({"order_id": order.id, "reason": quote["reason"], "items": quote["items"]})
    except QuoteChanged:
        turn.say("refund.changed")
        return advance(turn, task)
    finally:
        turn.caller.confirmed = None
    finish(turn, task)
    if quote["reason"] and quote["action"] == "return":  # never a fault, which each item needs of its own
        turn.memory["complaint"] = quote["reason"]
    return turn.tell_status(outcome)


def finish(turn: Turn, task: Task) -> None:
    turn.memory["tasks"] = [other for other in turn.memory.get("tasks", []) if other is not task]


def come_back(turn: Turn) -> None:
    """Ends every turn. Takes up the next task, or an interrupted one, unless the reply already asks something."""
    if turn.memory.get("tasks") and _withdraws(turn):
        del turn.memory["tasks"][0]
        turn.say("refund.dropped")
    for task in list(turn.memory.get("tasks", [])):
        if turn.asking.get("route") == "refunds":
            return
        waited = "detours" in task  # `advance` sets it, so a task without it has only been queued
        task["detours"] = detours = task.get("detours", 0) + 1
        if detours > DETOURS:
            finish(turn, task)
        elif detours <= REMINDERS and not turn.asking:
            if waited and not turn.missed:
                turn.say("refund.reminder")
            advance(turn.without_request(), task)
            task["detours"] = detours if waited else 0  # our own reminder does not restart the count


def _withdraws(turn: Turn) -> bool:
    """As in "No, forget the refund. Where are my shoes?"."""
    if turn.request["route"] == "refunds" or turn.asking:
        return False
    leading_no = turn.answering == "confirm" and re.match(r"(?:no|nope|nah)\b[,.!]", turn.folded)
    return bool(leading_no or answers.WITHDRAWS.search(turn.folded))


def _still_stands(turn: Turn, task: Task, fresh: Quote) -> bool:
    """Whether the quote that the customer saw is recent, and still what they ask for and are owed."""
    seen = task.get("quote")
    if seen and time.time() - task["quoted_at"] > policy().confirmation_minutes * 60:
        turn.say("refund.stale")
        return False
    return _same_terms(seen, fresh)


def _same_terms(seen: Quote | None, fresh: Quote) -> bool:
    return seen is not None and all(seen.get(term) == fresh.get(term) for term in (*refunds.TERMS, "hold"))


def _ask(turn: Turn, question: Topic, task: Task, order: Order, buttons: str | None = None) -> None:
    if turn.gives_up_on(question):
        return
    named = [item.name for item in order.items if item.id in task.get("items", {})]
    turn.say(f"refund.ask.{question}", order=order, reason=task.get("reason"), name=named[0] if len(named) == 1 else "")
    turn.ask(Asked(route="refunds", question=question), buttons)


def _explain(turn: Turn, rule: str, order: Order, earlier: list[Refund]) -> None:
    if rule in ("already_refunded", "cancelled") and earlier:
        for row in earlier[:STATUSES_SHOWN]:
            turn.tell_status(row)
        if earlier[0].status == "rejected":
            turn.offer_person()
        return
    if rule == "in_transit":
        describe(turn, order)
    turn.say(f"refusal.{rule}", order=order)
    if rule == "exchange":
        pass_to_staff(turn)
    elif rule in ("too_late", "charged_once"):
        turn.offer_person()
