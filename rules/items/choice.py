"""Which of an order's items a text asks to refund, and how many of each. When in doubt, it says so."""

import re
from dataclasses import dataclass

from rules.items import quantities
from rules.items.clauses import blames, clauses
from rules.items.quantities import Counts
from rules.items.stances import stances_in
from rules.orders import Order, all_of
from rules.patterns import references
from rules.reading import products
from rules.reading.names import kind_of
from rules.reading.text import plain, words_of

UNCLEAR: Counts = {}  # the customer must be asked

_CORRECTS_US = re.compile(r"(?:no\W+)?not the ")  # elsewhere, "not the bulbs" may say what is missing
_BOTH_OF_A_KIND = re.compile(r"\bboth (?!items|things)(?:of the |\w+s\b)")
_ITEM_THEN_COUNT = re.compile(r"\w, \d\d?(?: \w+)?$")  # "the lids, 1 box"
_SLIP = re.compile(r"\bi meant? (?=the|my)")


@dataclass(frozen=True)
class Reading:
    """What the steps of `pick_items` know."""

    text: str
    order: Order
    came_short: bool  # what the text says came is then what not to refund
    ordered: Counts
    current: Counts  # in our last quote
    chosen: Counts
    outright: bool  # `chosen` is blamed or asked for, and not merely named
    left_out: Counts


def pick_items(text: str, order: Order, current: Counts, came_short: bool = False, earlier: str = "") -> Counts | None:
    """The choice after `text` (folded), given the `current` one: some items, UNCLEAR, or None if it is silent."""
    if references.NAMES_THE_ORDER.search(text) and not blames(text):
        return None
    if not (reading := _read(_after_a_slip(text, order), order, current, came_short, earlier)):
        return UNCLEAR
    for step in _keeps_an_unnamed_item, _rest_of_a_line, _what_is_not_left_out, _both, _part_of_a_line:
        if (choice := step(reading)) is not None:
            return choice
    return _as_named(reading)


def pick_in_answer(answer: str, said: str, order: Order, came_short: bool) -> Counts | None:
    """The answer to "which item?" settles what was unclear, and keeps the count of "3 cans were burst"."""
    clicked = {item.id: 1 for item in order.items if plain(item.name) == answer}
    picked = clicked or pick_items(answer, order, {}, came_short, earlier=said)
    hits, counts = products.find(answer, order.items, one_order=True), quantities.numbers(quantities.ANY, answer)
    if not clicked and len(hits) == len(counts) == 1 and _ITEM_THEN_COUNT.search(answer):
        picked = {hits[0].item.id: counts[0]} if counts[0] <= hits[0].item.quantity else picked
    gives_a_count = not clicked and any(map(quantities.number, words_of(answer)))
    if picked and len(picked) == 1 and not gives_a_count and (counts := _claimed(said.removesuffix(answer))):
        return {i.id: min(counts) for i in order.items if i.id in picked and min(counts) <= i.quantity} or picked
    return picked


def keeps_them_all(text: str, order: Order, in_hand: Counts) -> bool:
    """As "actually I'll keep the light" does, when the light is all that we are talking about."""
    stances = stances_in(text, order, False, "") if in_hand and references.KEEPS.search(text) else None
    if not stances or stances.wanted or stances.mentioned or references.OTHERS.search(text):
        return False
    return not _less(in_hand, stances.left_out)


def _after_a_slip(text: str, order: Order) -> str:
    """Of "the berry. Sorry, I meant the vanilla", only the end counts."""
    *before, last = _SLIP.split(text)
    return last if before and products.find(last, order.items, one_order=True) else text


def _read(text: str, order: Order, current: Counts, came_short: bool, earlier: str) -> Reading | None:
    came_short &= not _CORRECTS_US.match(text)
    in_hand = [plain(item.name) for item in order.items if item.id in current]
    if not (stances := stances_in(text, order, came_short, ". ".join([earlier, *in_hand]))):
        return None
    # In "I ordered a lamp and bulbs. The lamp is broken", the second sentence picks.
    chosen, ordered = stances.wanted or stances.mentioned, all_of(order.items)
    if chosen and references.AS_WELL.search(text) and not references.ONLY.search(text):
        chosen = current | chosen
    if not chosen and references.EVERYTHING.search(text) and (current or not references.SOME_ITEM.search(text)):
        chosen = ordered
    return Reading(text, order, came_short, ordered, current, chosen, bool(stances.wanted), stances.left_out)


def _keeps_an_unnamed_item(it: Reading) -> Counts | None:
    """As in "return the shirts, I'm keeping the nicer one"."""
    could_hold_it = len(it.chosen) > 1 or (it.chosen and not it.outright)
    return UNCLEAR if could_hold_it and not it.left_out and references.KEEPS_ONE.search(it.text) else None


def _rest_of_a_line(it: Reading) -> Counts | None:
    """As in "I ordered 6 and only got 4", or "I only need 2"."""
    line = it.chosen | it.left_out or it.current or it.ordered
    had = quantities.numbers(quantities.RECEIVED if it.came_short else quantities.KEPT, it.text)
    if len(line) > 1 or not had:
        return None
    [id_] = line
    return {id_: it.ordered[id_] - had[0]} if had[0] < it.ordered[id_] else None


def _what_is_not_left_out(it: Reading) -> Counts | None:
    """As in "leave the bulbs off", or "everything but the mugs"."""
    names_others = it.chosen and it.chosen.keys().isdisjoint(it.left_out)
    if not it.left_out or it.outright or names_others:
        return None
    return _less(it.chosen or it.current, it.left_out) or _implied_by_what_is_fine(it)


def _implied_by_what_is_fine(it: Reading) -> Counts:
    named = [item for item in it.order.items if item.id in it.left_out]
    kinds = set(map(kind_of, named))
    same_kind = [item for item in it.order.items if kind_of(item) in kinds]
    if references.THE_REST.search(it.text):
        if not (it.came_short and "without" in it.text):
            return _less(it.ordered, it.left_out)
    elif others := _less(all_of(named), it.left_out) or _less(all_of(same_kind), it.left_out):
        # "4 of the glasses are fine" is about the other glasses, and "the red one fits" about the blue.
        return others if len(others) == 1 or "other" in words_of(it.text) else UNCLEAR
    return it.left_out if len(it.ordered) == 1 or (len(named) == 1 and _still_complains(it)) else UNCLEAR


def _still_complains(it: Reading) -> bool:
    """As "the lamp works, I just don't want it" does, and "the lamp came without a plug"."""
    if it.came_short:
        return bool(references.LACKS_A_PART.search(it.text))
    complaint = "" if "keep" in it.text else _complaint(it.text)
    return bool(references.IT.search(complaint)) and not references.SOME_ITEM.search(complaint)


def _both(it: Reading) -> Counts | None:
    """The two things that we quoted, or else the two that were ordered."""
    if it.chosen or not references.BOTH.search(it.text):
        return None
    if _BOTH_OF_A_KIND.search(it.text) and len(it.ordered) > 1 and not it.current:
        return UNCLEAR  # "both bottles" is not a bottle and a brush
    return next((two for two in (it.current, it.ordered) if 2 in (len(two), sum(two.values()))), UNCLEAR)


def _part_of_a_line(it: Reading) -> Counts | None:
    """As in "1 towel out of 4", where the larger number is only what was ordered."""
    if len(line := it.chosen or it.current or it.ordered) > 1:
        return None
    [id_] = line
    counts = _claimed(it.text) + ([] if references.BOTH.search(it.text) else [*it.chosen.values()])
    fewer = [count for count in counts if count < it.ordered[id_]]
    return UNCLEAR if len(set(fewer)) > 1 else {id_: fewer[0]} if fewer else None


def _as_named(it: Reading) -> Counts | None:
    chosen = meant = it.chosen
    if len(line := it.chosen or it.current or it.ordered) == 1:
        [id_] = meant = line
        if it.ordered[id_] in _claimed(it.text):
            chosen = {id_: it.ordered[id_]}
    too_many = any(count > it.ordered[id_] for id_, count in chosen.items())
    return UNCLEAR if too_many or _may_be_fewer(it.text, meant, it.ordered) else chosen or None


def _may_be_fewer(text: str, chosen: Counts, ordered: Counts) -> bool:
    """Whether a line is taken whole, though the text has a smaller number that we could not place."""
    whole = max((count for id_, count in chosen.items() if count == ordered[id_]), default=0)
    numbers = set() if quantities.EVERY.search(text) else set(quantities.numbers(quantities.ANY, text))
    placed = {count for id_, count in chosen.items() if count < ordered[id_] or whole in numbers}
    return min(numbers - placed, default=whole) < whole or (whole > 2 and bool(quantities.SOME.search(text)))


def _claimed(text: str) -> list[int]:
    return [] if quantities.EVERY.search(text) else quantities.numbers(quantities.CLAIMED, _complaint(text))


def _complaint(text: str) -> str:
    return ". ".join(clause for clause in clauses(text) if not references.LEFT_OUT.search(clause))


def _less(counts: Counts, taken: Counts) -> Counts:
    return {id_: left for id_, count in counts.items() if (left := count - taken.get(id_, 0)) > 0}
