"""Which of an order's items a text asks to refund, and how many of each. When in doubt, it says so."""

import re

from rules import products
from rules.message import is_only
from rules.orders import Item, Order
from rules.patterns import intents, language, references, words
from rules.text import affirms, words_of

Counts = dict[str, int]  # item id -> quantity

_CLAUSE_END = re.compile(
    r"[.,;!?] | but | though | (?=except|not the|without|keep|ill keep|its (?:just|only))| (?=no \w)"
    r"|(?<!refund)(?<!want)(?<!need) (?=(?:just|only) \w)|(?:(?<=fine)|(?<= ok)|(?<=okay)|(?<=good)) "
    r"|(?:(?<=broken)|(?<=damaged)|(?<=cracked)|(?<=torn)) and | and (?=refund|return|i |id )"
)
_BARE_COUNT = re.compile(
    r"\b(?:only|just|make it|make that|all|its|i said|i meant?|actually) (?=(\w+))|(?:^|\. )(\w+)$|\b(both)\b"
    r"|(?<!the )\b(\w+)(?= (?:(?!days|weeks|months)[a-z]+s )?"
    r"(?:of them|of the|out of|outta|is|are|was|were|came|arrived|broke|broken|cracked|damaged|smashed|missing)\b)"
)
_ONLY_GOT = re.compile(
    r"\bonly (?:got |received |had |sent |found )(\w+)|\bonly (\w+) (?:\w+ )?(?:came|arrived|in the)"
    r"|\b(?:ordered|paid for) .{,40}\b(?:got|received) (?:just )?(\w+)"
)
_SOME = re.compile(r"\b(?:few|some|several|most|many)\b")
_NAMES_THE_ORDER = re.compile(
    r"(?<!from )(?<!off )(?<!of )(?<!in )(?<!on )\b(?:the|my|that) (?:\w+ ){1,2}order\b|\border with\b"
)
_FAULTS = [intents.REASONS[reason] for reason in ("damaged", "wrong_item", "missing_item")]
_DAMAGE_FILLER = language.REQUEST_FILLER | words("arrived came got turned there were because totally completely badly")
_EVERY = re.compile(r"\b(?:every|each) ")
_COUNT_FILLER = products.stem_set("of the my those these them x bag box tin can pack packet pair bottle jar tub tube")


def pick_items(text: str, order: Order, current: Counts, came_short: bool = False) -> Counts | None:
    """The choice after `text` (folded), given the `current` one. None if it is silent, and empty if it is unclear."""
    everything = {item.id: item.quantity for item in order.items}
    if _NAMES_THE_ORDER.search(text) and not _blames(text):
        return None  # "cancel the jeans order" is about all of it
    if (stances := _read(text, order, came_short)) is None:
        return {}
    # In "I ordered a lamp and bulbs. The lamp is broken", the second sentence picks.
    chosen, left_out = stances["in"] or stances["mentioned"], stances["out"]
    if chosen and references.AS_WELL.search(text) and not references.ONLY.search(text):
        chosen = current | chosen
    if not chosen and references.EVERYTHING.search(text) and (current or not references.SOME_ITEM.search(text)):
        chosen = everything
    named = chosen | left_out or current or everything
    if came_short and len(named) == 1 and (got := _first_number(_ONLY_GOT, text)):
        return _less({id_: everything[id_] for id_ in named}, dict.fromkeys(named, got))
    if not chosen and references.BOTH.search(text):  # of what we quoted, if that is two things
        return next((two for two in (current, everything) if 2 in (len(two), sum(two.values()))), {})
    if left_out and not stances["in"] and not (chosen and chosen.keys().isdisjoint(left_out)):
        if not (chosen or current or references.THE_REST.search(text)):
            # Nothing else was complained of. "4 of the glasses are fine" is about the other glasses,
            # and "the lamp works, I just don't want it" is still about the lamp.
            return _less({id_: everything[id_] for id_ in left_out}, left_out) or left_out
        return _less(chosen or current or everything, left_out)
    if len(line := chosen or current or everything) == 1:
        [id_] = line
        if (count := _bare_count(text)) and count <= everything[id_]:
            return {id_: count}
        if everything[id_] > 2 and line[id_] == everything[id_] and _SOME.search(text):
            return {}
    return {} if any(count > everything[id_] for id_, count in chosen.items()) else chosen or None


def may_mean_a_part(text: str, order: Order, faulty: bool) -> bool:
    """For a text that picks no item. A fault is paid for at once, so it takes more to make it the whole order's."""
    if references.SOME_ITEM.search(text):
        return True
    if len(order.items) == 1 or _NAMES_THE_ORDER.search(text):
        return False
    clauses = [clause for clause in _clauses(text) if _blames(clause)] or _clauses(text)
    names_no_part = (is_only(clause, intents.REASONS["damaged"], _DAMAGE_FILLER, order.id) for clause in clauses)
    of_the_whole = any(map(references.WHOLE_SUBJECT.search, clauses)) or any(names_no_part)
    return products.hints_at(text, order.items) or (faulty and not of_the_whole)


def pick_in_answer(answer: str, said: str, order: Order, came_short: bool) -> Counts | None:
    """The answer to "which item?" settles what was unclear, and keeps the count of "3 cans were burst"."""
    picked = pick_items(answer, order, {}, came_short)
    if picked and len(picked) == 1 and not any(map(_number, words_of(answer))) and (count := _bare_count(said)):
        return {item.id: count for item in order.items if item.id in picked and count <= item.quantity} or picked
    return picked


def set_apart_unwanted(text: str, order: Order) -> tuple[str, str]:
    """Splits "the teapot is cracked and I don't want the towels", as only the teapot is paid for at once."""
    naming = [clause for clause in _clauses(text) if products.find(clause, order.items)]
    faulty = {hit.item for clause in naming if _blames(clause) for hit in products.find(clause, order.items)}
    unwanted = [
        clause
        for clause in naming
        if faulty
        and not faulty & {hit.item for hit in products.find(clause, order.items)}
        and (affirms(clause, intents.REASONS["unwanted"]) or "return" in clause)
    ]
    rest = ". ".join(clause for clause in _clauses(text) if clause not in unwanted)
    return (rest, ". ".join(unwanted)) if unwanted else (text, "")


def _bare_count(text: str) -> int | None:
    complaint = ". ".join(clause for clause in _clauses(text) if not references.LEFT_OUT.search(clause))
    return None if _EVERY.search(text) else _first_number(_BARE_COUNT, complaint)


def _clauses(text: str) -> list[str]:
    return _CLAUSE_END.split(re.sub(r"(everything|all) but ", r"\1 except ", text))


def _blames(text: str) -> bool:
    return any(affirms(text, fault) for fault in _FAULTS)


def _read(text: str, order: Order, came_short: bool) -> dict[str, Counts] | None:
    """The items named, by their clause's stance. None if one that is wanted could be either of two."""
    stances: dict[str, Counts] = {"in": {}, "out": {}, "mentioned": {}}
    unclear: set[str] = set()
    by_noun: set[str] = set()
    for clause in _clauses(text):
        hits = products.find(clause := _without_asides(clause, order), order.items)
        for item, evidence in hits:
            stance, count = _stance(clause, came_short), _count(clause, item, [hit.item for hit in hits])
            stances[stance][item.id] = count or item.quantity
            if products.name_of(item.name).noun in evidence:
                by_noun.add(item.id)
            twins = sum(hit.evidence == evidence for hit in hits) > 1
            if twins and (count or not _is_plural(clause, item)):
                unclear.add(stance)
    decisive = next((stance for stance in ("in", "mentioned", "out") if stances[stance]), None)
    # In "the light is bent, the lamp", a mere part of one name must not outweigh another's noun.
    outweighed = decisive == "in" and by_noun & stances["mentioned"].keys() and not by_noun & stances["in"].keys()
    return None if decisive in unclear or outweighed else stances


def _stance(clause: str, came_short: bool) -> str:
    """Whether a clause puts the items that it names in the refund, leaves them out, or merely mentions them."""
    if came_short and references.ABSENT.search(clause):
        return "in"
    if references.LEFT_OUT.search(clause) or (came_short and references.PRESENT.search(clause)):
        return "out"
    signs = references.ONLY, references.LIKEWISE, intents.REFUND_OF_IT, *intents.REASONS.values()
    return "in" if any(affirms(clause, sign) for sign in signs) else "mentioned"


def _without_asides(clause: str, order: Order) -> str:
    """In "the bulbs for my lamp are broken", the lamp is not meant."""
    aside = references.ASIDE.search(clause)
    if aside and products.find(clause[: aside.start()], order.items):
        return clause[: aside.start()] + clause[aside.end() :]
    return clause


def _count(clause: str, item: Item, named: list[Item]) -> int | None:
    """The number before the name, as in "two of the 3 bulbs"; or 1 for "the bulb" and "the green one"."""
    if _EVERY.search(clause):
        return None
    said, name = products.stems_for(clause, [item]), products.name_of(item.name)
    # Of "two black shirts and one white shirt", only the colour marks each one's place.
    own = name.stems.difference(*(products.name_of(other.name).stems for other in named if other != item))
    place = min((said.index(word) for word in (own & set(said)) or name.stems & set(said)), default=0)
    count = None
    for word in reversed(said[:place]):
        number = (item.quantity + 1) // 2 if word == "half" else _number(word)
        if not (number or word in _COUNT_FILLER or word in name.stems):
            break
        count = count if word == "a" and count else number or count
    alone = name.noun in said or len(said) == 1 or words_of(clause)[place + 1 : place + 2] == ["one"]
    return count or (1 if alone and not _is_plural(clause, item) and not _SOME.search(clause) else None)


def _is_plural(clause: str, item: Item) -> bool:
    stems = products.name_of(item.name).stems
    return any(word != products.singular(word) and products.stem(word) in stems for word in words_of(clause))


def _less(counts: Counts, taken: Counts) -> Counts:
    return {id_: left for id_, count in counts.items() if (left := count - taken.get(id_, 0)) > 0}


def _first_number(pattern: re.Pattern[str], text: str) -> int | None:
    found = (word for match in pattern.finditer(text) for word in match.groups() if word and word != "a")
    return next(filter(None, map(_number, found)), None)


def _number(word: str) -> int | None:
    digits = word.removesuffix("x")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 3 else references.COUNTS.get(word)
