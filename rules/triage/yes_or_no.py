"""How a message answers our last question. A "yes" can pay, so it must be plain."""

import re

from rules.patterns import answers, intents, language, references, words
from rules.reading.message import Message
from rules.reading.text import is_only, words_of

YES_OR_NO = {"confirm": "refunds", "person": "handoff", "refund": "refunds"}  # and where a yes leads
_CLAUSE_END = re.compile(r"[,.;!-]+ ")
_LAST_WORD = re.compile(r" but |[.?!] ")


def answer(message: Message) -> str | None:
    """An option of ANSWER, or None."""
    text = message.folded
    if answers.RETRACTION.search(text[-60:]):
        return "no"
    if not message.is_short or not (message.question or message.last_route or len(message.words) < 5):
        return None
    if message.last_route == "refunds" and answers.HOW_LONG.search(text) and not message.reason:
        return "how_long"
    if _agrees(message):
        return "yes"
    if "?" not in text and is_only(text, answers.OK, frozenset(), message.asked.get("echo", "")):
        return "ok"
    if _declines(message):
        return "no"
    return "wait" if message.question and answers.WAIT.match(text) and not _says_more(message) else None


def _agrees(message: Message) -> bool:
    if message.question == "person" and message.says(answers.FIRM_YES) and not answers.NO.search(message.folded):
        # A ticket costs nothing, so the rest of the message need not be plain.
        return not (message.is_question or message.order_ids or intents.REFUND_OF_IT.search(message.folded))
    if message.question == "refund" and "yes" in message.words[:2] and not (message.is_question or message.order_ids):
        return True  # it only brings a quote
    # The last word counts, as in "slow, but ok yes" and "how many times? yes".
    last = _LAST_WORD.split(text := message.folded)[-1]
    if is_only(last, answers.FIRM_YES, words("ok okay fine")) and not answers.CONDITION.search(text):
        text = last
    if language.QUESTION.search(text.replace("??", "!")) or answers.HEDGE.search(text):
        return False
    echo = message.asked.get("echo", "")
    if any(word.isdigit() and word not in words_of(echo.lower()) for word in message.words):
        return False  # another amount, quantity or order
    # With no question open, "yes, and another thing" is not an answer.
    if message.question not in YES_OR_NO:
        return is_only(text, answers.YES, answers.YES_FILLER)
    if message.question == "person" and (message.order_ids or intents.REFUND_OF_IT.search(text)):
        return False
    plainly = (is_only(clause, answers.YES, answers.YES_FILLER, echo) for clause in _CLAUSE_END.split(text))
    return bool(answers.FIRM_YES.search(text)) or any(plainly)


def _declines(message: Message) -> bool:
    text = message.folded
    if message.question in YES_OR_NO:
        if message.words == ["cancel"]:
            return not message.asked.get("cancels")
        brief_no = "no" in message.words[:2] and len(message.words) < 6 and not _says_more(message)
        if message.question == "person" and (brief_no or (answers.NO_THANKS.search(text) and not message.is_question)):
            return True
        first, *rest = _CLAUSE_END.split(text)
        ends = (is_only(clause, answers.NO, answers.NO_FILLER) for clause in (first, *rest[-1:]))
        refuses = answers.WITHDRAWS.search(text) or any(ends)
        return is_only(text, answers.NO, answers.NO_FILLER) or bool(refuses and not _says_more(message))
    if message.question and answers.WITHDRAWS.search(text) and not message.order_ids:
        return not _says_more(message) or "keep" in message.words
    # Here "I changed my mind" is a reason for a return, not a withdrawal.
    return not message.reason and is_only(text, answers.NO, answers.NO_FILLER)


def _says_more(message: Message) -> bool:
    """Whether a "no" or a "wait" goes on to a correction or another request."""
    if message.is_question or message.says(intents.TRACKING_OF_IT) or references.CORRECTION.search(message.folded):
        return True
    if intents.SOMEONE.search(message.folded) and message.question == "confirm":
        return True
    names = message.order_ids or message.unknown_id or references.ANOTHER.search(message.folded)
    withdraws = answers.WITHDRAWS.search(message.folded)
    if withdraws and message.order_ids and message.asked.get("several") and not message.ids:
        return True  # "no refund on the lamp" leaves the rest
    return bool(names and not withdraws) or bool(message.reason and not withdraws)
