"""Which items each clause names, and whether it wants them refunded. Texts are folded."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from rules.items import quantities
from rules.items.clauses import blames, clauses, gives_a_reason
from rules.items.quantities import Counts
from rules.orders import Item, Order
from rules.patterns import any_of, intents, references
from rules.reading import products
from rules.reading.names import kind_of
from rules.reading.products import Hit
from rules.reading.sizes import sizes_in
from rules.reading.text import affirms, fold

_BOTH_OF_THEM = any_of("both (?:sizes|colou?rs|of (?:those|them))")
_BOUGHT = any_of("ordered|bought|purchased")
_JUDGES = any_of("is|are|was|were|looks?|seems?|isnt|arent")
_ALL_OF_A_KIND = any_of("both|all|neither|none|ones")


class Stance(Enum):
    BLAMED = auto()  # "the lamp is broken"
    ASKED = auto()  # "return the lamp"
    ONLY = auto()  # "just the lamp"
    LEFT_OUT = auto()  # "the lamp is fine"
    MENTIONED = auto()  # "the lamp"


class Mention(NamedTuple):
    clause: str
    stance: Stance
    counts: Counts  # every item that the words fit
    unclear: int  # it is so many of those, and the words do not say which
    by_noun: bool
    doubtful: bool  # the clause can be read in two ways


class Stances(NamedTuple):
    wanted: Counts
    mentioned: Counts
    left_out: Counts


def stances_in(text: str, order: Order, came_short: bool, earlier: str) -> Stances | None:
    """None if the text can be read in two ways. `earlier` tells which product "the red one" is."""
    hits = (hit for clause in clauses(f"{earlier}. {text}") for hit in products.find(clause, order.items))
    topics = {kind_of(hit.item) for hit in hits if hit.by_noun}
    found = [mention for clause in clauses(text) for mention in _mentions(clause, order, came_short, topics)]
    found = [_narrowed(mention, found, text) for mention in found]

    def having(*stances: Stance) -> list[Mention]:
        return [mention for mention in found if mention.stance in stances]

    # After "the gloves are missing", "just the scarf" tells what came.
    wanted = having(Stance.ASKED, Stance.BLAMED if having(Stance.BLAMED) else Stance.ONLY)
    mentioned, left_out = having(Stance.MENTIONED), having(Stance.LEFT_OUT)
    mentioned = [mention for mention in mentioned if not _BOUGHT.search(mention.clause)] or mentioned
    if any(mention.doubtful for mention in found) or any(m.unclear for m in wanted or mentioned or left_out):
        return None
    if _outweighed(wanted, mentioned) if wanted else _may_be_opposites(mentioned):
        return None
    return Stances(*(_counts(mentions) for mentions in (wanted, mentioned, left_out)))


def _mentions(clause: str, order: Order, came_short: bool, topics: set[tuple[str, ...]]) -> Iterator[Mention]:
    clause = _without_asides(clause, order)
    stance = _stance(clause, came_short)
    also_blames = stance is Stance.LEFT_OUT and not came_short and blames(references.LEFT_OUT.split(clause)[0])
    seen: set[Item] = set()
    for part in clause.split(" and "):  # each side of "the red 12 and the navy 14" is matched alone
        hits = products.find(part, order.items, one_order=True)
        readings = dict.fromkeys(hit.evidence for hit in hits if hit.item not in seen)
        seen.update(hit.item for hit in hits)
        # Of two items with no "and" between them, one may be only the scene of the other's fault.
        doubtful = also_blames or (stance is Stance.BLAMED and len(readings) > 1)
        for evidence in readings:
            twins = [hit for hit in hits if hit.evidence == evidence]
            twins = [hit for hit in twins if kind_of(hit.item) in topics] or twins
            count = quantities.before_name(part, twins[0], hits)
            if stance is Stance.LEFT_OUT and len(twins) == 1 and not quantities.numbers(quantities.ANY, part):
                count = None  # "apart from the glue" is all of it
            counts = {hit.item.id: (count or 0) // len(twins) or hit.item.quantity for hit in twins}
            by_noun = twins[0].by_noun or bool(twins[0].sizes)
            yield Mention(clause, stance, counts, _unclear_among(twins, count, clause), by_noun, doubtful)


def _stance(clause: str, came_short: bool) -> Stance:
    if came_short and references.ABSENT.search(clause):
        return Stance.BLAMED
    if references.LEFT_OUT.search(clause) or (came_short and references.PRESENT.search(clause)):
        return Stance.LEFT_OUT
    if blames(clause):
        return Stance.BLAMED
    if affirms(clause, references.LIKEWISE) or affirms(clause, intents.REFUND_OF_IT) or gives_a_reason(clause):
        return Stance.ASKED
    return Stance.ONLY if affirms(clause, references.ONLY) else Stance.MENTIONED


def _without_asides(clause: str, order: Order) -> str:
    """In "the bulbs for my lamp are broken", the lamp is not meant."""
    aside = references.ASIDE.search(clause)
    if aside and products.find(clause[: aside.start()], order.items) and not sizes_in(aside[0]):
        return clause[: aside.start()] + clause[aside.end() :]
    return clause


def _unclear_among(twins: list[Hit], count: int | None, clause: str) -> int:
    """Of a blue and a green mug, "the mug" leaves one unclear, and "the mugs" none. "The jeans" is no plural."""
    if len(twins) in (1, count):
        return 0
    comes_in_pairs = quantities.is_plural(fold(twins[0].item.name), twins[0])
    means_all = _ALL_OF_A_KIND.search(clause) or (quantities.is_plural(clause, twins[0]) and not comes_in_pairs)
    return count or (0 if means_all else 1)


def _narrowed(mention: Mention, others: list[Mention], text: str) -> Mention:
    """Another clause may say which dress it is, or which one is kept."""
    if len(mention.counts) == 1 or mention.stance is Stance.LEFT_OUT:
        return mention
    singled_out = [other for other in others if len(other.counts) == 1]
    kept = _ids([other for other in singled_out if other.stance is Stance.LEFT_OUT])
    rest = {id_: count for id_, count in mention.counts.items() if id_ not in kept}
    if not mention.unclear or (len(rest) == 2 and _BOTH_OF_THEM.search(text)):
        return mention._replace(counts=rest or mention.counts, unclear=0)
    for ids in rest.keys() & _ids(singled_out), rest.keys():
        if len(ids) == mention.unclear:
            return mention._replace(counts=dict.fromkeys(ids, 1), unclear=0)
    return mention


def _outweighed(wanted: list[Mention], mentioned: list[Mention]) -> bool:
    """In "the light is bent, the lamp", a mere part of one name must not win over another's noun."""
    rivals = (mention for mention in mentioned if _ids(wanted).isdisjoint(mention.counts))
    return any(rival.by_noun for rival in rivals) and not any(mention.by_noun for mention in wanted)


def _may_be_opposites(mentioned: list[Mention]) -> bool:
    """As in "the yellow one is banjaxed, the red one is deadly", where we know neither word."""
    said = {mention.clause for mention in mentioned}
    return len(said) > 1 and len(_ids(mentioned)) > 1 and any(map(_JUDGES.search, said))


def _ids(mentions: list[Mention]) -> set[str]:
    return {id_ for mention in mentions for id_ in mention.counts}


def _counts(mentions: list[Mention]) -> Counts:
    return {id_: count for mention in mentions if not mention.unclear for id_, count in mention.counts.items()}
