"""Which of some products a text names. Texts are folded."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rules.orders import Item
from rules.patterns import intents, words
from rules.settings import RULES_DIR
from rules.sizes import LABELS, WORDS, sizes_in
from rules.text import fold, is_slip, words_of

_GROUPS = [line.split() for line in (RULES_DIR / "synonyms.txt").read_text(encoding="utf-8").splitlines()]
_SYNONYMS = {word: group[0] for group in _GROUPS for word in group}
_NOT_PRODUCTS = words("a and for in of the with to order pack one it new money return last on no my is all") | {
    *WORDS,
    *LABELS,
}
# "My card" is no gift card, and "my dog" is no dog coat.
_VAGUE = words("card set dog cat puppy kitten pet fish baby kid child men women")
_MEASURE = re.compile(r"\b\d\S*(?: (?:fl )?(?:\w\w?|lbs|pcs?|inch|count|litres?|liters?|pack|piece)\b)?|\bsize \w+")
# A word that only describes a product names it when it is used as a noun: "my espresso", "decaf still isn't here".
_BEFORE_A_NOUN = words("the my of a no those these both one two three four five six 1 2 3 4 5 6 return refund")
_AFTER_A_NOUN = words("thing one still is are was were has hasnt havent came arrived never stopped wont doesnt broke")


class Name(NamedTuple):
    noun: str  # in "Light bulb 40 W, warm white" it is "bulb"
    stems: frozenset[str]
    literal: frozenset[str]  # as written, but singular
    sizes: frozenset[str]


class Hit(NamedTuple):
    item: Item
    words: frozenset[str]
    sizes: frozenset[str]

    @property
    def evidence(self) -> frozenset[str]:
        """Equal for two items when the text cannot tell them apart."""
        return self.words | self.sizes

    @property
    def by_noun(self) -> bool:
        return name_of(self.item.name).noun in self.words


def find(text: str, items: Sequence[Item], one_order: bool = False) -> list[Hit]:
    """Within `one_order`, a size alone can name an item: "send the 14 back"."""
    said = stems_for(text, items)
    present, pairs = set(said), list(pairwise(said))
    hits = []
    for item in items:
        name = name_of(item.name)
        shared = name.stems & present
        size = _telling_sizes(item, items) & sizes_in(text, item.quantity) if shared or one_order else frozenset()
        if not (shared or size):
            continue
        telling = shared - _VAGUE
        if name.noun and any(a in shared and len(b) > 2 and name.noun.endswith(b) for a, b in pairs):
            shared |= {name.noun}  # "the glass pot" is the glass teapot
        as_noun = any((a in _BEFORE_A_NOUN and b in telling) or (a in telling and b in _AFTER_A_NOUN) for a, b in pairs)
        if name.noun in shared or len(shared) > 1 or size or as_noun or len(said) == 1:
            literal = {f"={word}" for word in name.literal & set(map(singular, words_of(text))) if stem(word) in shared}
            hits.append(Hit(item, shared | literal, size))
    return [hit for hit in hits if not any(_beats(other, hit) for other in hits)]


def _telling_sizes(item: Item, items: Sequence[Item]) -> frozenset[str]:
    """Those that set it apart from its variants. With no variant, only such as "65w" mean anything."""
    own = name_of(item.name).sizes
    if others := [name_of(other.name).sizes for other in variants(item, items)] if own else []:
        return own - own.intersection(*others)
    return frozenset(size for size in own if len(size) > 2 and size.isalnum() and not size.isdigit())


def variants(item: Item, items: Sequence[Item]) -> list[Item]:
    """The other items of its kind."""
    own = name_of(item.name)
    alike = ((other, name_of(other.name)) for other in items if other != item)
    return [other for other, name in alike if name.stems == own.stems or name.noun == own.noun != ""]


def hints_at(text: str, items: Sequence[Item]) -> bool:
    """Whether it has any word of their names, if only one that `find` would pass over."""
    said = set(stems_for(text, items)) - _VAGUE
    return any(said & name_of(item.name).stems for item in items)


def _beats(one: Hit, other: Hit) -> bool:
    """The desk lamp is not also the floor lamp, nor is the grinder also the grinder brush."""
    if other.evidence != one.evidence:
        return other.evidence < one.evidence
    return one.by_noun and not other.by_noun


def without_loaded_names(text: str, names: tuple[str, ...]) -> str:
    """In "the ripped jeans" and "my replacement filter", the first word is the product's own, and no complaint."""
    for loaded in _loaded_names(names):
        text = loaded.sub("", text)
    return text


@lru_cache(maxsize=1024)
def _loaded_names(names: tuple[str, ...]) -> list[re.Pattern[str]]:
    found = []
    for name in map(fold, names):
        others = "|".join(singular(word) for word in words_of(name) if word not in _NOT_PRODUCTS)
        matches = (match for reason in intents.REASONS.values() for match in reason.finditer(name))
        found += [re.compile(rf"\b{re.escape(match[0])} (?=(?:{others})s?\b)") for match in matches]
    return found


def stems_for(text: str, items: Sequence[Item]) -> list[str]:
    """The text's stems, reading "giftcard", "tea pot" and "hedphones" as these items' own words."""
    names, typed = tuple(item.name for item in items), words_of(text)
    spellings = _spellings(names)
    joined = [a + b for a, b in pairwise(typed[:50]) if len(spellings.get(a + b, ())) == 1 or a + b in _SYNONYMS]
    return [part for word in typed + joined for part in _respelt(word, names)]


@lru_cache(maxsize=4096)
def name_of(name: str) -> Name:
    def telling(text: str) -> list[str]:
        return [stem(w) for w in words_of(text) if w not in _NOT_PRODUCTS and len(w) > 1 and not w[0].isdigit()]

    before_options = re.split(r"[,(/|]| [-–—] | for | with ", fold(name))[0]
    title = [word for word in telling(_MEASURE.sub("", before_options)) if word != "set"]
    noun = title[-1] if title and title[-1] not in _VAGUE else ""
    return Name(
        noun, frozenset(telling(fold(name))), frozenset(map(singular, words_of(fold(name)))), sizes_in(fold(name))
    )


@lru_cache(maxsize=4096)
def stem_set(text: str) -> frozenset[str]:
    return frozenset(map(stem, words_of(fold(text))))


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """The singular, and of synonyms the first in synonyms.txt."""
    return _SYNONYMS.get(singular(word), singular(word))


@lru_cache(maxsize=16384)
def singular(word: str) -> str:
    if len(word) < 4:
        return word
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|(?<!s)s$", "", re.sub(r"ies?$", "y", word))


@lru_cache(maxsize=16384)
def _respelt(word: str, names: tuple[str, ...]) -> tuple[str, ...]:
    known, typed = _spellings(names), singular(word)
    near = (
        stems for right, stems in known.items() if len(typed) > 5 and (is_slip(typed, right) or typed == f"{right}n")
    )
    return known.get(typed) or known.get(word.removesuffix("s") if len(word) > 2 else "") or next(near, (stem(word),))


@lru_cache(maxsize=1024)
def _spellings(names: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """Each word of these names, and each two neighbours run together, with the stems that they stand for."""
    lists = [words_of(fold(name)) for name in names]
    runs = [run for typed in lists for run in (*zip(typed), *pairwise(typed))]
    return {singular("".join(run)): tuple(map(stem, run)) for run in runs}
