"""A customer's message with all that rules may know about it. Each reading is worked out at most once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypedDict

from rules.orders import Order
from rules.patterns import intents, language, references
from rules.reading import mentions
from rules.reading.names import without_loaded_names
from rules.reading.text import affirms, is_made_of, is_only, plain, words_of

SHORT = 25  # words; a longer message is never just an answer or a fragment
TERSE = 8  # words; here a product or a number needs no "my" or "order" before it
ORDER_ROUTES = ("tracking", "refunds")

_POSITION_WORDS = " ".join(references.POSITIONS) + " latest newest oldest most recent 1 2 3 4 5"

# What we can ask about. "refund" and "person" are offers, and "llm" is a question of the LLM's own.
Topic = Literal["order", "reason", "items", "confirm", "refund", "person", "contact", "llm"]


class Asked(TypedDict, total=False):
    """The question that our last reply ended with."""

    route: str
    question: Topic
    options: list[str]  # the order ids that we listed
    echo: str  # words that a "yes" may repeat, such as the amount
    cancels: bool  # the quote is to cancel, so a bare "cancel" is no refusal
    several: bool  # the quote covers more than one product
    missing: bool  # the customer has said that the order never came
    direct: bool  # nothing came between the request and this question, so a bare "ok" answers it


@dataclass
class Message:
    text: str
    orders: Sequence[Order] = ()  # the customer's own, newest first
    asked: Asked = field(default_factory=Asked)
    last_route: str | None = None
    focus: str | None = None  # the order under discussion

    def __post_init__(self) -> None:
        self.folded = plain(self.text)
        self.words = words_of(self.folded)
        self.is_short = len(self.words) <= SHORT
        self.question = self.asked.get("question")

    @property
    def background(self) -> str:
        """What the LLM decider is told besides the text."""
        return f"The shop's last question was about: {self.question} ({self.asked['route']})." if self.question else ""

    @cached_property
    def ids(self) -> list[str]:
        return mentions.own_ids(self.folded, self.orders)

    @cached_property
    def order_ids(self) -> list[str]:
        """The orders that the message may mean: named by id, else by position, else by product."""
        meant = self.ids or self._named_in(self.folded)
        if not (self.is_short and meant):
            return meant
        if self.question == "items" and self.focus and self.focus in meant and not self.ids:
            return [self.focus]  # we asked about that order's items
        # "Not the chair, the mat" and "1006, no sorry, 1005" each mean one order.
        *before, last = references.SELF_CORRECTION.split(kept := references.RULED_OUT.sub(" ", self.folded))
        meant = (before and self._named_in(last)) or (kept != self.folded and self._named_in(kept)) or meant
        corrects_us = before and self.question == "confirm"
        return [id_ for id_ in meant if not (corrects_us and id_ == self.focus)] or meant

    @cached_property
    def unknown_id(self) -> str | None:
        """What looks like an order number, and is none of `orders`."""
        if self.ids or self.is_an_item_button:
            return None
        expected = self.question == "order" or (self.last_route in ORDER_ROUTES and len(self.words) < 6)
        found = mentions.unknown_id(self.folded, expected, self.orders if len(self.words) <= TERSE else ())
        # "256GB" is no order number to someone who bought one.
        in_a_name = found and any(re.search(rf"\b{re.escape(found)}\b", name.upper()) for name in self._names)
        return None if in_a_name else found

    @cached_property
    def is_about_an_order(self) -> bool:
        """It names one, or says "it" while one is under discussion."""
        if not self.is_short:
            return bool(self.ids)
        named = self.order_ids and (len(self.words) <= TERSE or self.question or self._owns_it)
        under_discussion = self.focus or self.last_route in ORDER_ROUTES
        return bool(named or self.unknown_id or (under_discussion and references.IT.search(self.folded)))

    @cached_property
    def points_at_an_order(self) -> bool:
        """It says "1001" or "my shoes", and asks nothing about the product itself."""
        if not (self.is_short and self.order_ids) or self.is_foreign or intents.NOT_TRACKING.search(self.folded):
            return False
        general = language.HYPOTHETICAL.search(self.folded) or intents.PRODUCT_QUESTION.search(self.folded)
        return not general and self._owns_it

    @cached_property
    def _owns_it(self) -> bool:
        owned = (match[1] for match in references.OWNED.finditer(self.folded))
        return bool(self.ids) or self.focus in self.order_ids or any(map(self._named_in, owned))

    @cached_property
    def reason(self) -> str | None:
        reasons = () if self.is_an_item_button else intents.REASONS.items()
        return next((reason for reason, pattern in reasons if affirms(self.claimed, pattern)), None)

    @cached_property
    def claimed(self) -> str:
        """The text without what only sounds like a complaint."""
        return without_loaded_names(intents.NO_CLAIM.sub("", self.folded), self._names)

    @cached_property
    def is_an_item_button(self) -> bool:
        return self.question == "items" and self.folded in map(plain, self._names)

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return tuple(item.name for order in self.orders for item in order.items)

    @cached_property
    def is_question(self) -> bool:
        return bool(language.QUESTION.search(self.folded))

    @cached_property
    def is_foreign(self) -> bool:
        if len(language.FOREIGN.intersection(self.words)) > max(1, len(language.ENGLISH.intersection(self.words))):
            return True
        letters = [] if self.folded.isascii() else [c for c in self.folded[:500] if c.isalpha()]
        return sum(letter > "ɏ" for letter in letters) * 2 > len(letters)  # past the Latin alphabets

    @cached_property
    def small_talk(self) -> str | None:
        if not (self.is_short and self.words and len(self.words) < 9):
            return None
        kinds = language.SMALL_TALK.items()
        return next((kind for kind, p in kinds if is_only(self.folded, p, language.SMALL_TALK_FILLER)), None)

    def says(self, pattern: re.Pattern[str]) -> bool:
        return affirms(self.folded, pattern)

    def only_names_orders(self, filler: frozenset[str] = language.FRAGMENT_FILLER) -> bool:
        """Whether it holds nothing but references to orders and `filler`, like "and the second one?"."""
        if not self.is_short:
            return False
        meant = (order for order in self.orders if order.id in (*self.ids, *self.order_ids, self.focus))
        names = (f"{order.id} {' '.join(item.name for item in order.items)}" for order in meant)
        return is_made_of(self.words, filler, " ".join([*names, self.unknown_id or "", _POSITION_WORDS]))

    def _named_in(self, folded: str) -> list[str]:
        if ids := mentions.own_ids(folded, self.orders):
            return ids
        position = mentions.by_position(folded, self.orders, self.asked.get("options", ()))
        return [position] if position else mentions.by_product(folded, self.orders)
