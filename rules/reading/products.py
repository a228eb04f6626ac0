"""Which of some products a text names. Texts are folded."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rules.orders import Item
from rules.patterns import words
from rules.reading.names import VAGUE, name_of, stems_for, telling_sizes
from rules.reading.sizes import sizes_in
from rules.reading.text import singular, stem, words_of

# A word that only describes a product names it when it is used as a noun: "my espresso", "decaf still isn't here".
_BEFORE_A_NOUN = words("the my of a no those these both one two three four five six 1 2 3 4 5 6 return refund")
_AFTER_A_NOUN = words("thing one still is are was were has hasnt havent came arrived never stopped wont doesnt broke")


class Hit(NamedTuple):
    item: Item
    words: frozenset[str]  # those of its name that the text has
    sizes: frozenset[str]
    by_noun: bool  # the text says what it is, and not only its brand or colour

    @property
    def evidence(self) -> frozenset[str]:
        """Equal for two items when the text cannot tell them apart."""
        return self.words | self.sizes


def find(text: str, items: Sequence[Item], one_order: bool = False) -> list[Hit]:
    """Within `one_order`, a size alone can name an item: "send the 14 back"."""
    said = stems_for(text, items)
    present, pairs = set(said), list(pairwise(said))
    sizes = _sizes_named(text, items)
    nouns = {name.kind: name.noun for item in items if (name := name_of(item.name)).noun in present}
    describing = {first for first, second in pairs if second in nouns.values()}  # "the bird seed" is no bird feeder
    hits = []
    for item in items:
        name, size = name_of(item.name), sizes[item.name]
        shared = name.stems & present
        if not (shared or (size and one_order)):
            continue
        as_noun = _used_as_a_noun(shared - VAGUE - describing, pairs)
        if any(first in shared and len(second) > 2 and name.noun.endswith(second) for first, second in pairs):
            shared |= {name.noun}  # "the glass pot" is the glass teapot
        by_noun = name.noun in shared or nouns.get(name.kind) in shared
        if by_noun or as_noun or size or len(shared) > 1 or len(said) == 1:
            # A word as the catalogue has it counts twice, so that it beats a synonym.
            exact = {f"={word}" for word in name.literal & set(map(singular, words_of(text))) if stem(word) in shared}
            hits.append(Hit(item, shared | exact, size, by_noun))
    return _unbeaten(hits)


def hints_at(text: str, items: Sequence[Item]) -> bool:
    """Whether it has any word of their names, if only one that `find` would pass over."""
    said = set(stems_for(text, items)) - VAGUE
    return any(said & name_of(item.name).stems for item in items)


def _sizes_named(text: str, items: Sequence[Item]) -> dict[str, frozenset[str]]:
    telling = telling_sizes(tuple(item.name for item in items))
    said = sizes_in(text, max(item.quantity for item in items)) if any(telling.values()) else frozenset()
    return {name: sizes & said for name, sizes in telling.items()}


def _used_as_a_noun(stems: frozenset[str], pairs: list[tuple[str, str]]) -> bool:
    return any(
        (first in _BEFORE_A_NOUN and second in stems) or (first in stems and second in _AFTER_A_NOUN)
        for first, second in pairs
    )


def _unbeaten(hits: list[Hit]) -> list[Hit]:
    """More evidence wins, so the desk lamp is not also the floor lamp. In a tie, the grinder beats its brush."""
    rivals = {(hit.evidence, hit.by_noun) for hit in hits}
    beaten = {
        (evidence, by_noun)
        for evidence, by_noun in rivals
        if any(evidence < other for other, _ in rivals) or (not by_noun and (evidence, True) in rivals)
    }
    return [hit for hit in hits if (hit.evidence, hit.by_noun) not in beaten]
