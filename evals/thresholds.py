"""The limits on our cascade's scores that decide the exit status."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from evals.scores import NOT_MEASURED, Scores
from rules.errors import InputError
from rules.settings import explain_invalid

Section = Literal["routing", "tickets", "conversations", "extraction", "gate", "help"]
Limits = dict[str, dict[Literal["min", "max"], float]]


def read(path: Path, own_tickets: bool) -> dict[str, Limits]:
    """By dataset. A user's tickets have a section of their own, being easier or harder than our routing set."""
    try:
        sections = TypeAdapter(dict[Section, Limits]).validate_python(tomllib.loads(path.read_text("utf-8")))
    except ValidationError as error:
        raise InputError(f"{path}: {explain_invalid(error)}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    by_dataset: dict[str, Limits] = {name: limits for name, limits in sections.items() if name != "tickets"}
    return by_dataset | ({"routing": sections.get("tickets", {})} if own_tickets else {})


def missed(thresholds: dict[str, Limits], report: Scores) -> list[str]:
    """A score that is absent or was not measured misses its threshold, so that no check is passed unseen."""
    problems = []
    for dataset in sorted(thresholds.keys() & report.keys()):
        for name, limits in thresholds[dataset].items():
            score = report[dataset]["cascade"].get(name, NOT_MEASURED)
            for side, limit in limits.items():
                if not isinstance(score, int | float) or (score < limit if side == "min" else score > limit):
                    problems.append(f"{dataset}: {name} is {score}, and its {side} is {limit:g}")
    return problems
