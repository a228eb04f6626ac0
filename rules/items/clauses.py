"""Cuts a text into clauses, each of which says one thing about its items. Texts are folded."""

import re

from rules.patterns import intents
from rules.policy import FAULTS
from rules.reading.text import affirms

_CLAUSE_ENDS = (
    r"[.,;!?] | [^\w\s&/+-]+ | but | though | so ",  # punctuation, an emoji or a conjunction
    r" (?=except|not the|not \w+$|without|its (?:just|only)|no \w)",  # before what is left out
    r"(?<! im)(?<! i)(?<! ill) (?=(?:im |i |ill )?keep\w* \w)",  # before "I'm keeping the red"
    r"(?<!refund)(?<!want)(?<!need) (?=(?:just|only) (?!too)\w)",  # before "just the lamp"
    r"(?:(?<=fine)|(?<= ok)|(?<=okay)|(?<=good)) ",  # after praise
    r"(?:(?<=broken)|(?<=damaged)|(?<=cracked)|(?<=torn)) and ",  # after a fault
    r" and (?=refund|return|i |id )",  # before another request
)
_CLAUSE_END = re.compile("|".join(_CLAUSE_ENDS))
_SUBJECT = re.compile(r"(?:the|my) (?:\w+ ){1,3}(?:is|was|has|doesnt|(?P<plural>are|were|have|dont))\b")
_EXCEPT = re.compile(r"(?<=everything )but|(?<=all )but|apart from|other than")


def clauses(text: str) -> list[str]:
    cut: list[str] = []
    for clause in _CLAUSE_END.split(_EXCEPT.sub("except", text)):
        first, *rest = clause.split(" and ")
        cut.append(first)
        for part in rest:
            cut[-1:] = [cut[-1], part] if _stand_apart(cut[-1], part) else [f"{cut[-1]} and {part}"]
    return cut


def blames(text: str) -> bool:
    return any(affirms(text, intents.REASONS[fault]) for fault in FAULTS)


def gives_a_reason(text: str) -> bool:
    return any(affirms(text, reason) for reason in intents.REASONS.values())


def _stand_apart(left: str, right: str) -> bool:
    """As "the lamp has a dent" and "the rug is too big" do, and "the lamp" and "the rug are stained" do not."""
    subject = _SUBJECT.match(right)
    if gives_a_reason(left := left[-200:]):
        return bool(subject) or gives_a_reason(right)
    return bool(subject and not (subject["plural"] and len(left.split()) < 5))
