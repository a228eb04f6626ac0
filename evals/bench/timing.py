"""Times two things in turn, so that whatever slows the machine slows both."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple

# Does any set-up for round `n`, and returns the work to time.
Trial = Callable[[int], Callable[[], object]]


class Row(NamedTuple):
    work: str
    ours: float
    yardstick: float
    unit: str = "ms"
    target: str = ""


def compare(work: str, ours: Trial, yardstick: Trial, rounds: int, target: str = "") -> Row:
    """Medians, after a first round that warms both up."""
    pairs = [(milliseconds(ours(n)), milliseconds(yardstick(n))) for n in range(rounds + 1)][1:]
    return Row(work, median(a for a, _ in pairs), median(b for _, b in pairs), "ms", target)


def milliseconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return (perf_counter() - started) * 1000
