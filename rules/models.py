"""The local models, each loaded once a process."""

import logging
from functools import cache
from threading import RLock
from typing import TYPE_CHECKING

from rules.engine import Provider
from rules.settings import settings

if TYPE_CHECKING:
    from rules.engine.encoder import Encoder

log = logging.getLogger(__name__)
_loading = RLock()


def encoder() -> "Encoder | None":
    """The plain encoder, or None if its weights cannot be had."""
    with _loading:
        return _encoder(settings().encoder)


def classifier() -> Provider | None:
    return None


@cache
def _encoder(name: str) -> "Encoder | None":
    from rules.engine.encoder import Encoder

    try:
        return Encoder(name)
    except Exception as error:  # the hub's client and ONNX Runtime share no base class
        log.warning(
            "Running without the local model: cannot load ENCODER=%s (%s). Restart when the model hub "
            "is reachable, or set ENCODER to a folder that holds the model.",
            name,
            error,
        )
        return None
