"""The datasets, as LangSmith examples."""

import json
import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import uuid4

import yaml
from langsmith.schemas import Example

from evals import conversations
from rules.errors import InputError
from rules.labelled import read_labelled
from rules.patterns.language import CONTACT
from rules.questions import INTENT
from rules.reading.cleaning import sanitise

DATA = Path(__file__).parent / "data"

_NAME = r"[A-ZÀ-Þ][\w'’-]+(?: [A-ZÀ-Þ][\w'’-]+){0,2}"
_STREET = "street|st|road|rd|avenue|ave|lane|ln|drive|dr|close|court|boulevard|blvd|way|place|square|terrace"
PERSONAL = {
    r"(?:https?://|www\.)\S+": "[link]",
    r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?\b": "[account]",
    r"\[card ending \d+\]": "[card]",
    CONTACT.pattern: "[contact]",
    r"\b\d{3}\.\d{3}\.\d{4}\b|@\w+": "[contact]",
    rf"\b\d{{1,5}}\w?,? (?:[A-Z][\w'’-]+ ){{1,3}}(?i:{_STREET})\b": "[address]",
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]{2} \d{5}(?:-\d{4})?)\b": "[postcode]",
    rf"\b((?i:my name is|name:|mrs?\.?|ms\.?|regards,?|sincerely,?|thanks,|cheers,)\s+){_NAME}": r"\1[name]",
}


@dataclass
class Dataset:
    name: str  # in LangSmith
    examples: list[Example]

    @property
    def version(self) -> str:
        return _digest(sorted(map(digest_of, self.examples)))


def load(name: str, tickets: Path | None = None, masked: bool = False) -> Dataset:
    """`tickets` stands in for the routing set, and `masked` hides the personal data in it."""
    if name == "routing":
        rows = read_labelled(tickets or DATA / "routing.jsonl")
        if strays := sorted({label for row in rows for label in row.labels} - set(INTENT.options)):
            raise InputError(f"{', '.join(strays[:5])}: no such route. Label with {', '.join(INTENT.options)}.")
        examples = [
            _example({"text": mask(row.text) if tickets and masked else row.text}, {"routes": [*row.labels]}, row.split)
            for row in rows
        ]
        return Dataset(f"support-graph-tickets-{tickets.stem}" if tickets else "support-graph-routing", examples)
    if name == "conversations":
        examples = [_example(row.model_dump(exclude_defaults=True), {}, row.kind) for row in conversations.load()]
    elif name == "gate":
        cases = yaml.safe_load((DATA / "gate.yaml").read_bytes())
        examples = [_split_off(case, "refunds") for case in cases]
    else:
        lines = (DATA / f"{name}.jsonl").read_bytes().splitlines()
        examples = [_split_off(json.loads(line), "order_ids", "sources", "says") for line in lines if line.strip()]
    return Dataset(f"support-graph-{name}", examples)


def mask(text: str) -> str:
    text = sanitise(text)
    for pattern, replacement in PERSONAL.items():
        text = re.sub(pattern, replacement, text)
    return text


def digest_of(example: Example) -> str:
    """Empty for an example that someone added in LangSmith."""
    return str((example.metadata or {}).get("digest", ""))


def split_of(example: Example) -> str | None:
    return (example.metadata or {}).get("split")


def _split_off(row: dict[str, Any], *answers: str) -> Example:
    outputs, split = {name: row.pop(name) for name in answers if name in row}, row.pop("split", "test")
    return _example(row, outputs, split)


def _example(inputs: dict[str, Any], outputs: dict[str, Any], split: str | None) -> Example:
    metadata = {"split": split, "digest": _digest([inputs, outputs, split])}
    return Example(id=uuid4(), inputs=inputs, outputs=outputs, metadata=metadata)


def _digest(content: object) -> str:
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
