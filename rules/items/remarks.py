"""What a text says of each item, when its items have different reasons. Texts are folded."""

from dataclasses import dataclass
from functools import cached_property

from rules.items.clauses import clauses
from rules.items.quantities import Counts
from rules.orders import Order
from rules.patterns import intents, references
from rules.policy import Reason
from rules.reading import products
from rules.reading.text import affirms


@dataclass
class Remark:
    """A clause that names items, with those after it that name none: "the lamp came today, it is broken"."""

    ids: set[str]
    clauses: list[str]

    @cached_property
    def text(self) -> str:
        return ". ".join(self.clauses)

    @cached_property
    def fault(self) -> Reason | None:
        return fault_in(self.text)

    @cached_property
    def praises(self) -> bool:
        return bool(references.LEFT_OUT.search(self.clauses[0])) and not self.fault

    @cached_property
    def unwanted(self) -> bool:
        text = self.text.replace("nothing wrong", "")  # only as an answer does that mean "unwanted"
        returned = affirms(text, intents.RETURN_OF_IT) and "keep" not in text
        return returned or affirms(text, intents.REASONS["unwanted"])


def remarks_in(text: str, order: Order) -> list[Remark]:
    remarks: list[Remark] = []
    for clause in clauses(text):
        if (ids := ids_in(clause, order)) or not remarks:
            remarks.append(Remark(ids, []))
        remarks[-1].clauses.append(clause)
    return remarks


def ids_in(text: str, order: Order) -> set[str]:
    return {hit.item.id for hit in products.find(text, order.items, one_order=True)}


def fault_in(text: str) -> Reason | None:
    if affirms(text, intents.REASONS["damaged"]):
        return "damaged"
    if affirms(text, intents.REASONS["unwanted"]):
        return None  # "I ordered the wrong size" is no fault of the shop's
    if affirms(text, intents.REASONS["wrong_item"]) or affirms(text, references.WRONG_ONE):
        return "wrong_item"
    if affirms(text, intents.REASONS["missing_item"]) or affirms(text, references.LACKING):
        return "missing_item"
    return None


def set_apart_unwanted(text: str, order: Order, known_faulty: Counts) -> tuple[list[Remark], list[Remark]]:
    """The rest of "the teapot is cracked and I don't want the towels", and what it says of the towels."""
    remarks = remarks_in(text, order)
    cleared = {id_ for remark in remarks if remark.unwanted or remark.praises for id_ in remark.ids}
    faulty = {id_ for remark in remarks if remark.fault for id_ in remark.ids} | (known_faulty.keys() - cleared)
    apart = [remark for remark in remarks if faulty and remark.unwanted and remark.ids and not faulty & remark.ids]
    return [remark for remark in remarks if remark not in apart], apart
