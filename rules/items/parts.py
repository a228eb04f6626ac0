"""A fault is paid for with nothing sent back, so these find the parts of an order that it does not cover."""

from itertools import product
from typing import NamedTuple

from rules.items import quantities
from rules.items.clauses import blames, clauses
from rules.items.quantities import Counts
from rules.orders import Order
from rules.patterns import intents, language, references, words
from rules.reading import products
from rules.reading.text import affirms, fold, is_only

_DAMAGE_FILLER = language.REQUEST_FILLER | words("arrived came got turned there were because totally completely badly")


class Remark(NamedTuple):
    """A clause that names items, with those after it that name none: "the lamp came today, it is broken"."""

    ids: set[str]
    text: str


def may_mean_a_part(text: str, order: Order, faulty: bool) -> bool:
    """For a text that picks no item. A fault is paid for at once, so it takes more to make it the whole order's."""
    if references.NAMES_THE_ORDER.search(text) and not faulty:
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


def set_apart_unwanted(text: str, order: Order) -> tuple[str, str]:
    """Splits "the teapot is cracked and I don't want the towels" in two."""
    remarks = _remarks(text, order)
    faulty = {id_ for remark in remarks if blames(remark.text) for id_ in remark.ids}
    apart = [remark for remark in remarks if faulty and remark.ids and not faulty & remark.ids and _returns(remark)]
    rest = ". ".join(remark.text for remark in remarks if remark not in apart)
    return (rest, ". ".join(remark.text for remark in apart)) if apart else (text, "")


def unblamed(text: str, order: Order, quoted: Counts, quoted_as_faulty: bool) -> set[str]:
    """The items that are wanted back with no fault of their own, while others have one."""
    remarks = _remarks(text, order)
    blaming = [remark for remark in remarks if blames(remark.text) or "missing" in remark.text]
    faulty = {id_ for remark in blaming for id_ in remark.ids} | (quoted.keys() if quoted_as_faulty else set())
    if not faulty or not all(remark.ids for remark in blaming):
        return set()  # "it's all smashed" blames whatever is asked for
    asked = {id_ for remark in remarks if affirms(remark.text, intents.REFUND_OF_IT) for id_ in remark.ids}
    return (asked | quoted.keys()) - faulty


def part_of_a_pack(text: str, order: Order, chosen: Counts, came_short: bool) -> bool:
    """As "one bottle is broken" is of a case of six, whose bottles have no price of their own."""
    packs = [item for item in order.items if item.id in chosen and references.PACK_NAME.search(fold(item.name))]
    for remark, pack in product(_remarks(text, order) if packs else (), packs):
        # "Both" counts packs, and so does "I ordered 3 and got 2".
        ordered = came_short and pack.quantity in quantities.numbers(quantities.ANY, remark.text)
        counts_packs = pack.quantity > 1 and (ordered or references.BOTH.search(remark.text))
        about_it = pack.id in remark.ids or remark.ids.isdisjoint(chosen)
        if about_it and references.PIECES.search(remark.text) and not counts_packs:
            return True
    return False


def _remarks(text: str, order: Order) -> list[Remark]:
    remarks: list[Remark] = []
    for clause in clauses(text):
        if (ids := {hit.item.id for hit in products.find(clause, order.items, one_order=True)}) or not remarks:
            remarks.append(Remark(ids, clause))
        else:
            remarks[-1] = Remark(remarks[-1].ids, f"{remarks[-1].text}. {clause}")
    return remarks


def _returns(remark: Remark) -> bool:
    kept = references.LEFT_OUT.search(remark.text) and "return" not in remark.text.partition(". ")[0]
    return affirms(remark.text, intents.REASONS["unwanted"]) or ("return" in remark.text and not kept)
