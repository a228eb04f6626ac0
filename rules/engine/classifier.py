"""The provider that answers with a local model, all of its questions from one embedding."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from rules.engine.cascade import Answer, Plane, text_of
from rules.engine.encoder import Encoder, Floats
from rules.engine.head import Head, softmax
from rules.engine.questions import Question

EVEN_ODDS = 0.5
LONG_TEXT = 400  # characters
TELLING = 0.1  # a sentence less likely than this to be background asks for something
SENTENCE = re.compile(r"\S.{15,200}?(?:[.!?\n]\s|$)|\S.{0,120}(?:\s|$)|\S{1,120}", re.DOTALL)


class Task(NamedTuple):
    """Answers `question` with a label or, given `kinds_of`, with a kind of that label."""

    question: Question
    precision: float
    kinds_of: str | None = None


def threshold(trials: Sequence[tuple[float, bool]], precision: float) -> float:
    """The lowest confidence above which held-out answers were right as often as `precision` asks."""
    lowest, hits = math.inf, 0
    for count, (confidence, right) in enumerate(sorted(trials, reverse=True), 1):
        hits += right
        if hits >= precision * (count + 0.5):  # half a miss more, as a few lucky trials prove little
            lowest = confidence
    return max(lowest, EVEN_ODDS)  # however well the trials went, never accept what is more likely wrong


class Classifier:
    """`background` is the label of text that asks for nothing in particular.

    Nothing is done on the strength of that label, so it is accepted whenever it is more likely than not.
    """

    name = "classifier"
    plane: Plane = "model"

    def __init__(self, encoder: Encoder, head: Head, tasks: Sequence[Task], background: str = "") -> None:
        self.encoder = encoder
        self.head = head
        self.background = background
        self._kinds_of = {task.question.name: task.kinds_of for task in tasks}
        self.thresholds = {
            question.name: threshold(head.kind_trials.get(kinds_of, []) if kinds_of else head.label_trials, precision)
            for question, precision, kinds_of in tasks
        }
        self._idle_classes = [at for at, (label, _) in enumerate(head.classes) if label == background]

    def supports(self, question: Question) -> bool:
        return question.name in self.thresholds

    def answer(self, subject: Any, questions: Sequence[Question]) -> dict[str, Answer]:
        text = self._gist(text_of(subject))
        scores, familiarity = self.head.read(text)
        if familiarity <= self.head.min_familiarity:
            return {}
        scores += self.encoder.vector(text) @ self.head.vector_weights
        answers = {}
        for question in questions:
            label = self._kinds_of[question.name]
            value, confidence = self.head.best_kind(scores, label) if label else self.head.best_label(scores)
            needed = EVEN_ODDS if value == self.background else self.thresholds[question.name]
            answers[question.name] = Answer(value, confidence, confidence >= needed)
        return answers

    def _gist(self, text: str) -> str:
        """Of a long text, the sentences that ask for something, which the rest would drown.

        The words of every sentence are read, but the encoder sees only the likeliest few and the last.
        """
        if len(text) <= LONG_TEXT or not self._idle_classes or not (sentences := SENTENCE.findall(text)):
            return text
        last: str = sentences.pop()
        idleness = {last: self._idleness(self.head.score(last, self.encoder))}
        if idleness[last] < 2 * TELLING:  # requests tend to come last
            return last
        by_words = {part: self._idleness(self.head.read(part)[0]) for part in sentences}
        for part in sorted(by_words, key=by_words.__getitem__)[:3]:
            idleness[part] = self._idleness(self.head.score(part, self.encoder))
        if min(idleness.values()) > EVEN_ODDS:  # a story that asks for nothing
            return last
        return "".join(part for part in by_words if idleness.get(part, 1) < TELLING) or text

    def _idleness(self, scores: Floats) -> float:
        return float(softmax(scores)[self._idle_classes].sum())
