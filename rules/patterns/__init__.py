"""The phrases that rules look for, in lower case and without apostrophes. Edit them freely.

A match is taken as certain, so keep them precise, and leave what is doubtful to the examples.
"""

import re


def any_of(*alternatives: str) -> re.Pattern[str]:
    """Matches any alternative as whole words. Spaces are literal, and `~` skips up to four words."""
    either = "|".join(alternatives).replace(" ~ ", r" (?:\S+ ){0,4}")
    return re.compile(rf"(?<![a-z0-9])(?:{either})(?![a-z0-9])")


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
