"""Fits a head to labelled examples, and calibrates it on examples that it has not seen."""

import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np

from rules.engine.encoder import Encoder, Floats
from rules.engine.head import Head, softmax, terms

Progress = Callable[[Sequence[Any], str], Iterable[Any]]  # yields the items while showing the caption

MAX_TERMS = 60_000
FREEDOM = 30  # scikit-learn's C: higher fits the examples more closely
UNFAMILIAR = 0.02  # text abstains if it is stranger than all but this share of the held-out examples
FAMILIAR = 0.65  # but never if the examples know this much of it


class TooFewExamples(ValueError):
    pass


class Example(NamedTuple):
    text: str
    label: str
    kind: str = ""

    @property
    def held_out(self) -> bool:
        """One in eight, chosen by the text, so that other edits never move an example into training."""
        return zlib.crc32(self.text.casefold().encode(errors="replace")) % 8 == 0


def fingerprint(examples: Sequence[Example], encoder: Encoder) -> str:
    return sha256(json.dumps([encoder.digest, sorted(examples)]).encode()).hexdigest()


def quietly(items: Sequence[Any], caption: str) -> Iterable[Any]:
    return items


def train(
    examples: Sequence[Example], encoder: Encoder, progress: Progress = quietly
) -> tuple[Head, dict[Example, str]]:
    """A head fitted to every example, and what its twin, fitted without them, made of the held-out ones."""
    vectors = encoder.embed(example.text for example in progress(examples, "Reading"))
    held = np.array([example.held_out for example in examples], bool)
    studied, unseen = [e for e in examples if not e.held_out], [e for e in examples if e.held_out]
    if len(unseen) < 3 or len({example.label for example in studied}) < 2:
        raise TooFewExamples("Too few examples: give at least two labels, with about 20 messages each.")
    # A tuned encoder knows the examples by heart, and at full weight would leave the words nothing to learn.
    weight = 0.35 if encoder.tuned else 1.0
    rounds = [(studied, vectors[~held]), (examples, vectors)]
    twin, head = (_fit(rows, embedded, weight) for rows, embedded in progress(rounds, "Fitting"))

    word_scores, familiarity = zip(*(twin.read(example.text) for example in unseen), strict=True)
    scores = np.array(word_scores) + vectors[held] @ twin.vector_weights
    truth = np.array([[example.label == label for label in twin.labels] for example in unseen])

    def surprise(temperature: float) -> float:
        return float(-np.log((softmax(scores / temperature) @ twin.membership)[truth] + 1e-9).sum())

    twin.temperature = head.temperature = min(np.geomspace(0.5, 3, 40).tolist(), key=surprise)
    head.min_familiarity = min(float(np.quantile(np.array(familiarity), UNFAMILIAR)), FAMILIAR)
    guesses = {}
    for example, row in zip(unseen, scores, strict=True):
        guesses[example], confidence = twin.best_label(row)
        head.label_trials.append((confidence, guesses[example] == example.label))
        if example.kind:
            kind, confidence = twin.best_kind(row, example.label)
            head.kind_trials.setdefault(example.label, []).append((confidence, kind == example.kind))
    head.fingerprint = fingerprint(examples, encoder)
    return head, guesses


def _fit(examples: Sequence[Example], vectors: Floats, vector_weight: float) -> Head:
    from scipy.sparse import hstack
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression

    words = TfidfVectorizer(
        analyzer=lambda example: set.union(*terms(example.text)),
        min_df=2,
        max_features=MAX_TERMS,
        dtype=np.float32,
    )
    features = hstack([words.fit_transform(examples), vectors * vector_weight], format="csr")
    sizes = Counter((example.label, example.kind) for example in examples)
    classes = sorted(sizes)
    # Small classes count for more. A small label also gets a head start, since a new route's few dozen
    # examples must win their subject from a label that has thousands.
    floor = np.median(list(sizes.values())) / 3
    label_sizes = Counter(example.label for example in examples)
    head_start = np.clip([floor / label_sizes[label] for label, _ in classes], 1, 5) ** 2
    lift = dict(enumerate(np.clip([floor / sizes[name] for name in classes], 1, 10) * head_start))
    model = LogisticRegression(C=FREEDOM, class_weight=lift, max_iter=500)
    model.fit(features, [classes.index((example.label, example.kind)) for example in examples])
    weights, bias = model.coef_.T, model.intercept_
    if len(classes) == 2:  # scikit-learn then gives the second class's lead only
        weights, bias = weights * np.array([-0.5, 0.5], np.float32), bias * np.array([-0.5, 0.5], np.float32)
    count = len(words.vocabulary_)
    return Head(
        classes=classes,
        vocabulary={term: row for row, term in enumerate(words.get_feature_names_out())},
        rarity=words.idf_,
        term_weights=np.ascontiguousarray(np.round(weights[:count] * 32) / 32),  # rounded, it compresses
        vector_weights=weights[count:] * vector_weight,
        bias=bias + np.log(head_start, dtype=np.float32),
    )
