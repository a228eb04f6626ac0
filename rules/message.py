"""A customer's message with all that rules may know about it. Each reading is worked out at most once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypedDict

from rules import mentions, patterns
from rules.orders import Order
from rules.text import fold, words_of

SHORT = 25  # words; a longer message is never just an answer or a fragment
MOST_REQUESTS = 4

_CLAUSE_START = re.compile(r"(?<=[.?!;,]) +|\s+(?=(?:and|but|then)\b)|\n+", re.IGNORECASE)
_NEXT_REQUEST = re.compile(patterns.NEXT_REQUEST.pattern, re.IGNORECASE)


class Asked(TypedDict, total=False):
    """The question that our last reply ended with."""

    route: str
    question: str  # order, reason, items, confirm, person, contact, or llm for one of its own
    options: list[str]  # the order ids that we listed
    echo: str  # words that a "yes" may repeat, such as the amount
    missing: bool  # the customer has said that the order never came
    direct: bool  # nothing came between the request and this question, so a bare "ok" answers it


@dataclass
class Message:
    text: str
    orders: Sequence[Order] = ()  # the customer's own, newest first
    asked: Asked = field(default_factory=Asked)
    last_route: str | None = None
    focus: str | None = None  # the order under discussion

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.folded)

    @property
    def background(self) -> str:
        """What the LLM decider is told besides the text."""
        question = self.asked.get("question")
        return f"The shop's last question was about: {question} ({self.asked['route']})." if question else ""

    @cached_property
    def ids(self) -> list[str]:
        return mentions.own_ids(self.folded, self.orders)

    @cached_property
    def order_ids(self) -> list[str]:
        """The orders that the message may mean: named by id, else by position, else by product."""
        if self.ids:
            return [id_ for id_ in self.ids if f"not {fold(id_)}" not in self.folded] or self.ids
        if position := mentions.by_position(self.folded, self.orders, self.asked.get("options", ())):
            return [position]
        return mentions.by_product(self.folded, self.orders)

    @cached_property
    def unknown_id(self) -> str | None:
        """What looks like an order number, and is none of `orders`."""
        following = self.last_route in ("tracking", "refunds") and len(self.words) < 4
        expected = following or self.asked.get("question") == "order"
        return None if self.ids else mentions.unknown_id(self.folded, expected)

    @cached_property
    def reason(self) -> str | None:
        return next((reason for reason, pattern in patterns.REASONS.items() if self.says(pattern)), None)

    @cached_property
    def is_question(self) -> bool:
        return bool(patterns.QUESTION.search(self.folded))

    @cached_property
    def is_foreign(self) -> bool:
        if len(patterns.FOREIGN.intersection(self.words)) > 1:
            return True
        letters = [] if self.folded.isascii() else [c for c in self.folded[:500] if c.isalpha()]
        return sum(letter > "ɏ" for letter in letters) * 2 > len(letters)  # past the Latin alphabets

    @cached_property
    def small_talk(self) -> str | None:
        kinds = patterns.SMALL_TALK.items()
        return next((kind for kind, pattern in kinds if self.is_only(pattern, patterns.SMALL_TALK_FILLER)), None)

    def says(self, pattern: re.Pattern[str]) -> bool:
        """Whether the phrase is there, and not as in "no refund" or "it isn't broken"."""
        text = self.folded
        starts = (match.start() for match in pattern.finditer(text))
        return any(not patterns.NEGATED.search(text, max(0, start - 40), start) for start in starts)

    def is_only(self, pattern: re.Pattern[str], filler: frozenset[str], echo: str = "") -> bool:
        """Whether the message is the phrase and nothing more, but for filler and the words of `echo`."""
        if len(self.words) > SHORT:
            return False
        rest, found = pattern.subn(" ", self.folded)
        return bool(found) and self.is_made_of(words_of(rest), filler, echo)

    @staticmethod
    def is_made_of(words: list[str], filler: frozenset[str], echo: str) -> bool:
        rest = [word for word in words if word not in filler and word not in patterns.POLITE]
        return not rest or set(mentions.stems(" ".join(rest))) <= set(mentions.stems(fold(echo)))

    def requests(self) -> list["Message"]:
        """The message cut where it turns to another order or, with "also" and the like, another matter."""
        if len(self.words) > 4 * SHORT:
            return [self]
        parts = [part for part in _NEXT_REQUEST.split(self.text) if words_of(part)]
        if len(self.ids) > 1 or (len(self.words) > 4 and self.order_ids and len(self.orders) > 1):
            parts = [piece for part in parts for piece in self._by_order(part)]
        if not 1 < len(parts) <= MOST_REQUESTS:
            return [self]
        return [
            replace(self, text=parts[0]),
            *(replace(self, text=part, asked=Asked()) for part in parts[1:]),
        ]

    def _by_order(self, text: str) -> list[str]:
        """A clause that names no order stays with the one before it."""
        pieces: list[str] = []
        current: list[str] = []
        for clause in _CLAUSE_START.split(text):
            folded = fold(clause)
            named = mentions.own_ids(folded, self.orders) or mentions.by_product(folded, self.orders)
            if patterns.LEFT_OUT.search(folded) or folded.removeprefix("but ").startswith("not "):
                named = []
            if not pieces or (named and current and not set(named) & set(current)):
                pieces.append(clause)
            else:
                pieces[-1] += f" {clause}"
            current = named or current
        return pieces
