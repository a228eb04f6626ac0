"""Searches the help articles, and answers from them when one passage clearly does."""

import numpy as np

from rules.engine.encoder import Encoder
from rules.models import encoder
from rules.settings import RULES_DIR, settings, shared
from tools.embedding_cache import embed_cached
from tools.help_articles import Passage, read_articles

__all__ = ["Passage", "answer", "search"]

PLAUSIBLE = 0.3
CLEAR = 0.7
MARGIN = 0.05


class _Index:
    def __init__(self, model: Encoder, articles: dict[Passage, list[str]]) -> None:
        self.model = model
        self.passages = list(articles)
        views = [[f"{p.title}. {p.heading}. {p.text}", p.heading, *asked] for p, asked in articles.items()]
        vectors = embed_cached(model, [text for texts in views for text in texts])
        self.views = np.split(vectors, np.cumsum([len(texts) for texts in views])[:-1])
        self.centres = np.array([view.sum(axis=0) / np.linalg.norm(view.sum(axis=0)) for view in self.views])

    def rank(self, question: str) -> list[tuple[float, Passage]]:
        vector = self.model.embed([question])[0]
        broad = self.centres @ vector
        scored = [
            (float(broad[i] + (self.views[i] @ vector).max()) / 2, self.passages[i])
            for i in np.argsort(-broad)[:20]
        ]
        return sorted(scored, key=lambda pair: -pair[0])


@shared
def _index() -> _Index | None:
    # The demo's facts are never told to a real shop's customers.
    folder = settings().help_dir or (RULES_DIR / "help" if settings().demo else None)
    articles = read_articles(folder) if folder else {}
    return _Index(model, articles) if articles and (model := encoder()) else None


def search(question: str, limit: int = 3) -> list[Passage]:
    """The passages that may bear on the question, best first."""
    ranked = index.rank(question) if (index := _index()) else []
    return [passage for score, passage in ranked[:limit] if score >= PLAUSIBLE]


def answer(question: str) -> Passage | None:
    """The one passage that clearly answers the question, if there is one."""
    ranked = index.rank(question) if (index := _index()) else []
    if ranked and ranked[0][0] >= CLEAR and all(ranked[0][0] - score >= MARGIN for score, _ in ranked[1:]):
        return ranked[0][1]
    return None
