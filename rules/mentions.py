"""Which order a text means, among the customer's own: by id, by product, or by position. Texts are folded."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from rules.orders import Item, Order
from rules.patterns import any_of, references, words
from rules.settings import RULES_DIR
from rules.text import fold, is_slip, words_of

_GROUPS = [line.split() for line in (RULES_DIR / "synonyms.txt").read_text(encoding="utf-8").splitlines()]
_SYNONYMS = {word: group[0] for group in _GROUPS for word in group}
_ID_LIKE = re.compile(r"(?<![a-z0-9-])(?=[a-z-]{0,8}\d[a-z-]{0,8}\d[a-z-]{0,8}\d)[a-z0-9][a-z0-9-]{2,39}(?![a-z0-9])")
_POSITIONS = [
    (
        any_of(f"the (?:{words})(?: one| order|\\W*$| please)|^(?:{words})(?: one)?(?: please)?\\W*$"),
        place,
    )
    for words, place in references.POSITIONS.items()
]
_NOT_PRODUCTS = words("a and for in of the with to order pack one it new money return last")
_VAGUE = words("card set")  # "my card" is no gift card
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
    named = named_items(text, [item for order in orders for item in order.items])
    counts = {order.id: len({item.name for item in order.items if item in named}) for order in orders if named}
    return [id_ for id_, count in counts.items() if count == max(counts.values())]


def named_items(text: str, items: Sequence[Item]) -> list[Item]:
    """Items named by their main noun ("lamp"), or by another word after "the" or "my" ("my espresso")."""
    said = product_stems(text, items)
    present = set(said)
    hits = []
    for item in items:
        noun, name = name_stems(item.name)
        if shared := name & present:
            telling = shared - _VAGUE
            owned = any(
                (a in ("the", "my") and b in telling) or (a in telling and b == "thing") for a, b in pairwise(said)
            )
            if noun in shared or len(shared) > 1 or owned or len(said) == 1:
                literal = set(map(_singular, words_of(fold(item.name)))) & set(map(_singular, words_of(text)))
                hits.append((item, shared | {f"={word}" for word in literal if stem(word) in shared}))
    # "The desk lamp" is not also the floor lamp, nor are "my sneakers" the shoes if there are Sneakers too.
    return [item for item, shared in hits if not any(shared < other for _, other in hits)]


def product_stems(text: str, items: Sequence[Item]) -> list[str]:
    """The text's stems, reading "giftcard", "tea pot" and "hedphones" as these items' own words."""
    names = tuple(item.name for item in items)
    words = words_of(text)
    joined = (
        [a + b for a, b in pairwise(words) if len(_spellings(names).get(a + b, ())) == 1] if len(words) < 50 else []
    )
    return [part for word in words + joined for part in _as_product_words(word, names)]


@lru_cache(maxsize=16384)
def _as_product_words(word: str, names: tuple[str, ...]) -> tuple[str, ...]:
    known, typed = _spellings(names), _singular(word)
    slip = (parts for spelling, parts in known.items() if is_slip(typed, spelling) and len(typed) > 5)
    return known.get(typed) or next(slip, (stem(word),))


@lru_cache(maxsize=1024)
def _spellings(names: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """Each word of these names, and each two neighbours run together, with the stems that they stand for."""
    lists = [words_of(fold(name)) for name in names]
    runs = [run for words in lists for run in (*zip(words), *pairwise(words))]
    return {_singular("".join(run)): tuple(map(stem, run)) for run in runs}


def stems(text: str) -> list[str]:
    return [stem(word) for word in words_of(text)]


@lru_cache(maxsize=4096)
def stem_set(text: str) -> frozenset[str]:
    return frozenset(stems(fold(text)))


@lru_cache(maxsize=4096)
def name_stems(name: str) -> tuple[str, frozenset[str]]:
    """A product's main noun, and all of its words. In "Light bulb, warm white" the noun is "bulb"."""

    def telling(text: str) -> list[str]:
        return [word for word in stems(text) if word not in _NOT_PRODUCTS and len(word) > 1 and not word.isdigit()]

    title = [word for word in telling(re.split(r"[,(/]| - | for | with ", fold(name))[0]) if word != "set"]
    return (title[-1] if title and title[-1] not in _VAGUE else ""), frozenset(telling(fold(name)))


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """The singular, and of synonyms the first in synonyms.txt."""
    return _SYNONYMS.get(singular := _singular(word), singular)


@lru_cache(maxsize=16384)
def _singular(word: str) -> str:
    if len(word) < 4:
        return word
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|(?<!s)s$", "", re.sub(r"ies?$", "y", word))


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
