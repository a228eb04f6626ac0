"""Keeps embeddings on disk by their text, so that a restart or an edit embeds only what is new."""

import logging
from collections.abc import Sequence
from hashlib import sha256
from zipfile import BadZipFile

import numpy as np

from rules.engine.encoder import Encoder, Floats
from rules.engine.files import replacing
from rules.settings import settings

log = logging.getLogger(__name__)


def embed_cached(model: Encoder, texts: Sequence[str]) -> Floats:
    """One vector a text. Saving drops the texts that are no longer asked for."""
    path = settings().data_dir / "help-embeddings.npz"
    keys = [sha256(f"{model.digest}\n{text}".encode()).hexdigest()[:32].encode() for text in texts]
    try:
        with path.open("rb") as file, np.load(file) as saved:
            known = dict(zip(saved["keys"].tolist(), saved["vectors"], strict=True))
    except (OSError, ValueError, EOFError, BadZipFile):
        known = {}
    new = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    known.update(zip(new, model.embed(new.values()), strict=True))
    vectors = np.array([known[key] for key in keys])
    if new:
        try:
            with replacing(path) as draft:
                np.savez(draft, keys=keys, vectors=vectors)
        except OSError as error:
            log.warning("Help articles will be embedded again at the next start; check DATA_DIR: %s", error)
    return vectors
