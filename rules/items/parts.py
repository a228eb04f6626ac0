"""Whether a complaint that names no item is about the whole order. Texts are folded."""

from rules.items.clauses import blames, clauses
from rules.orders import Order
from rules.patterns import intents, language, references, words
from rules.reading import products
from rules.reading.text import affirms, is_only

_DAMAGE_FILLER = language.REQUEST_FILLER | words("arrived came got turned there were because totally completely badly")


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
