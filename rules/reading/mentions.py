"""Which order a text means, among the customer's own: by id, by product, or by position. Texts are folded."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rules.orders import Order
from rules.patterns import any_of, references
from rules.reading import products
from rules.reading.text import fold

_ID_LIKE = re.compile(
    r"(?<![a-z0-9-])(?!\d+x\d)"  # but not 50x70
    r"(?=[a-z-]{0,8}\d[a-z-]{0,8}\d[a-z-]{0,8}\d)[a-z0-9][a-z0-9-]{2,39}(?![a-z0-9])"
)
_POSITIONS = [
    (any_of(f"the (?:{words})(?: one| order|\\W*$| please)|^(?:{words})(?: one)?(?: please)?\\W*$"), place)
    for words, place in references.POSITIONS.items()
]
_CONTEXT = 40  # characters looked at beside a number


def own_ids(text: str, orders: Sequence[Order]) -> list[str]:
    """The ids of `orders` that the text names, or gives the tracking number of, in the text's order."""
    found = []
    for order in orders:
        key, finder = _id_finder(order.id)
        for match in finder.finditer(text) if key in text else ():
            if _is_labelled(text, match) or (len(match[0]) > 2 and not _is_other_number(text, match)):
                found.append((match.start(), order.id))
                break
        else:
            numbers = (fold(shipment.tracking_number or "") for shipment in order.shipments)
            found += [(text.index(number), order.id) for number in numbers if len(number) > 7 and number in text][:1]
    return [id_ for _, id_ in sorted(found)]


def unknown_id(text: str, expected: bool, orders: Sequence[Order]) -> str | None:
    """Something labelled as an order number, or shaped like one of `orders`. If we asked for one, any will do."""
    for match in _ID_LIKE.finditer(text):
        alike = any(len(match[0]) == len(key := _id_finder(o.id)[0]) and match[0][0] == key[0] for o in orders)
        if (expected or alike or _is_labelled(text, match)) and not _is_other_number(text, match):
            return match[0].upper()
    return None


def by_position(text: str, orders: Sequence[Order], listed: Sequence[str]) -> str | None:
    """Reads "the second one" against the list that we showed, and "my last order" against the dates."""
    if listed:
        places = (place for pattern, place in _POSITIONS if pattern.search(text))
        place = int(text) - 1 if text in ("1", "2", "3", "4", "5") else next(places, None)
        if place is not None and place < len(listed):
            return listed[place]
    by_price = sorted((order for order in orders if not listed or order.id in listed), key=lambda order: order.paid)
    for pattern, place in (references.CHEAPEST, 0), (references.DEAREST, -1):
        if by_price and pattern.search(text):
            return by_price[place].id
    if orders and references.NEWEST.search(text):
        return orders[0].id
    return orders[-1].id if orders and references.OLDEST.search(text) else None


def by_product(text: str, orders: Sequence[Order]) -> list[str]:
    """The ids of the orders that best cover the products named."""
    named = [hit.item for hit in products.find(text, [item for order in orders for item in order.items])]
    counts = {order.id: len({item.name for item in order.items if item in named}) for order in orders if named}
    return [id_ for id_, count in counts.items() if count == max(counts.values())]


@lru_cache(maxsize=4096)
def _id_finder(order_id: str) -> tuple[str, re.Pattern[str]]:
    """A piece of the id to look for first, and a pattern that forgives a dropped prefix or separator."""
    parts = re.findall(r"[^\W\d_]+|\d+", fold(order_id)) or [fold(order_id)]
    pieces = [re.escape(part) for part in parts]
    if len(parts) == 2 and parts[1].isdigit() and len(parts[1]) >= 4:
        pieces = [f"(?:{pieces[0]}[\\W_]?)?{pieces[1]}"]
    joined = r"[\W_]?".join(pieces)
    return max(parts, key=lambda part: (part.isdigit(), len(part))), re.compile(
        rf"(?:(?<![a-z0-9])|(?<=order)){joined}(?![a-z0-9])"
    )


def _is_labelled(text: str, match: re.Match[str]) -> bool:
    alone = len(text) - len(match[0]) < 3 and len(match[0]) > 1
    before = text[max(0, match.start() - _CONTEXT) : match.start()]
    return (alone or bool(references.BEFORE_ORDER_ID.search(before))) and not references.AFTER_OTHER_NUMBER.match(
        text, match.end()
    )


def _is_other_number(text: str, match: re.Match[str]) -> bool:
    before = text[max(0, match.start() - _CONTEXT) : match.start()]
    return bool(references.BEFORE_OTHER_NUMBER.search(before) or references.AFTER_OTHER_NUMBER.match(text, match.end()))
