"""Searches the help articles, and answers from them when one passage clearly does."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import distance, process

from rules.engine.encoder import Encoder, Floats
from rules.learning.models import encoder
from rules.settings import RULES_DIR, settings
from rules.shared import shared
from tools.embedding_cache import embed_cached
from tools.help_articles import Hints, Passage, read_articles

__all__ = ["Passage", "answer", "search"]

# Tuned for the default encoder; docs/help-centre.md says on what.
PLAUSIBLE = 0.3  # the similarity that `search` asks for
BIAS, SIMILARITY, LEAD, NEAR_MISS, DOUBT = 4.8, 5.0, 12.3, -11.3, -5.1  # a logistic model of being right
CLEAR, MAX_DOUBT = 0.75, 0.35  # the log-odds that `answer` asks for, and the doubt that it bears
MIN_LEAD, MAX_LEAD = 0.02, 0.2  # over the next passage: less is a tie, and more earns nothing
FAR_MISS = 0.6  # a near miss that is less similar counts the same as none
MAX_QUESTION_CHARS = 400  # a longer message says more than one passage answers
MAX_SEARCH_CHARS = 1000
SHORTLIST, RIVALS = 20, 5  # passages ranked in full, and passages whose near misses count

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"(?<=\D[.!?])\s+")


class _Entry(NamedTuple):
    passage: Passage
    words: frozenset[str]
    wordings: Floats  # its text, its heading, each sentence and each other way to ask
    near_misses: Floats


class _Index:
    def __init__(self, model: Encoder, articles: tuple[tuple[Passage, Hints], ...]) -> None:
        wordings = {
            p: [f"{p.title}. {p.heading}. {p.text}", p.heading, *_SENTENCE_END.split(p.text), *hints.asked_as]
            for p, hints in articles
        }
        groups = [texts for p, hints in articles for texts in (wordings[p], hints.near_misses)]
        vectors = embed_cached(model, [text for texts in groups for text in texts])
        parts = iter(np.split(vectors, np.cumsum([len(texts) for texts in groups])))
        self.entries = [
            _Entry(passage, frozenset(_WORD.findall(" ".join(texts).lower())), next(parts), next(parts))
            for passage, texts in wordings.items()
        ]
        self._centres = np.array([entry.wordings.mean(axis=0) for entry in self.entries])
        self._centres /= np.linalg.norm(self._centres, axis=1, keepdims=True)
        self._vocabulary = sorted({word for entry in self.entries for word in entry.words})
        self._model = model
        self.embed = lru_cache(4096)(lambda text: model.embed([text])[0])

    def tidy(self, question: str) -> str:
        """The question without slips of the finger, which sway the encoder."""
        return _WORD.sub(lambda word: self._respell(word[0]), question[:MAX_SEARCH_CHARS].lower().replace("’", "'"))

    def _respell(self, word: str) -> str:
        if len(word) < 5 or len(self._model.tokens(word)) == len(self._model.tokens("a")):
            return word  # too short to guess at, or a word that the encoder knows whole
        near = process.extractOne(word, self._vocabulary, scorer=distance.OSA.distance, score_cutoff=1)
        return near[0] if near else word

    def rank(self, question: str, count: int) -> list[tuple[float, _Entry]]:
        """Each passage's similarity: to its wordings as a whole, and to the nearest one."""
        if not _WORD.search(question):
            return []
        vector = self.embed(question)
        overall = np.vecdot(self._centres, vector)  # `@` starts threads, and stalls on a busy machine
        size = min(max(count, SHORTLIST), len(overall))
        scored = [
            (float(overall[i] + (self.entries[i].wordings @ vector).max()) / 2, self.entries[i])
            for i in np.argpartition(overall, -size)[-size:]
        ]
        return sorted(scored, key=lambda pair: -pair[0])[:count]

    def doubt(self, question: str, entry: _Entry) -> float:
        """High when a word matters to the question and is foreign to the passage: "extended" warranty."""
        strangers = map(self.embed, set(_WORD.findall(question)) - entry.words)
        vector = self.embed(question)
        return max((float((w @ vector) * (1 - (entry.wordings @ w).max())) for w in strangers), default=0)


_build_index = lru_cache(8)(_Index)  # tests and evals change the settings far more often than the articles


@shared
def _index() -> _Index | None:
    # The demo's facts are never told to a real shop's customers.
    folder = settings().help_dir or (RULES_DIR / "help" if settings().demo else None)
    articles = read_articles(folder) if folder else {}
    return _build_index(model, tuple(articles.items())) if articles and (model := encoder()) else None


def search(question: str, limit: int = 3) -> list[Passage]:
    """The passages that may bear on the question, best first."""
    ranked = index.rank(index.tidy(question), limit) if (index := _index()) else []
    return [entry.passage for similarity, entry in ranked if similarity >= PLAUSIBLE]


def answer(question: str) -> Passage | None:
    """The one passage that clearly answers the question, if there is one."""
    if len(question) > MAX_QUESTION_CHARS or not (index := _index()):
        return None
    question = index.tidy(question)
    if not (ranked := index.rank(question, RIVALS)):
        return None
    (similarity, best), *others = ranked
    lead = min(similarity - others[0][0], MAX_LEAD) if others else MAX_LEAD
    vector = index.embed(question)
    if lead < MIN_LEAD or (best.near_misses @ vector > (best.wordings @ vector).max()).any():
        return None
    near_miss = max((entry.near_misses @ vector).max(initial=FAR_MISS) for _, entry in ranked)
    doubt = index.doubt(question, best)
    odds = BIAS + SIMILARITY * similarity + LEAD * lead + NEAR_MISS * near_miss + DOUBT * doubt
    return best.passage if odds >= CLEAR and doubt <= MAX_DOUBT else None
