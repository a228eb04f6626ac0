"""The provider that needs no examples: GLiNER marks the spans of a text that fit a description."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from threading import Lock
from typing import Any

from rules.engine.cascade import Answer, Plane, text_of
from rules.engine.questions import Choice, Extract, Question

WORD = re.compile(r"\w+(?:[-_]\w+)*|\S")  # as GLiNER counts them
CHUNK_WORDS = 200  # checkpoints drop what is past their limit, which is 384 words by default
OVERLAP_WORDS = 20  # longer than any span, so that each is whole in some chunk
MOST_CHUNKS = 8
LONGEST_WORD = 64  # a longer one is a link or a blob, and can cost thousands of tokens
FOUND, SURE = 0.3, 0.6  # span scores; they are not calibrated


class GLiNER:
    name = "gliner"
    plane: Plane = "model"

    def __init__(self, model: str = "gliner-community/gliner_small-v2.5", leave: Iterable[str] = ()) -> None:
        """`model` is a hub name or a folder. `leave` names the Choice questions that it must not answer."""
        self.model = model
        self.leave = frozenset(leave)
        self._lock = Lock()  # its tokenizer cannot be shared, and torch uses every core for one call anyway
        self._loaded: Any = None
        self._broken = False

    def supports(self, question: Question) -> bool:
        wanted = isinstance(question, Choice) and question.name not in self.leave
        return (wanted or isinstance(question, Extract)) and not self._broken

    def answer(self, subject: Any, questions: Sequence[Question]) -> dict[str, Answer]:
        texts = chunks(text_of(subject))
        answers = {q.name: self._extract(texts, q) for q in questions if isinstance(q, Extract)}
        answers |= {q.name: self._choose(texts, q) for q in questions if isinstance(q, Choice)}
        return {name: answer for name, answer in answers.items() if answer}

    def _extract(self, texts: list[str], question: Extract) -> Answer | None:
        if not (found := self._best_spans(texts, question.fields, share_spans=False)):
            return None
        # A doubtful field is left empty, so that it does not ride on a sure one.
        kept = {name: span for name, span in found.items() if span["score"] >= SURE} or found
        value = {name: kept[name]["text"] if name in kept else None for name in question.fields}
        score = min(span["score"] for span in kept.values())
        return Answer(value, score, score >= SURE)

    def _choose(self, texts: list[str], question: Choice) -> Answer | None:
        if not (found := self._best_spans(texts, question.options, share_spans=True)):
            return None
        scores = {option: span["score"] for option, span in found.items()}
        best = max(scores, key=scores.__getitem__)
        return Answer(best, scores[best], sum(score >= SURE for score in scores.values()) == 1)

    def _best_spans(
        self, texts: list[str], meanings: Mapping[str, str], share_spans: bool
    ) -> dict[str, dict[str, Any]]:
        """For each name, the span that best fits its meaning."""
        if not texts:
            return {}
        names = {meaning or name: name for name, meaning in meanings.items()}
        with self._lock:
            found = self._load().inference(texts, list(names), threshold=FOUND, multi_label=share_spans, batch_size=2)
        spans = sorted((span for in_text in found for span in in_text), key=lambda span: span["score"])
        return {names[span["label"]]: span for span in spans}

    def _load(self) -> Any:
        if self._broken:
            raise RuntimeError(f"{self.model} failed to load earlier")
        if self._loaded is None:
            try:
                import gliner

                self._loaded = gliner.GLiNER.from_pretrained(self.model)
            except Exception:
                self._broken = True  # or every turn would wait for the same failure
                raise
        return self._loaded


def chunks(text: str) -> list[str]:
    """Overlapping pieces of the text, from its start, as many as `MOST_CHUNKS`."""
    text = re.sub(rf"[\w-]{{{LONGEST_WORD + 1},}}", " ", text)
    step = CHUNK_WORDS - OVERLAP_WORDS
    words = list(islice(WORD.finditer(text), step * MOST_CHUNKS + OVERLAP_WORDS))
    pieces = (words[start : start + CHUNK_WORDS] for start in range(0, max(1, len(words) - OVERLAP_WORDS), step))
    return [text[piece[0].start() : piece[-1].end()] for piece in pieces if piece]
