"""Takes a catalogue's product names apart, and reads a customer's words as theirs."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rules.orders import Item
from rules.patterns import intents, language, words
from rules.reading.sizes import LABELS, MARK, WORDS, marked, sizes_in
from rules.reading.text import fold, is_slip, singular, stem, synonyms, words_of

_NOT_PRODUCTS = words(
    "a and for in of the with to order pack one it new money return last on no not my is all that thats"
)
_NOT_PRODUCTS |= {*WORDS, *LABELS}
# "My card" is no gift card, and "my dog" is no dog coat.
VAGUE = words("card set dog cat puppy kitten pet fish baby kid child men women")
_MEASURE = re.compile(
    r"\b(?:case|box|bag|tub|tray|carton) of (?=\d)"
    r"|\b\d\S*(?: (?:fl )?(?:\w\w?|lbs|pcs?|inch|count|litres?|liters?|pack|piece)\b)?|\bsize \w+"
)
_NO_NOUNS = words(f"{MARK} set black white grey gray red blue navy green yellow pink purple brown beige silver")


class Name(NamedTuple):
    noun: str  # in "Light bulb 40 W, warm white" it is "bulb"
    stems: frozenset[str]
    literal: frozenset[str]  # as written, but singular
    sizes: frozenset[str]
    kind: tuple[str, ...]  # equal for the variants of one product


@lru_cache(maxsize=4096)
def name_of(name: str) -> Name:
    def telling(text: str) -> list[str]:
        return [stem(w) for w in words_of(text) if w not in _NOT_PRODUCTS and len(w) > 1 and not w[0].isdigit()]

    name = fold(name)
    before_options = re.split(r"[,(|]|(?<!\d)/|/(?!\d)| [-–—] | for | with ", name)[0]
    unsized = marked(_MEASURE.sub("", before_options), sizes_in(before_options), 0)
    title = [word for word in telling(unsized) if word not in _NO_NOUNS]
    noun = title[-1] if title and title[-1] not in VAGUE else ""
    stems, literal = frozenset(telling(name)), frozenset(map(singular, words_of(name)))
    # A long title may end in a colour that we take for its noun, but its variants all start alike.
    kind = title[:3] if len(title) > 2 else [noun] if noun else sorted(stems)
    return Name(noun, stems, literal, sizes_in(name), tuple(kind))


def kind_of(item: Item) -> tuple[str, ...]:
    return name_of(item.name).kind


@lru_cache(maxsize=256)
def telling_sizes(names: tuple[str, ...]) -> dict[str, frozenset[str]]:
    """Those that set each name apart from its variants. With no variant, only such as "65w" mean anything."""
    kinds = defaultdict(list)
    for name in set(names):
        kinds[name_of(name).kind].append(name)
    telling: dict[str, frozenset[str]] = {}
    for alike in kinds.values():
        common = frozenset.intersection(*(name_of(name).sizes for name in alike))
        models = {size for size in common if len(alike) == 1 and len(size) > 2 and size.islower()}
        telling |= {name: name_of(name).sizes - common | models for name in alike}
    return telling


def stems_for(text: str, items: Sequence[Item]) -> list[str]:
    """The text's stems, reading "giftcard", "tea pot" and "hedphones" as these items' own words."""
    names, typed = tuple(item.name for item in items), words_of(text)
    spellings = _spellings(names)
    joined = [a + b for a, b in pairwise(typed[:50]) if len(spellings.get(a + b, ())) == 1 or a + b in synonyms()]
    return [part for word in typed + joined for part in _respelt(word, names)]


@lru_cache(maxsize=16384)
def _respelt(word: str, names: tuple[str, ...]) -> tuple[str, ...]:
    known, typed = _spellings(names), singular(word)
    may_be_a_slip = len(typed) > 5 and word not in language.RESPELT  # "cracked" is no cracker
    near = (
        stems for right, stems in known.items() if may_be_a_slip and (is_slip(typed, right) or typed == f"{right}n")
    )
    return known.get(typed) or known.get(word.removesuffix("s") if len(word) > 2 else "") or next(near, (stem(word),))


@lru_cache(maxsize=1024)
def _spellings(names: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    """Each word of these names, and each two neighbours run together, with the stems that they stand for."""
    lists = [words_of(fold(name)) for name in names]
    runs = [run for typed in lists for run in (*zip(typed), *pairwise(typed))]
    return {singular("".join(run)): tuple(map(stem, run)) for run in runs}


def without_loaded_names(text: str, names: tuple[str, ...]) -> str:
    """In "the ripped jeans" and "my replacement filter", the first word is the product's own, and no complaint."""
    for name in names:
        for loaded in _loaded_words(name):
            text = loaded.sub("", text)
    return text


@lru_cache(maxsize=4096)
def _loaded_words(name: str) -> list[re.Pattern[str]]:
    name = fold(name)
    others = "|".join(singular(word) for word in words_of(name) if word not in _NOT_PRODUCTS)
    matches = (match for reason in intents.REASONS.values() for match in reason.finditer(name))
    return [re.compile(rf"\b{re.escape(match[0])} (?=(?:{others})s?\b)") for match in matches]
