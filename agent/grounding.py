"""Checks an LLM's draft against the ledger, the orders and the articles that it read.

Numbers and links are checked in any language. Claims are found by their words: English in full, and
talk of refunds in several others. What cannot be shown to be true fails.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

from rules.money import to_major
from rules.patterns import any_of
from rules.text import fold
from tools.ledger import Refund

_SENTENCE_END = re.compile(
    r"(?<=[.!?;])\s+|(?<=[。！？])|\n+|,? (?:but|and|so) (?=i|we|your|the|it)", re.IGNORECASE
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_LINK = re.compile(r"(?:https?://|www\.)[^\s)\]>\"]*[^\s)\]>\".,]|[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_PRICE = re.compile(r"[$€£¥%円]|\b(?:dollars?|euros?|pounds?|usd|eur|gbp|percent)\b")
_MONEY_BACK = re.compile(
    r"refund|reimburs|money|credited|\bfunds\b|(?:paid|pay|sent|send|get|put)\b.{0,25}\bback\b|revers"
    r"|reembols|devuelto|devolv|dinero|erstatt|zurückge|\bgeld|rembours|rimbors|terugbeta|返金|退款|환불|возврат"
)
_DONE = re.compile(
    r"\b(?:ive|weve|(?:i|we) (?:have|had)|(?:has|have) (?:\w+ )?been|was|were|(?:i|we) (?:\w+ )?(?:\w+ed|sent|paid|put|gave)"
    r"|is (?:now )?(?:done|complete\w*|approved|issued|processed|confirmed)|refund (?:issued|processed|approved|sent)"
    r"|he|hemos|ha sido|habe|haben|wurde|jai|avons|a été|ho|abbiamo|è stato|foi|heb|hebben)\b|ました|済み|已|했"
)
_PROMISE = re.compile(
    r"\b(?:ill|(?:i|we|you) (?:will|shall)|youll|(?:im|i am|we are|were) (?:going|\w+ing)|your (?:\w+ )?(?:refund|money)"
    r"|on its way|guarantee|promise|werde|werden|vamos|voy|recibirá|vais|allons)\b|します"
)
_DENIAL = re.compile(
    r"\b(?:no|not|cant|cannot|couldnt|wont|dont|doesnt|isnt|hasnt|havent|wasnt|unable|nothing|nicht|keine?|pas|non|não)\b"
    r"(?! (?:worries|problem|worry|need))|ません"
)
_OFFER = any_of(
    "(?:i|we) can (?:\\w+ )?(?:help|start|check|look|track|open)|would you like|if you|puedo|kann|peux"
)
_ARTICLE_WORDS = (
    "discount",
    "voucher",
    "coupon",
    "promo",
    "store credit",
    "free",
    "compensat",
    "replacement",
    "waive",
    "upgrade",
    "warranty",
    "guarantee",
)
_OWN_ACTION = re.compile(
    r"\b(?:ive|weve|ill|(?:i|we) (?:have|will)|i|(?:has|have) been) (?:\w+ )?"
    r"(?:cancel+|chang|updat|appl[yi]|add|ship|resen[dt]|reset|delet|arrang|schedul|e-?mail|extend|remov|credit)(?:e|ed|t)?\b"
)
_HANDED_OFF = re.compile(
    r"\b(?:ive|i have|has been|i) (?:\w+ )?(?:opened|created|raised|escalated|passed|forwarded|transferred)\b"
)
_ORDER_STATE = re.compile(r"\b(?:was|been|is|has|were|are) (?:already |now )?(delivered|shipped|cancel+ed)\b")


@dataclass(frozen=True)
class Evidence:
    passages: list[dict[str, str]]
    orders: list[dict[str, Any]]
    refunds: list[Refund]
    ticket: Any
    we_said: str
    they_said: str


def problem_with(draft: str, evidence: Evidence) -> str | None:
    """Why the draft may not be sent, in words for the model; None if it may."""
    if not draft:
        return "it is empty"
    articles = fold(" ".join(f"{passage['title']} {passage['text']}" for passage in evidence.passages))
    ticket = f"ticket {evidence.ticket.id}" if evidence.ticket else ""
    known = " ".join(
        [articles, ticket, fold(json.dumps(evidence.orders, ensure_ascii=False)), fold(evidence.we_said)]
    )
    if link := next((link for link in _LINK.findall(fold(draft)) if link not in known), None):
        return f"no source gives the address {link}"
    facts, theirs = _numbers(known), _numbers(fold(evidence.they_said))
    for sentence in map(fold, _SENTENCE_END.split(re.sub(r"(?m)^\d\. ", "", draft))):
        about_money = _MONEY_BACK.search(sentence) or _PRICE.search(sentence)
        denies = _DENIAL.search(sentence) and not _DONE.search(_DENIAL.split(sentence)[0])
        # The customer's own numbers may be repeated, but not as sums that we owe.
        if unknown := _numbers(sentence) - facts - (theirs if denies or not about_money else set()):
            return f"no source gives the number {min(unknown)}"
        asks = sentence.endswith("?") and not _DONE.search(sentence)
        if not (denies or asks) and (problem := _false_claim(sentence, articles, evidence)):
            return problem
    return None


def _false_claim(sentence: str, articles: str, evidence: Evidence) -> str | None:
    if _MONEY_BACK.search(sentence):
        done = _DONE.search(sentence)
        if done or _PROMISE.search(sentence):
            if not any(_describes(sentence, refund, bool(done), articles) for refund in evidence.refunds):
                return "the ledger shows no such refund"
        elif not (_OFFER.search(sentence) or _MONEY_BACK.search(articles)):
            return "no article says that about refunds"
    if word := next(
        (
            word
            for word in _ARTICLE_WORDS
            if word in sentence.replace("feel free", "") and word not in articles
        ),
        None,
    ):
        return f"no article speaks of '{word}'"
    if _HANDED_OFF.search(sentence) and not evidence.ticket:
        return "no ticket is open"
    if state := _ORDER_STATE.search(sentence):
        return _wrong_state(sentence, state[1].replace("canceled", "cancelled"), evidence)
    return "you have no tool that does that" if _OWN_ACTION.search(sentence) else None


def _describes(sentence: str, refund: Refund, done: bool, articles: str) -> bool:
    """Whether the sentence can be about this refund: its order, its amount, and a status that bears it out."""
    own = _numbers(
        f"{fold(refund.order_id)} {to_major(refund.amount, refund.currency)} {fold(refund.description)}"
    )
    timing = _numbers(articles) if not _PRICE.search(sentence) else set()
    waiting = re.search(r"review|waiting|pending|return", sentence) and refund.status not in (
        "paid",
        "rejected",
    )
    declined = re.search(r"declin|reject", sentence) and refund.status == "rejected"
    paid = refund.status == "paid" or (not done and refund.status in ("paying", "pending"))
    return _numbers(sentence) <= own | timing and bool(
        paid or declined or (waiting and "refunded" not in sentence)
    )


def _wrong_state(sentence: str, state: str, evidence: Evidence) -> str | None:
    named = [order for order in evidence.orders if fold(order["id"]).lstrip("#") in sentence]
    if not (named or re.search(r"\b(?:your|it|its|order \S*\d)", sentence)):
        return None  # orders in general
    fitting = (state, "delivered") if state == "shipped" else (state,)
    true = any(order["status"] in fitting for order in named or evidence.orders)
    return None if true else f"no order that you looked up is {state}"


def _numbers(text: str) -> set[str]:
    """In one spelling, so that 1,249.50 equals 1.249,5 and 05 equals 5."""
    spellings = set()
    for number in _NUMBER.findall(text):
        whole, fraction = re.fullmatch(r"(.*?)(?:[.,](\d{1,2}))?", number).groups("")  # type: ignore[union-attr]
        spellings.add(f"{re.sub(r'[.,]', '', whole).lstrip('0') or 0}.{fraction}".rstrip("0").rstrip("."))
    return spellings
