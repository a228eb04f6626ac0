"""Which of an order's items a text asks to refund, and how many of each. When in doubt, it says so."""

import re
from collections.abc import Iterable

from rules.items import quantities
from rules.items.clauses import Counts, blames, clauses, stances_in
from rules.orders import Item, Order
from rules.patterns import intents, language, references, words
from rules.reading import products
from rules.reading.message import is_only
from rules.reading.text import affirms, plain, words_of

_NAMES_THE_ORDER = re.compile(
    r"(?<!from )(?<!off )(?<!of )(?<!in )(?<!on )\b(?:the|my|that) (?!whole|entire|full)(?:\w+ ){1,2}order\b"
    r"|\border with\b"
)
_CORRECTS_US = re.compile(r"(?:no\W+)?not the ")  # elsewhere, "not the bulbs" may say what is missing
_BOTH_OF_A_KIND = re.compile(r"\bboth (?!items|things)(?:of the |\w+s\b)")
_SLIP = re.compile(r"\bi meant? (?=the|my)")
_DAMAGE_FILLER = language.REQUEST_FILLER | words("arrived came got turned there were because totally completely badly")


def pick_items(text: str, order: Order, current: Counts, came_short: bool = False, earlier: str = "") -> Counts | None:
    """The choice after `text` (folded), given the `current` one. None if it is silent, and empty if it is unclear."""
    everything = _all_of(order.items)
    if _NAMES_THE_ORDER.search(text) and not blames(text):
        return None  # "cancel the jeans order" is about all of it
    text = _after_a_slip(text, order)
    came_short &= not _CORRECTS_US.match(text)
    in_hand = [plain(item.name) for item in order.items if item.id in current]
    if (stances := stances_in(text, order, came_short, ". ".join([earlier, *in_hand]))) is None:
        return {}
    # In "I ordered a lamp and bulbs. The lamp is broken", the second sentence picks.
    chosen, left_out = stances["in"] or stances["mentioned"], stances["out"]
    if chosen and references.AS_WELL.search(text) and not references.ONLY.search(text):
        chosen = current | chosen
    if not chosen and references.EVERYTHING.search(text) and (current or not references.SOME_ITEM.search(text)):
        chosen = everything
    if chosen and (len(chosen) > 1 or not stances["in"]) and not left_out and references.KEEPS_ONE.search(text):
        return {}  # and we cannot tell which
    if len(named := chosen | left_out or current or everything) == 1:
        had = quantities.numbers(quantities.RECEIVED if came_short else quantities.KEPT, text)
        if had and (rest := _less({id_: everything[id_] for id_ in named}, dict.fromkeys(named, had[0]))):
            return rest
    if left_out and not stances["in"] and not (chosen and chosen.keys().isdisjoint(left_out)):
        return _less(chosen or current, left_out) or _all_but(left_out, text, order, came_short)
    if not chosen and references.BOTH.search(text):  # of what we quoted, if that is two things
        pairs = [two for two in (current, everything) if 2 in (len(two), sum(two.values()))]
        return pairs[0] if pairs and (current or len(everything) == 1 or not _BOTH_OF_A_KIND.search(text)) else {}
    if len(line := chosen or current or everything) == 1:
        [id_] = line
        ordered, claimed = everything[id_], _claimed(text)
        # In "1 towel out of 4", the whole quantity is only what was ordered.
        by_name = () if references.BOTH.search(text) else chosen.values()
        if fewer := [count for count in (*claimed, *by_name) if count < ordered]:
            return {id_: fewer[0]}
        if ordered in claimed:
            chosen = {id_: ordered}
    too_many = any(count > everything[id_] for id_, count in chosen.items())
    return {} if too_many or _may_be_fewer(text, line if len(line) == 1 else chosen, everything) else chosen or None


def _may_be_fewer(text: str, chosen: Counts, everything: Counts) -> bool:
    """Whether a line is taken whole, though the text has a smaller number that we could not place."""
    whole = max((count for id_, count in chosen.items() if count == everything[id_]), default=0)
    numbers = set() if quantities.EVERY.search(text) else set(quantities.numbers(quantities.ANY, text))
    placed = {count for id_, count in chosen.items() if count < everything[id_] or whole in numbers}
    return min(numbers - placed, default=whole) < whole or (whole > 2 and bool(quantities.SOME.search(text)))


def _after_a_slip(text: str, order: Order) -> str:
    """Of "the berry. Sorry, I meant the vanilla", only the end counts."""
    *before, last = _SLIP.split(text)
    return last if before and products.find(last, order.items, one_order=True) else text


def _all_but(left_out: Counts, text: str, order: Order, came_short: bool) -> Counts:
    """What is meant by a text that names only what is fine, or what came."""
    named = [item for item in order.items if item.id in left_out]
    kinds = set(map(products.kind_of, named))
    same_kind = [item for item in order.items if products.kind_of(item) in kinds]
    others = next(filter(None, (_less(_all_of(items), left_out) for items in (named, same_kind))), {})
    if others and not references.THE_REST.search(text):
        # "4 of the glasses are fine" is about the other glasses, and "the red one fits" about the blue.
        return others if len(others) == 1 or "other" in words_of(text) else {}
    if references.THE_REST.search(text) and not (came_short and "without" in text):
        return _less(_all_of(order.items), left_out)
    # "The lamp works, I just don't want it" is still about the lamp, and so is "the lamp came without a plug".
    complaint = "" if "keep" in text else _complaint(text)
    about_it = references.IT.search(complaint) and not references.SOME_ITEM.search(complaint)
    same = references.LACKS_A_PART.search(text) if came_short else about_it
    return left_out if len(order.items) == 1 or (same and len(named) == 1) else {}


def may_mean_a_part(text: str, order: Order, faulty: bool) -> bool:
    """For a text that picks no item. A fault is paid for at once, so it takes more to make it the whole order's."""
    if _NAMES_THE_ORDER.search(text) and not faulty:
        return False
    if references.SOME_ITEM.search(text):
        return True
    if len(order.items) == 1:
        return False
    if references.SOME_OBJECT.search(text) or (faulty and affirms(text, intents.REASONS["wrong_item"])):
        return True
    parts = clauses(text)
    telling = list(filter(blames, parts)) or parts
    names_no_part = (is_only(clause, intents.REASONS["damaged"], _DAMAGE_FILLER, order.id) for clause in telling)
    of_the_whole = any(map(references.WHOLE_SUBJECT.search, telling)) or any(names_no_part)
    return products.hints_at(text, order.items) or (faulty and not of_the_whole)


def pick_in_answer(answer: str, said: str, order: Order, came_short: bool) -> Counts | None:
    """The answer to "which item?" settles what was unclear, and keeps the count of "3 cans were burst"."""
    clicked = {item.id: 1 for item in order.items if plain(item.name) == answer}
    picked = clicked or pick_items(answer, order, {}, came_short, earlier=said)
    gives_a_count = not clicked and any(map(quantities.number, words_of(answer)))
    if picked and len(picked) == 1 and not gives_a_count and (counts := _claimed(said.removesuffix(answer))):
        return {i.id: min(counts) for i in order.items if i.id in picked and min(counts) <= i.quantity} or picked
    return picked


def set_apart_unwanted(text: str, order: Order) -> tuple[str, str]:
    """Splits "the teapot is cracked and I don't want the towels", as only the teapot is paid for at once."""
    named = {
        clause: {hit.item for hit in products.find(clause, order.items, one_order=True)} for clause in clauses(text)
    }
    faulty = {item for clause, items in named.items() if blames(clause) for item in items}
    unwanted = [
        clause
        for clause, items in named.items()
        if faulty and items and not faulty & items
        if affirms(clause, intents.REASONS["unwanted"]) or "return" in clause
    ]
    rest = ". ".join(clause for clause in named if clause not in unwanted)
    return (rest, ". ".join(unwanted)) if unwanted else (text, "")


def _claimed(text: str) -> list[int]:
    return [] if quantities.EVERY.search(text) else quantities.numbers(quantities.CLAIMED, _complaint(text))


def _complaint(text: str) -> str:
    return ". ".join(clause for clause in clauses(text) if not references.LEFT_OUT.search(clause))


def _all_of(items: Iterable[Item]) -> Counts:
    return {item.id: item.quantity for item in items}


def _less(counts: Counts, taken: Counts) -> Counts:
    return {id_: left for id_, count in counts.items() if (left := count - taken.get(id_, 0)) > 0}
