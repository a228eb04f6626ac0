"""Cuts a message that may ask for several things."""

import re
from dataclasses import replace

from rules.patterns import language, references
from rules.reading import mentions
from rules.reading.message import Asked, Message
from rules.reading.text import fold, words_of

MOST_PARTS = 4
LONGEST = 100  # words; more is a story, and is read whole

_CLAUSE_START = re.compile(r"(?<=[.?!;,]) +|\s+(?=(?:and|but|then)\b)|\n+", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(?<=[.?!]) +|\n+")


def parts_of(message: Message) -> list[Message]:
    """The message cut where it turns to another order or, with "also" and the like, to another matter."""
    if len(message.words) > LONGEST:
        return [message]
    parts = [part for part in language.NEXT_REQUEST.split(message.text) if words_of(part)]
    if message.order_ids and not (len(message.order_ids) == 1 and references.SELF_CORRECTION.search(message.folded)):
        parts = [piece for part in parts for piece in _by_order(part, message)]
    if not 1 < len(parts) <= MOST_PARTS:
        return [message]
    return [replace(message, text=part, asked=Asked() if place else message.asked) for place, part in enumerate(parts)]


def questions_in(text: str) -> list[str]:
    """The questions of a short message that has several sentences."""
    sentences = [sentence for sentence in _SENTENCE_START.split(text) if words_of(sentence)]
    if len(sentences) < 2 or len(words_of(text)) > LONGEST:
        return []
    asking = (sentence for sentence in sentences if language.QUESTION.search(fold(sentence)))
    return [question for question in asking if len(words_of(question)) > 2][:MOST_PARTS]


def _by_order(text: str, message: Message) -> list[str]:
    """A clause that names no order stays with the one before it."""
    pieces: list[str] = []
    current: list[str] = []
    clauses = _CLAUSE_START.split(text)
    for clause in clauses if len(clauses) > 1 else ():
        folded = references.RULED_OUT.sub(" ", fold(clause))
        named = mentions.own_ids(folded, message.orders) or mentions.by_product(folded, message.orders)
        named = [] if named and references.LEFT_OUT.search(folded) else named
        if not pieces or (named and current and not set(named) & set(current)):
            pieces.append(clause)
        else:
            pieces[-1] += f"\n{clause}" if f"\n{clause}" in text else f" {clause}"
        current = named or current
    return pieces or [text]
