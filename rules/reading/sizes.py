"""Sizes and model numbers, which tell one variant of a product from another. Texts are folded."""

import re
from collections.abc import Iterator

WORDS = {"small": "s", "medium": "m", "large": "l", "extra small": "xs", "extra large": "xl"}
WORDS |= {"x-small": "xs", "x-large": "xl", "xx-large": "xxl", "2xl": "xxl"}
MARK = "thatsize"
LABELS = ("size", "uk", "us", "eu", "age")
_SIZE = re.compile(
    rf"(?:(?<=\dx)|(?<![\w$£€.]))(?:(?<!too )(?<!bit )(?<!very )(?P<word>{'|'.join(WORDS)})s?|(?P<letters>x*[sl]|m)"
    r"|(?P<prefix>[a-z]{0,2})(?P<number>\d+(?:[.-]\d+)?)(?: (?P<part>waist|leg)|(?P<suffix>[a-z]{0,3}?)s?))"
    r"(?: (?:ft|feet|foot|inch|oz|ml|cm|mm|gb)\b)?(?:(?=x\d)|(?![\w%]|\.\d))"
)
_NO_COUNT_AFTER = tuple(f"{word} " for word in (*LABELS, "the", "a", "an", "in"))


def sizes_in(text: str, most_counted: int = 0) -> frozenset[str]:
    """Of "W32", w32 and 32. A bare number up to `most_counted` is a quantity, unless it follows "size" or "the"."""
    return frozenset(size for _, found in _find(text, most_counted) for size in found)


def marked(text: str, sizes: frozenset[str], most_counted: int) -> str:
    """The text with `MARK` in place of these sizes, so that none is taken for a quantity."""
    for match, found in reversed(list(_find(text, most_counted))):
        if found & sizes:
            text = f"{text[: match.start()]}{MARK}{text[match.end() :]}"
    return text


def _find(text: str, most_counted: int) -> Iterator[tuple[re.Match[str], set[str]]]:
    for match in _SIZE.finditer(text):
        if not (number := match["number"]):
            yield match, {match["letters"] or WORDS[match["word"]]}
            continue
        whole = f"{(match['part'] or '')[:1] or match['prefix']}{number}{match['suffix'] or ''}"
        counts = match[0].removesuffix("x").isdigit() and len(number) < 3 and int(number) <= most_counted
        if not counts or text.endswith(_NO_COUNT_AFTER, 0, match.start()):
            yield match, {whole, number}
