"""Reads a text clause by clause: which items each one names, and whether it wants them refunded."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.items import quantities
from rules.orders import Item, Order
from rules.patterns import any_of, intents, references
from rules.policy import FAULTS
from rules.reading import products
from rules.reading.products import Hit
from rules.reading.sizes import sizes_in
from rules.reading.text import affirms, fold

Counts = dict[str, int]  # item id -> quantity

_CLAUSE_END = re.compile(
    r"[.,;!?] | [^\w\s&/+-]+ | but | though | so | (?=except|not the|not \w+$|without|its (?:just|only)|no \w)"
    r"|(?<! im)(?<! i)(?<! ill) (?=(?:im |i |ill )?keep\w* \w)"
    r"|(?<!refund)(?<!want)(?<!need) (?=(?:just|only) (?!too)\w)|(?:(?<=fine)|(?<= ok)|(?<=okay)|(?<=good)) "
    r"|(?:(?<=broken)|(?<=damaged)|(?<=cracked)|(?<=torn)) and | and (?=refund|return|i |id )"
)
_SUBJECT = re.compile(r"(?:the|my) (?:\w+ ){1,3}(?:is|was|has|doesnt|(?P<plural>are|were|have|dont))\b")
_EXCEPT = re.compile(r"(?<=everything )but|(?<=all )but|apart from|other than")
_FAULTS = [intents.REASONS[reason] for reason in FAULTS]
_BOTH_OF_THEM = any_of("both (?:sizes|colou?rs|of (?:those|them))")
_BOUGHT = any_of("ordered|bought|purchased")
_JUDGES = any_of("is|are|was|were|looks?|seems?|isnt|arent")
_ALL_OF_A_KIND = any_of("both|all|neither|none|ones")


class Mention(NamedTuple):
    stance: str  # blamed, in, only, out or mentioned
    counts: Counts
    unclear: int  # it is so many of these, and the words do not say which
    by_noun: bool
    doubtful: bool  # the clause can be read in two ways
    clause: str


def clauses(text: str) -> list[str]:
    cut: list[str] = []
    for clause in _CLAUSE_END.split(_EXCEPT.sub("except", text)):
        first, *rest = clause.split(" and ")
        cut.append(first)
        for part in rest:
            cut[-1:] = [cut[-1], part] if _stand_apart(cut[-1], part) else [f"{cut[-1]} and {part}"]
    return cut


def _stand_apart(left: str, right: str) -> bool:
    """As "the lamp has a dent" and "the rug is too big" do, and "the lamp" and "the rug are stained" do not."""
    subject = _SUBJECT.match(right)
    if _gives_a_reason(left := left[-200:]):
        return bool(subject) or _gives_a_reason(right)
    return bool(subject and not (subject["plural"] and len(left.split()) < 5))


def _gives_a_reason(text: str) -> bool:
    return any(affirms(text, reason) for reason in intents.REASONS.values())


def blames(text: str) -> bool:
    return any(affirms(text, fault) for fault in _FAULTS)


def stances_in(text: str, order: Order, came_short: bool, earlier: str) -> dict[str, Counts] | None:
    """The items put in, left out or merely mentioned. None if one that matters could be either of two."""
    topics = {
        products.kind_of(hit.item)
        for part in clauses(f"{earlier}. {text}")
        for hit in products.find(part, order.items)
        if hit.by_noun
    }
    found = [mention for clause in clauses(text) for mention in _mentions(clause, order, came_short, topics)]
    found = [_settled(mention, found, text) for mention in found]
    # After "the gloves are missing", "just the scarf" tells what came.
    wanted = ("blamed", "in") if any(mention.stance == "blamed" for mention in found) else ("in", "only")
    groups = {"in": wanted, "mentioned": ("mentioned",), "out": ("out",)}
    grouped = {name: [mention for mention in found if mention.stance in own] for name, own in groups.items()}
    grouped["mentioned"] = [m for m in grouped["mentioned"] if not _BOUGHT.search(m.clause)] or grouped["mentioned"]
    # In "the light is bent, the lamp", a mere part of one name must not outweigh another's noun.
    rivals = [m for m in grouped["mentioned"] if m.by_noun and not m.counts.keys() & _ids(grouped["in"])]
    outweighed = grouped["in"] and rivals and not any(mention.by_noun for mention in grouped["in"])
    decisive = next(filter(None, grouped.values()), [])
    # "The yellow one is bust. The red one is grand": we know neither word, and they may be opposites.
    judged = {m.clause for m in decisive if m.stance == "mentioned" and _JUDGES.search(m.clause)}
    unknown = judged and len({m.clause for m in decisive}) > 1 and len(_ids(decisive)) > 1
    if outweighed or unknown or any(m.unclear for m in decisive) or any(m.doubtful for m in found):
        return None
    return {
        name: {id_: n for m in group if not m.unclear for id_, n in m.counts.items()} for name, group in grouped.items()
    }


def _mentions(clause: str, order: Order, came_short: bool, topics: set[tuple[str, ...]]) -> Iterator[Mention]:
    clause = _without_asides(clause, order)
    stance = _stance(clause, came_short)
    torn = stance == "out" and not came_short and blames(references.LEFT_OUT.split(clause)[0])
    seen: set[Item] = set()
    # Each side of "the red 12 and the navy 14" is matched alone.
    for part in clause.split(" and "):
        hits = products.find(part, order.items, one_order=True)
        readings = dict.fromkeys(hit.evidence for hit in hits if hit.item not in seen)
        seen.update(hit.item for hit in hits)
        for evidence in readings:
            twins = [hit for hit in hits if hit.evidence == evidence]
            twins = [hit for hit in twins if products.kind_of(hit.item) in topics] or twins
            count = quantities.before_name(part, twins[0], hits)
            if stance == "out" and not quantities.numbers(quantities.ANY, part) and len(twins) == 1:
                count = None  # "apart from the glue" is all of it
            means_all = count == len(twins) or (not count and _speaks_of_several(clause, twins[0]))
            counts = {hit.item.id: (count and count // len(twins)) or hit.item.quantity for hit in twins}
            unclear = 0 if means_all or len(twins) == 1 else count or 1
            # Of two items with no "and" between them, one may be only the scene of the other's fault.
            doubtful = torn or (stance == "blamed" and len(readings) > 1)
            yield Mention(stance, counts, unclear, twins[0].by_noun or bool(twins[0].sizes), doubtful, clause)


def _speaks_of_several(clause: str, hit: Hit) -> bool:
    """As "the mugs" does, and "the jeans" does not."""
    comes_in_pairs = quantities.is_plural(fold(hit.item.name), hit)
    return bool(_ALL_OF_A_KIND.search(clause)) or (quantities.is_plural(clause, hit) and not comes_in_pairs)


def _settled(mention: Mention, others: list[Mention], text: str) -> Mention:
    """Another clause may say which dress it is, or which one is kept."""
    if len(mention.counts) == 1 or mention.stance == "out":
        return mention
    kept, named = (
        _ids([m for m in others if len(m.counts) == 1 and (m.stance == "out") is out]) for out in (True, False)
    )
    rest = {id_: count for id_, count in mention.counts.items() if id_ not in kept}
    if not mention.unclear or (len(rest) == 2 and _BOTH_OF_THEM.search(text)):
        return mention._replace(counts=rest or mention.counts, unclear=0)
    fitting = next((ids for ids in (rest.keys() & named, rest.keys()) if len(ids) == mention.unclear), None)
    return mention._replace(counts=dict.fromkeys(fitting, 1), unclear=0) if fitting else mention


def _stance(clause: str, came_short: bool) -> str:
    if came_short and references.ABSENT.search(clause):
        return "blamed"
    if references.LEFT_OUT.search(clause) or (came_short and references.PRESENT.search(clause)):
        return "out"
    if blames(clause):
        return "blamed"
    if affirms(clause, references.LIKEWISE) or affirms(clause, intents.REFUND_OF_IT) or _gives_a_reason(clause):
        return "in"
    return "only" if affirms(clause, references.ONLY) else "mentioned"


def _without_asides(clause: str, order: Order) -> str:
    """In "the bulbs for my lamp are broken", the lamp is not meant."""
    aside = references.ASIDE.search(clause)
    if aside and products.find(clause[: aside.start()], order.items) and not sizes_in(aside[0]):
        return clause[: aside.start()] + clause[aside.end() :]
    return clause


def _ids(mentions: list[Mention]) -> set[str]:
    return {id_ for mention in mentions for id_ in mention.counts}
