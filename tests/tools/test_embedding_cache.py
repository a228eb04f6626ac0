from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from rules.learning.models import encoder
from rules.settings import settings
from tools.embedding_cache import embed_cached

TEXTS = ["free returns", "gift wrap", "free returns"]


class Watched:
    """The real encoder, noting what it is asked for."""

    def __init__(self, digest="watched"):
        self.digest, self.asked = digest, []

    def embed(self, texts):
        self.asked += texts
        return encoder().embed(texts)


def test_only_new_texts_are_embedded():
    embed_cached(model := Watched(), TEXTS)
    edited = ["opening hours", *TEXTS]
    assert np.array_equal(embed_cached(model, edited), encoder().embed(edited))
    assert model.asked == ["free returns", "gift wrap", "opening hours"]


def test_another_model_embeds_again():
    embed_cached(Watched(), TEXTS)
    embed_cached(other := Watched("other"), TEXTS)
    assert other.asked == ["free returns", "gift wrap"]


@pytest.mark.parametrize("kept_bytes", [0, 2, 500])
def test_a_damaged_cache_is_rebuilt(kept_bytes):
    expected = embed_cached(Watched(), TEXTS)
    (path,) = settings().data_dir.iterdir()
    path.write_bytes(path.read_bytes()[:kept_bytes])
    assert np.array_equal(embed_cached(Watched(), TEXTS), expected)
    embed_cached(restarted := Watched(), TEXTS)
    assert restarted.asked == []


def test_a_folder_that_cannot_be_written_costs_only_a_warning(configure, tmp_path, caplog):
    (tmp_path / "file").touch()
    configure(data_dir=tmp_path / "file" / "data")  # unlike permissions, this stops root too
    assert np.array_equal(embed_cached(Watched(), TEXTS), encoder().embed(TEXTS))
    assert "DATA_DIR" in caplog.text


def test_workers_that_start_together_each_get_their_own_vectors():
    batches = [[*TEXTS, f"article {n}"] for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda texts: embed_cached(Watched(), texts), batches))
    assert all(map(np.array_equal, results, map(encoder().embed, batches)))
    assert len(list(settings().data_dir.iterdir())) == 1
