"""Searches the help articles, and answers from them when one passage clearly does."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import distance, process

from rules.engine.encoder import Encoder, Floats
from rules.models import encoder
from rules.settings import RULES_DIR, settings, shared
from tools.embedding_cache import embed_cached
from tools.help_articles import Hints, Passage, read_articles

__all__ = ["Passage", "answer", "search"]

# Tuned for the default encoder; docs/help-centre.md says on what.
PLAUSIBLE = 0.3  # the similarity that `search` asks for
CLEAR = 0.55  # the similarity, plus lead and less doubt, that `answer` asks for
MIN_LEAD, MAX_LEAD = 0.02, 0.2  # over the next passage: less is a tie, and more earns nothing
LEAD_WEIGHT, DOUBT_WEIGHT = 0.5, 0.6
MAX_QUESTION_CHARS = 400  # a longer message says more than one passage answers
MAX_SEARCH_CHARS = 1000
SHORTLIST = 20

_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"(?<=\D[.!?])\s+")
_PLEASANTRY = re.compile(
    r"\b((hi|hello|hey)( there)?|good (morning|afternoon|evening)|please|quick question"
    r"|just (asking|curious)|(i'm|i am|i was|just) wondering|(i would like|i'd like|i want) to know"
    r"|(can|could) you tell me)\b[ ,.!:]*"
)


class _Entry(NamedTuple):
    passage: Passage
    words: frozenset[str]
    wordings: Floats  # its text, its heading, each sentence and each other way to ask
    near_misses: Floats


class _Index:
    def __init__(self, model: Encoder, articles: dict[Passage, Hints]) -> None:
        wordings = {
            p: [f"{p.title}. {p.heading}. {p.text}", p.heading, *_SENTENCE_END.split(p.text), *hints.asked_as]
            for p, hints in articles.items()
        }
        groups = [texts for p, hints in articles.items() for texts in (wordings[p], hints.near_misses)]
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
        """The question without pleasantries and slips of the finger, both of which sway the encoder."""
        plain = _PLEASANTRY.sub("", question[:MAX_SEARCH_CHARS].lower().replace("’", "'"))
        return _WORD.sub(lambda word: self._respell(word[0]), plain).strip()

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
            (float(0.35 * overall[i] + 0.65 * (self.entries[i].wordings @ vector).max()), self.entries[i])
            for i in np.argpartition(overall, -size)[-size:]
        ]
        return sorted(scored, key=lambda pair: -pair[0])[:count]

    def doubt(self, question: str, entry: _Entry) -> float:
        """High when a word matters to the question and is foreign to the passage: "extended" warranty."""
        strangers = map(self.embed, set(_WORD.findall(question)) - entry.words)
        vector = self.embed(question)
        return max((float((w @ vector) * (1 - (entry.wordings @ w).max())) for w in strangers), default=0)


@shared
def _index() -> _Index | None:
    # The demo's facts are never told to a real shop's customers.
    folder = settings().help_dir or (RULES_DIR / "help" if settings().demo else None)
    articles = read_articles(folder) if folder else {}
    return _Index(model, articles) if articles and (model := encoder()) else None


def search(question: str, limit: int = 3) -> list[Passage]:
    """The passages that may bear on the question, best first."""
    ranked = index.rank(index.tidy(question), limit) if (index := _index()) else []
    return [entry.passage for similarity, entry in ranked if similarity >= PLAUSIBLE]


def answer(question: str) -> Passage | None:
    """The one passage that clearly answers the question, if there is one."""
    if len(question) > MAX_QUESTION_CHARS or not (index := _index()):
        return None
    question = index.tidy(question)
    if not (ranked := index.rank(question, 2)):
        return None
    (similarity, best), *others = ranked
    lead = min(similarity - others[0][0], MAX_LEAD) if others else MAX_LEAD
    vector = index.embed(question)
    if lead < MIN_LEAD or (best.near_misses @ vector > (best.wordings @ vector).max()).any():
        return None
    spare = similarity + LEAD_WEIGHT * lead - CLEAR
    return best.passage if spare >= 0 and spare >= DOUBT_WEIGHT * index.doubt(question, best) else None
