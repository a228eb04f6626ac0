"""Which of an order's items a text asks to refund, and how many of each."""

import re

from rules.mentions import name_stems, named_items, product_stems
from rules.orders import Item, Order
from rules.patterns import intents, references, words

_CLAUSE_END = re.compile(
    r"[.,;!?] | but | though | (?=except|not the|no |without|keep|ill keep|its (?:just|only))"
    r"| (?=(?:just|only) (?:the|refund))|(?:(?<=fine)|(?<= ok)|(?<=okay)|(?<=good)) "
    r"|(?:(?<=broken)|(?<=damaged)) and | and (?=refund|return)"
)
_BARE_COUNT = re.compile(
    r"\b(?:only|just|make it|make that) (\w+)|(?<!the )\b(\w+) (?:of them|of the|out of|outta|is|are|was|were)\b"
    r"|^(\w+)$"
)
_EVERY = re.compile(r"\b(?:every|each) ")
_COUNT_FILLER = words("of the my those these them x")


def pick_items(text: str, order: Order, current: dict[str, int], came_short: bool = False) -> dict[str, int] | None:
    """Item id -> quantity, as `text` (folded) changes the `current` choice. None if it says nothing of items."""
    everything = {item.id: item.quantity for item in order.items}
    wanted: dict[str, int] = {}
    blamed: dict[str, int] = {}
    left_out: set[str] = set()
    for clause in _CLAUSE_END.split(text):
        named = {item.id: _count(clause, item) or item.quantity for item in named_items(clause, order.items)}
        present = came_short and references.PRESENT.search(clause) and not references.ABSENT.search(clause)
        if named and (present or references.LEFT_OUT.search(clause)):
            left_out |= named.keys()
        elif named:
            wanted |= named
            # In "I ordered a lamp and bulbs. The lamp is broken", the second sentence picks.
            if any(p.search(clause) for p in (references.ONLY, intents.REFUND_OF_IT, *intents.REASONS.values())):
                blamed |= named
    chosen = wanted if references.AS_WELL.search(text) else blamed or wanted
    if chosen and current and references.AS_WELL.search(text) and not references.ONLY.search(text):
        chosen = current | chosen
    if not chosen and references.EVERYTHING.search(text):
        chosen = everything
    if left_out:
        return {id_: count for id_, count in (chosen or current or everything).items() if id_ not in left_out} or None
    if (
        len(only := chosen or current or everything) == 1
        and (count := _bare_count(text))
        and count < sum(everything.values())
    ):
        return dict.fromkeys(only, count)
    return chosen or None


def _count(clause: str, item: Item) -> int | None:
    """The number before the item's name, as in "two of the 3 bulbs"."""
    said, name = product_stems(clause, [item]), name_stems(item.name)[1]
    if _EVERY.search(clause):
        return None
    count = None
    for word in reversed(said[: next((place for place, word in enumerate(said) if word in name), 0)]):
        if not (_number(word) or word in _COUNT_FILLER):
            break
        count = _number(word) or count
    return count


def _bare_count(text: str) -> int | None:
    """A number with no name after it, as in "just one" or "2 of them are broken"."""
    match = None if _EVERY.search(text) else _BARE_COUNT.search(text)
    word = match and (match[1] or match[2] or match[3])
    return _number(word) if word and word != "a" else None


def _number(word: str) -> int | None:
    digits = word.removesuffix("x")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 3 else references.COUNTS.get(word)
