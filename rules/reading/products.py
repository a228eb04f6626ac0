"""Which of some products a text names. Texts are folded."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rules.orders import Item
from rules.patterns import intents, words
from rules.reading.sizes import LABELS, MARK, WORDS, marked, sizes_in
from rules.reading.text import fold, is_slip, singular, words_of
from rules.settings import RULES_DIR

_GROUPS = [line.split() for line in (RULES_DIR / "synonyms.txt").read_text(encoding="utf-8").splitlines()]
_SYNONYMS = {singular(word): group[0] for group in _GROUPS for word in group}
_NOT_PRODUCTS = words("a and for in of the with to order pack one it new money return last on no my is all")
_NOT_PRODUCTS |= {*WORDS, *LABELS}
# "My card" is no gift card, and "my dog" is no dog coat.
_VAGUE = words("card set dog cat puppy kitten pet fish baby kid child men women")
_MEASURE = re.compile(r"\b\d\S*(?: (?:fl )?(?:\w\w?|lbs|pcs?|inch|count|litres?|liters?|pack|piece)\b)?|\bsize \w+")
_NO_NOUNS = words(f"{MARK} set black white grey gray red blue navy green yellow pink purple brown beige silver")
# A word that only describes a product names it when it is used as a noun: "my espresso", "decaf still isn't here".
_BEFORE_A_NOUN = words("the my of a no those these both one two three four five six 1 2 3 4 5 6 return refund")
_AFTER_A_NOUN = words("thing one still is are was were has hasnt havent came arrived never stopped wont doesnt broke")


class Name(NamedTuple):
    noun: str  # in "Light bulb 40 W, warm white" it is "bulb"
    stems: frozenset[str]
    literal: frozenset[str]  # as written, but singular
    sizes: frozenset[str]
    kind: tuple[str, ...]  # equal for the variants of one product


class Hit(NamedTuple):
    item: Item
    words: frozenset[str]
    sizes: frozenset[str]
    by_noun: bool

    @property
    def evidence(self) -> frozenset[str]:
        """Equal for two items when the text cannot tell them apart."""
        return self.words | self.sizes


def find(text: str, items: Sequence[Item], one_order: bool = False) -> list[Hit]:
    """Within `one_order`, a size alone can name an item: "send the 14 back"."""
    said = stems_for(text, items)
    present, pairs = set(said), list(pairwise(said))
    telling_sizes = _telling_sizes(tuple(item.name for item in items))
    most = max((item.quantity for item in items), default=0)
    said_sizes = sizes_in(text, most) if any(telling_sizes.values()) else frozenset()
    called = {name.kind: name.noun for item in items if (name := name_of(item.name)).noun in present}
    describing = {a for a, b in pairs if b in called.values()}  # "the bird seed" is no bird feeder
    hits = []
    for item in items:
        name = name_of(item.name)
        shared = name.stems & present
        size = telling_sizes[item.name] & said_sizes if shared or one_order else frozenset()
        if not (shared or size):
            continue
        telling = shared - _VAGUE - describing
        if name.noun and any(a in shared and len(b) > 2 and name.noun.endswith(b) for a, b in pairs):
            shared |= {name.noun}  # "the glass pot" is the glass teapot
        as_noun = any((a in _BEFORE_A_NOUN and b in telling) or (a in telling and b in _AFTER_A_NOUN) for a, b in pairs)
        by_noun = name.noun in shared or called.get(name.kind) in shared
        if by_noun or len(shared) > 1 or size or as_noun or len(said) == 1:
            literal = {f"={word}" for word in name.literal & set(map(singular, words_of(text))) if stem(word) in shared}
            hits.append(Hit(item, shared | literal, size, by_noun))
    rivals = {(hit.evidence, hit.by_noun) for hit in hits}
    beaten = {one for one in rivals for other in rivals if _beats(*other, *one)}
    return [hit for hit in hits if (hit.evidence, hit.by_noun) not in beaten]


@lru_cache(maxsize=256)
def _telling_sizes(names: tuple[str, ...]) -> dict[str, frozenset[str]]:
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


def kind_of(item: Item) -> tuple[str, ...]:
    return name_of(item.name).kind


def hints_at(text: str, items: Sequence[Item]) -> bool:
    """Whether it has any word of their names, if only one that `find` would pass over."""
    said = set(stems_for(text, items)) - _VAGUE
    return any(said & name_of(item.name).stems for item in items)


def _beats(evidence: frozenset[str], by_noun: bool, other_evidence: frozenset[str], other_by_noun: bool) -> bool:
    """The desk lamp is not also the floor lamp, nor is the grinder also the grinder brush."""
    return other_evidence < evidence or (other_evidence == evidence and by_noun and not other_by_noun)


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

    name = fold(name)
    before_options = re.split(r"[,(/|]| [-–—] | for | with ", name)[0]
    unsized = marked(_MEASURE.sub("", before_options), sizes_in(before_options), 0)
    title = [word for word in telling(unsized) if word not in _NO_NOUNS]
    noun = title[-1] if title and title[-1] not in _VAGUE else ""
    stems, literal = frozenset(telling(name)), frozenset(map(singular, words_of(name)))
    # A long title may end in a colour that we take for its noun, but its variants all start alike.
    kind = title[:3] if len(title) > 2 else [noun] if noun else sorted(stems)
    return Name(noun, stems, literal, sizes_in(name), tuple(kind))


@lru_cache(maxsize=4096)
def stem_set(text: str) -> frozenset[str]:
    return frozenset(map(stem, words_of(fold(text))))


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """The singular, and of synonyms the first in synonyms.txt."""
    return _SYNONYMS.get(singular(word), singular(word))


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
