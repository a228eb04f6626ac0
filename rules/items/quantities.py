"""How many of an item a text means. Texts are folded."""

import re

from rules.patterns import any_of, references
from rules.reading import sizes
from rules.reading.names import name_of, stems_for
from rules.reading.products import Hit
from rules.reading.text import singular, stem, stem_set, words_of

Counts = dict[str, int]  # item id -> quantity

SOME = any_of("few|some|several|most|many")
EVERY = any_of("every|each")
# Each of these has the number in one of its groups.
CLAIMED = re.compile(
    r"\b(?:(?:only|just)(?: the(?= one))?|make it|make that|all|its|i said|i meant?|actually|return|refund|cancel)"
    r" (?=(\w+))(?!a\b)"
    r"|(?:^|\. )(\w+)$|\b(both)\b|(?<!the )\b(\w+)(?= (?:(?!days|weeks|months)(?:[a-z]+s|set|pair|pack|box) )?"
    r"(?:of them|of the|out of|outta|not \d+|is|has|have|are|was|were|came|arrived|broke|broken"
    r"|cracked|damaged|smashed|missing)\b)"
)
RECEIVED = re.compile(
    r"\bonly (?:got|received|had|sent|found) (\w+)"
    r"|\bonly (\w+) (?:(?!missing)\w+ ){0,5}(?:came|arrived|in the|\w+ed up)"
    r"|\b(?:ordered|paid for) .{,40}\b(?:got|received) (?:just )?(\w+)"
)
KEPT = re.compile(r"\b(?:only (?:needs?|needed|wanted|meant to (?:order|buy|get))|keep|keeping|used) (\w+)")
# Any number that may be a count: not a date, a price or a size, nor the "one" of "the blue one".
ANY = re.compile(
    r"(?:^|[.,] |\b(?:and|but|except|only|just|send|get|for|back|have|return|refund) )(one)\b"
    r"(?! (?:day|week|thing|zero))"
    r"|(?<![\w$£€#.:-])(?<!the )(?<!size )(?<!every )(?!one\b)(\w+)\b"
    r"(?![.:-]\d| (?:day|week|month|year|hour|min|time|thing))"
)
_BETWEEN = stem_set("of the my those these them x bag box tin can pack packet pair bottle jar tub tube size set")


def numbers(pattern: re.Pattern[str], text: str) -> list[int]:
    found = (word for match in pattern.finditer(text) for word in match.groups() if word and word != "a")
    return list(filter(None, map(number, found)))


def number(word: str) -> int | None:
    digits = word.removesuffix("x")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 3 else references.COUNTS.get(word)


def before_name(clause: str, hit: Hit, rivals: list[Hit]) -> int | None:
    """As in "two of the 3 bulbs"; or 1 for "the bulb" and "the green one"."""
    if EVERY.search(clause):
        return None
    item, name = hit.item, name_of(hit.item.name)
    clause = sizes.marked(clause, hit.sizes, item.quantity)
    said = stems_for(clause, [item])
    # Of "two black shirts and one white shirt", only the colour marks each one's place.
    own = name.stems.difference(*(name_of(other.item.name).stems for other in rivals if other != hit))
    place = min((said.index(word) for word in (own | {sizes.MARK}) & set(said) or name.stems & set(said)), default=0)
    count = None
    for word in reversed(said[:place]):
        found = (item.quantity + 1) // 2 if word == "half" else number(word)
        if not (found or word in _BETWEEN or word in name.stems):
            break
        count = count if word == "a" and count else found or count
    alone = name.noun in said or len(said) == 1 or words_of(clause)[place + 1 : place + 2] == ["one"]
    return count or (1 if alone and not is_plural(clause, hit) and not SOME.search(clause) else None)


def is_plural(clause: str, hit: Hit) -> bool:
    stems = name_of(hit.item.name).stems
    return any(word != singular(word) and stem(word) in stems for word in words_of(clause))
