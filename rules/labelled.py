"""Reads a file of messages with their right labels, for training or evaluation."""

import json
from dataclasses import dataclass
from pathlib import Path

from rules.errors import InputError
from rules.tables import Row, read_table

# Where a file has several of these columns, the earliest in the list is used.
TEXT = ("text", "message", "body", "utterance", "query", "question", "content", "description", "subject")
LABEL = ("routes", "route", "labels", "label", "intent", "category", "class", "topic", "tag")


@dataclass(frozen=True)
class Labelled:
    text: str
    labels: tuple[str, ...]  # every right answer, best first, in lower case
    split: str | None = None


def read_labelled(path: Path | str) -> list[Labelled]:
    """A message may be empty, as a ticket with only a photo is. A label may not."""
    rows = [_labelled(row) for row in read_table(Path(path), (TEXT, LABEL))]
    if not any(row.text for row in rows):
        raise InputError(f"Every message in {path} is empty. Name the column that holds them `text`.")
    return rows


def _labelled(row: Row) -> Labelled:
    column = row.column(TEXT)
    if column not in row.cells:
        raise row.error(column, "there is no such field. Add it, or remove the row.")
    return Labelled(row[column], _labels(row), row["split"].casefold() or None)


def _labels(row: Row) -> tuple[str, ...]:
    column = row.column(LABEL)
    try:
        names = json.loads(row[column]) if row[column].startswith("[") else [row[column]]
        labels = tuple(dict.fromkeys(name.strip().casefold() for name in names))
    except (ValueError, AttributeError):
        raise row.error(column, f'{row[column]!r} is not a list such as ["tracking", "agent"].') from None
    if not (labels and all(labels)):
        raise row.error(column, "there is no label. Fill it in, or remove the row.")
    return labels
