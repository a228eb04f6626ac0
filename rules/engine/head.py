"""The trained part of a classifier: one linear layer over a text's embedding and its words, and its file."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from rules.engine.encoder import Encoder, Floats
from rules.engine.files import replacing

FORMAT = 1
WORD = re.compile(r"\w+|[?!]")
DIGITS = re.compile(r"\d+")


class Terms(NamedTuple):
    words: set[str]
    pairs: set[str]
    runs: set[str]  # of four letters, which survive misspelling


def terms(text: str) -> Terms:
    words = WORD.findall(DIGITS.sub("0", text.casefold().replace("'", "").replace("’", "")))
    line = f" {' '.join(words)} "
    return Terms(
        {f"{word}." for word in words if word not in "?!"},  # the dot tells a word from a run
        set(map("|".join, pairwise(["", *words, ""]))),
        {line[at : at + 4] for at in range(len(line) - 3)},
    )


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


@dataclass
class Head:
    """A class is a label and a kind of it, such as refunds and damaged. The kind may be empty."""

    classes: list[tuple[str, str]]
    vocabulary: dict[str, int]
    rarity: Floats
    term_weights: Floats
    vector_weights: Floats
    bias: Floats
    fingerprint: str = ""
    # Found on held-out examples:
    temperature: float = 1.0
    min_familiarity: float = 0.0
    label_trials: list[tuple[float, bool]] = field(default_factory=list)  # confidence, and whether right
    kind_trials: dict[str, list[tuple[float, bool]]] = field(default_factory=dict)  # by label

    @cached_property
    def labels(self) -> list[str]:
        return sorted({label for label, _ in self.classes})

    @cached_property
    def membership(self) -> Floats:
        return np.array([[label == own for label in self.labels] for own, _ in self.classes], np.float32)

    @property
    def accuracy(self) -> float:
        return sum(right for _, right in self.label_trials) / len(self.label_trials)

    def read(self, text: str) -> tuple[Floats, float]:
        """Each class's score from the words alone, and how much of the text the examples know, 0 to 1."""
        found = terms(text)
        words, pairs, runs = ([at for at in map(self.vocabulary.get, group) if at is not None] for group in found)
        rarity = self.rarity[rows := np.array(words + pairs + runs, int)]
        scores = rarity @ self.term_weights.take(rows, axis=0) / (float(rarity @ rarity) ** 0.5 or 1)
        familiarity = (len(words) / (len(found.words) or 1) + len(runs) / (len(found.runs) or 1)) / 2
        return scores + self.bias, familiarity

    def score(self, text: str, encoder: Encoder) -> Floats:
        return self.read(text)[0] + encoder.vector(text) @ self.vector_weights

    def best_label(self, scores: Floats) -> tuple[str, float]:
        chances = softmax(scores / self.temperature) @ self.membership
        return self.labels[best := chances.argmax()], min(float(chances[best]), 1.0)

    def best_kind(self, scores: Floats, label: str) -> tuple[str, float]:
        """The likeliest kind, given that `label` is right."""
        own = [at for at, (owner, kind) in enumerate(self.classes) if owner == label and kind]
        if not own:
            return "", 0.0
        chances = softmax(scores[own] / self.temperature)
        return self.classes[own[best := chances.argmax()]][1], float(chances[best])

    def save(self, path: Path) -> None:
        values = {name: getattr(self, name) for name in self.__dataclass_fields__}
        arrays: dict[str, Any] = {k: v.astype("f2") for k, v in values.items() if isinstance(v, np.ndarray)}
        rest = {name: value for name, value in values.items() if name not in arrays}
        described = json.dumps(rest | {"vocabulary": list(self.vocabulary)}).encode()
        with replacing(path) as draft:
            np.savez_compressed(draft, format=FORMAT, described=np.frombuffer(described, np.uint8), **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as file:
            arrays = dict(file)
        if (found := arrays.pop("format")) != FORMAT:
            raise ValueError(f"it has format {found}, and this version reads format {FORMAT}")
        rest = json.loads(arrays.pop("described").tobytes())
        rest["vocabulary"] = {term: row for row, term in enumerate(rest["vocabulary"])}
        return cls(**rest, **{name: array.astype(np.float32) for name, array in arrays.items()})
