"""Makes text plain enough to match, and matches phrases in it."""

import re
import unicodedata
from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from rules.patterns import language
from rules.settings import RULES_DIR

_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_WORD = re.compile(r"[^\W_]+")


def fold(text: str) -> str:
    """Lower case, single spaces, no apostrophes, and the digits of any script as 0 to 9."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "")
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return " ".join(text.casefold().replace("'", "").split())


def plain(text: str) -> str:
    """Folded, with shorthand spelt out and slips in the words that rules look for put right."""
    return _WORD.sub(lambda word: _respell(word[0]), fold(text))


def calm(text: str) -> str:
    """Plain, and without the swearing that would sway a search."""
    return " ".join(language.SWEARING.sub("", plain(text)).split())


@lru_cache(maxsize=16384)
def _respell(word: str) -> str:
    if word in language.NOT_SLIPS:
        return word
    return language.SHORTHAND.get(word) or next((right for right in language.RESPELT if is_slip(word, right)), word)


def is_slip(typed: str, right: str) -> bool:
    """One letter off, and not just another ending. Short words have too many real neighbours to tell."""
    alike = len(right) > 5 and typed[:1] == right[:1] and not typed.startswith(right)
    return alike and OSA.distance(typed, right, score_cutoff=1) == 1


@lru_cache(maxsize=16384)
def singular(word: str) -> str:
    """And without accents, which customers rarely type."""
    word = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    if len(word) < 4:
        return word
    return re.sub(r"(?<=ss|ch|sh)es$|(?<=x)es$|(?<!s)s$", "", re.sub(r"ies?$", "y", word))


def affirms(folded: str, pattern: re.Pattern[str]) -> bool:
    """Whether the phrase is there, and not as in "no refund" or "it isn't broken"."""
    for match in pattern.finditer(folded):
        if not language.NEGATED.search(folded, max(0, match.start() - 40), match.start()):
            return True
    return False


def words_of(folded: str) -> list[str]:
    return _WORD.findall(folded)


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """The singular, and of synonyms the first in synonyms.txt."""
    return synonyms().get(singular(word), singular(word))


@lru_cache(maxsize=4096)
def stem_set(text: str) -> frozenset[str]:
    return frozenset(map(stem, words_of(fold(text))))


@cache
def synonyms() -> dict[str, str]:
    groups = map(str.split, (RULES_DIR / "synonyms.txt").read_text(encoding="utf-8").splitlines())
    return {singular(word): group[0] for group in groups for word in group}


def is_only(folded: str, pattern: re.Pattern[str], filler: frozenset[str], echo: str = "") -> bool:
    """Whether the text is the phrase and nothing more, but for filler and the words of `echo`."""
    rest, found = pattern.subn(" ", folded)
    return bool(found) and is_made_of(words_of(rest), filler, echo)


def is_made_of(words: list[str], filler: frozenset[str], echo: str) -> bool:
    rest = (word for word in words if word not in filler and word not in language.POLITE)
    echoed = stem_set(echo)
    return all(stem(word) in echoed for word in rest)
