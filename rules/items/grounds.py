"""A fault is paid for with nothing sent back, so this checks a reading against the customer's own words.

It looks for grounds, not for doubts, so wording that it does not know usually costs a question or a review.
"""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import Literal

from rules.items import quantities
from rules.items.parts import may_mean_a_part
from rules.items.quantities import Counts
from rules.items.remarks import Remark, fault_in, ids_in, remarks_in
from rules.orders import Item, Order
from rules.patterns import intents, language, packs, references
from rules.reading.text import affirms, fold, stem, stem_set, words_of

# A text claims a fault; or says which item has it ("no, the red one"); or adds to a claim ("and the blue one").
Role = Literal["claims", "says which", "adds"]

_UNWANTED = intents.REASONS["unwanted"]
_SO_IS_IT = re.compile(r"\b(?:too|as well)\W*$")


def blamed(text: str, order: Order, came_short: bool, role: Role) -> set[str]:
    """The items that the text gives a fault."""
    remarks, everything = remarks_in(intents.NO_CLAIM.sub("", text), order), {item.id for item in order.items}
    named = {id_ for remark in remarks if not remark.praises for id_ in remark.ids}
    # A fault that names no item is the whole order's ("it all came smashed"), or that of an item we cannot place.
    unplaced = [remark.text for remark in remarks if remark.fault and not remark.ids]
    of_all = all(references.EVERYTHING.search(said) or not may_mean_a_part(said, order, True) for said in unplaced)
    if role == "claims" and len(named) < 2 and (of_all or len(everything) == 1):
        return named or everything  # the fault, in whatever words, can be nothing else's
    ids = set(everything if unplaced and of_all else ())
    for remark in remarks:
        if remark.fault or (came_short and references.ABSENT.search(remark.clauses[0]) and not remark.unwanted):
            ids |= _blamed_in(remark, order)
        elif remark.unwanted and (remark.praises or ids != everything):
            ids -= remark.ids
        elif (role == "says which" or (ids and _SO_IS_IT.search(remark.clauses[0]))) and _is_bare(remark, order):
            ids |= remark.ids
    return ids


def may_take_back(text: str, order: Order) -> bool:
    """As "the card works now" may, when we cannot tell which item that is."""
    return any(not remark.ids and affirms(remark.text, references.MENDED) for remark in remarks_in(text, order))


def gives_a_count(text: str) -> bool:
    """As "yes, one bottle" does, which is then more than a yes."""
    return bool(packs.COUNT_OF_PIECES.search(text) or packs.PART.search(text))


def is_beyond_doubt(text: str, order: Order, chosen: Counts, came_short: bool) -> bool:
    """Whether the fault plainly covers all of each count, and whole packs."""
    remarks, named_in = remarks_in(text, order), cache(partial(ids_in, order=order))
    for item in (item for item in order.items if item.id in chosen):
        own = [remark for remark in remarks if item.id in remark.ids or remark.ids.isdisjoint(chosen)]
        if packs.NAME.search(fold(item.name)) and not _in_whole_packs(own, item, came_short):
            return False
        own = [remark for remark in own if item.id in remark.ids or not remark.ids]
        if chosen[item.id] > 1 and not _covers(own, item, chosen[item.id], named_in, came_short):
            return False
    return not any(_is_also_unwanted(remark, chosen) for remark in remarks)


def _blamed_in(remark: Remark, order: Order) -> set[str]:
    """A fault reaches back over "and", but not on: "a ripped green one and the pink ones" blames only the first."""
    parts = remark.clauses[0].split(" and ")
    last = max((place for place, part in enumerate(parts) if fault_in(part)), default=len(parts))
    return set().union(*(ids_in(part, order) for part in parts[: last + 1])) or remark.ids


def _is_also_unwanted(remark: Remark, chosen: Counts) -> bool:
    """The fault may then be another thing's: "return the pouches, our laminator broke so I have no use for them"."""
    if not (remark.ids & chosen.keys() and remark.fault and affirms(remark.text, _UNWANTED)):
        return False
    later = (clause for clause in remark.clauses[1:] if fault_in(clause))
    its_own = fault_in(remark.clauses[0]) or any(map(references.WHOLE_SUBJECT.search, later))
    return not its_own or (len(remark.ids) > 1 and affirms(remark.clauses[0], _UNWANTED))


def _is_bare(remark: Remark, order: Order) -> bool:
    """It names its items, and says at most one word more."""
    names = stem_set(" ".join(item.name for item in order.items if item.id in remark.ids))
    words = (word for word in words_of(remark.clauses[0]) if word not in language.REQUEST_FILLER | language.POLITE)
    more = [word for word in words if stem(word) not in names and not quantities.number(word)]
    return len(more) < 2 and not affirms(remark.clauses[0], intents.REFUND_OF_IT)


def _covers(
    remarks: list[Remark], item: Item, count: int, named_in: Callable[[str], set[str]], came_short: bool
) -> bool:
    """No smaller number stands beside the item, as in "refund all 3, one's cracked"."""
    parts = (part for remark in remarks for clause in remark.clauses for part in clause.split(" and "))
    own = [part for part in parts if item.id in (named_in(part) or {item.id})]
    claims = [part for part in own if not references.LEFT_OUT.search(part)]
    text = packs.ONE_PACK.sub("1 ", re.sub(r"(?:^|(?<=\. ))ones ", "1 is ", ". ".join(claims)))
    numbers = quantities.numbers(quantities.ANY, text)
    if came_short and (received := quantities.numbers(quantities.RECEIVED, text)):
        return count <= item.quantity - received[0]
    if came_short and item.quantity in numbers and count < item.quantity:
        # In "you sent 2, I paid for 3", 2 is what came.
        lacking = ". ".join(filter(references.ABSENT.search, claims))
        return item.quantity - count in numbers or count in quantities.numbers(quantities.ANY, lacking)
    if not numbers and (fine := quantities.numbers(quantities.ANY, ". ".join(own))):
        return count <= item.quantity - max(fine) and len(fine) == 1  # "2 are fine" leaves the others
    return min(numbers, default=count) >= count


def _in_whole_packs(remarks: list[Remark], item: Item, came_short: bool) -> bool:
    """One bottle out of a case of six has no price of its own."""
    text = ". ".join(
        clause for remark in remarks for clause in remark.clauses if not references.LEFT_OUT.search(clause)
    )
    name = fold(item.name)
    inner = {*packs.PLURAL.findall(name), *set(packs.MAY_BE_A_PIECE) - set(packs.SOLD_BY.findall(name))}
    if packs.PART.search(text) or any(re.search(rf"\b{word}", text) for word in inner):
        return False
    counts = [quantities.number(count) or item.quantity + 1 for count in packs.COUNT_OF_PIECES.findall(text)]
    # "I ordered 3 and got 2" counts packs.
    if came_short and item.quantity in quantities.numbers(quantities.ANY, text) and item.quantity > 1:
        return max(counts, default=0) <= item.quantity
    return not counts and (came_short or item.quantity == 1 or bool(packs.WHOLE.search(text)))
