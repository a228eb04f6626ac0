"""Checks an LLM's draft against the ledger, the orders and the articles that it read.

Numbers and links are checked in any language. Claims are found by their words: in English, and for
refunds in several other languages too. A claim that cannot be shown to be true fails.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

from rules.money import to_major
from rules.patterns import any_of
from rules.reading.text import fold
from tools.ledger import Refund

_CLAUSE_END = re.compile(r"(?<=[.!?;]) +|(?<=[。！？])|\n+|(?:,|,? (?:but|and|so)) (?=(?:i|we|your|it)\b)", re.I)
_NUMBER = re.compile(r"(\d+(?:[.,]\d{3})*)(?:[.,](\d{1,2}))?")
_LINK = re.compile(r"(?:https?://|www\.)[^\s)\]>\"]*[^\s)\]>\".,]|[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_PRICE = re.compile(r"[$€£¥%円]|\b(?:dollars?|euros?|pounds?|usd|eur|gbp|percent)\b")
_MONEY_BACK = re.compile(
    r"refund|reimburs|money|credited|\bfunds\b|(?:paid|pay|sent|send|get|put)\b.{0,25}\bback\b|revers"
    r"|reembols|devuelto|devolv|dinero|erstatt|zurückge|\bgeld|rembours|rimbors|terugbeta|返金|退款|환불|возврат"
)
_DONE = any_of(
    "ive|weve|(?:i|we) (?:have|had)|(?:has|have) (?:\\w+ )?been|was|were|(?:i|we) (?:\\w+ )?(?:\\w+ed|sent|paid|gave)",
    "(?:is|refund) (?:now )?(?:done|complete\\w*|approved|issued|processed|confirmed|sent)|^refunded",
    "he|hemos|ha sido|habe|haben|wurde|jai|avons|a été|ho|abbiamo|è stato|foi|heb|hebben|ました|済み|已|했",
)
_PROMISE = any_of(
    "ill|(?:i|we|you) (?:will|shall)|youll|(?:im|i am|we are) \\w+ing|your (?:\\w+ )?(?:refund|money)|on its way",
    "guarantee|promise|werde|werden|vamos|voy|recibirá|vais|allons|します",
)
_DENIAL = any_of(
    "(?:no|not|cant|cannot|couldnt|wont|dont|doesnt|isnt|hasnt|havent|wasnt)(?! (?:to )?worr| problem| need)",
    "unable|nothing|nicht|keine?|pas|non|não|ません",
)
_OFFER = any_of("(?:i|we) can (?:\\w+ )?(?:help|start|check|look|track|open)|would you like|if you|puedo|kann|peux")
_FAVOUR = re.compile("discount|voucher|coupon|promo|store credit|(?<!feel )free|compensat|replacement|waive|upgrade")
_OWN_ACTION = any_of(
    "(?:ive|weve|ill|(?:i|we) (?:have|will)|i|(?:has|have) been) (?:\\w+ )?"
    "(?:cancel+|chang|updat|appl[yi]|add|ship|resen[dt]|reset|delet|arrang|schedul|e-?mail|extend|remov|credit)(?:ed?)?"
)
_HANDED_OFF = any_of("(?:ive|i have|has been|i) (?:\\w+ )?(?:opened|created|raised|escalated|passed|forwarded)")
_ORDER_STATE = re.compile(r"\b(?:was|been|is|has|were|are) (?:already |now )?(delivered|shipped|cancel+ed)\b")


@dataclass(frozen=True)
class Evidence:
    passages: list[dict[str, str]]
    orders: list[dict[str, Any]]
    refunds: list[Refund]
    ticket_id: int | None
    we_said: str
    they_said: str


def problem_with(draft: str, evidence: Evidence) -> str | None:
    """Why the draft may not be sent, in words for the model; None if it may."""
    if not draft:
        return "it is empty"
    articles = fold(" ".join(f"{passage['title']} {passage['text']}" for passage in evidence.passages))
    records = [json.dumps(evidence.orders, ensure_ascii=False), *map(_facts, evidence.refunds), str(evidence.ticket_id)]
    known = fold(" ".join([articles, *records, evidence.we_said]))
    if link := next((link for link in _LINK.findall(fold(draft)) if link not in known), None):
        return f"no source gives the address {link}"
    facts, theirs = _numbers(known), _numbers(fold(evidence.they_said))
    for clause in map(fold, _CLAUSE_END.split(re.sub(r"(?m)^\d\. ", "", draft))):
        about_money = _MONEY_BACK.search(clause) or _PRICE.search(clause)
        denies = _denies(clause)
        # The customer's own numbers may be repeated, but not as sums that we owe.
        if unknown := _numbers(clause) - facts - (theirs if denies or not about_money else set()):
            return f"no source gives the number {min(unknown)}"
        asks = clause.endswith("?") and not _DONE.search(clause)
        if not (denies or asks) and (problem := _false_claim(clause, articles, evidence)):
            return problem
    return None


def _false_claim(clause: str, articles: str, evidence: Evidence) -> str | None:
    if _MONEY_BACK.search(clause):
        if _DONE.search(clause) or _PROMISE.search(clause):
            if not any(_describes(clause, refund, articles) for refund in evidence.refunds):
                return "speak of the customer's refund only as the records have it, with its order and amount"
        elif not (_OFFER.search(clause) or _MONEY_BACK.search(articles)):
            return "no article says that about refunds"
    if favour := next((word for word in _FAVOUR.findall(clause) if word not in articles), None):
        return f"no article speaks of '{favour}'"
    if _HANDED_OFF.search(clause) and not evidence.ticket_id:
        return "no ticket is open"
    if state := _ORDER_STATE.search(clause):
        return _wrong_state(clause, state[1].replace("canceled", "cancelled"), evidence)
    return "you have no tool that does that" if _OWN_ACTION.search(clause) else None


def _describes(clause: str, refund: Refund, articles: str) -> bool:
    """Whether the clause names this refund, by its order or amount and no other, and its status bears it out."""
    said, own = _numbers(clause), _numbers(fold(_facts(refund)))
    timing = set() if _PRICE.search(clause) else _numbers(articles)
    if not (said & own and said <= own | timing):
        return False
    if refund.status == "paid":
        return True
    words = "declin|reject" if refund.status == "rejected" else "review|waiting|pending|being processed"
    return bool(re.search(words, clause)) and not re.search("refunded|approved|issued", clause)


def _wrong_state(clause: str, state: str, evidence: Evidence) -> str | None:
    named = [order for order in evidence.orders if fold(order["id"]).lstrip("#") in clause]
    if not (named or re.search(r"\b(?:your|its?|order \S*\d+)\b", clause)):
        return None  # orders in general
    fitting = (state, "delivered") if state == "shipped" else (state,)
    true = any(order["status"] in fitting for order in named or evidence.orders)
    return None if true else f"no order that you looked up is {state}"


def _denies(clause: str) -> bool:
    """ "I have not refunded it" does; "I have refunded it at no cost" does not."""
    denial = _DENIAL.search(clause)
    if denial is None:
        return False
    before, after = clause[: denial.start()], clause[denial.end() :]
    return not (_MONEY_BACK.search(before) and _DONE.search(before)) and not re.search(r"\b(?:ive|weve|ill)\b", after)


def _facts(refund: Refund) -> str:
    return f"{refund.order_id} {to_major(refund.amount, refund.currency)} {refund.description}"


def _numbers(text: str) -> set[str]:
    """In one spelling, so that 1,249.50 equals 1.249,5 and 05 equals 5."""
    found = ((re.sub(r"[.,]", "", whole).lstrip("0") or "0", part.rstrip("0")) for whole, part in _NUMBER.findall(text))
    return {f"{whole}.{part}" if part else whole for whole, part in found}
