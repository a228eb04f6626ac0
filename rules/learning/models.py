"""The local models, each loaded once a process."""

import logging
from functools import cache
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING
from zipfile import BadZipFile

from rules.engine import Provider
from rules.questions import INTENT, REASON
from rules.settings import settings
from rules.shared import shared

if TYPE_CHECKING:
    from rules.engine.encoder import Encoder
    from rules.engine.head import Head
    from rules.engine.training import Example

log = logging.getLogger(__name__)
_loading = RLock()
_heads: dict[str, "Head"] = {}


def encoder(adapter: Path | None = None) -> "Encoder | None":
    """The plain encoder, or one tuned by `adapter`. None if the weights cannot be had."""
    with _loading:
        plain = _encoder(settings().encoder)
        return _encoder(plain.name, adapter, adapter.stat().st_mtime) if plain and adapter else plain


@shared
def classifier() -> Provider | None:
    """Answers INTENT and REASON, with a head that has learned exactly today's examples and tickets."""
    from rules.engine.classifier import Classifier, Task
    from rules.learning import corpus

    chosen = settings()
    own = corpus.own_folder(chosen)
    if not (reader := encoder(*corpus.find(corpus.ADAPTER, own)[:1])):
        return None
    tickets = corpus.read_tickets(corpus.find(corpus.TICKETS, own))
    examples = corpus.combined(corpus.read_examples(chosen.examples_dir), tickets)
    if strays := {example.label for example in examples} - set(INTENT.options):
        log.warning("Examples of %s lead to no route: add an option to INTENT.", ", ".join(sorted(strays)))
    tasks = [Task(INTENT, chosen.intent_precision), Task(REASON, chosen.reason_precision, kinds_of="refunds")]
    return Classifier(reader, head_for(examples, reader, own), tasks, background="agent")


def head_for(examples: list["Example"], reader: "Encoder", folder: Path) -> "Head":
    """The saved head of these examples and this encoder. If there is none, trains one into `folder`."""
    from rules.engine.training import fingerprint, train
    from rules.learning import corpus

    wanted = fingerprint(examples, reader)
    with _loading:
        for path in corpus.find(corpus.HEAD, folder):
            if wanted not in _heads and (head := saved_head(path)):
                _heads[head.fingerprint] = head
        if wanted not in _heads:
            log.warning("The examples or the encoder changed: retraining the classifier into %s.", folder)
            _heads[wanted], _ = train(examples, reader)
            try:
                _heads[wanted].save(folder / corpus.HEAD)
            except OSError as error:
                log.warning("The next start must retrain too, as the result cannot be saved: %s", error)
        return _heads[wanted]


def saved_head(path: Path) -> "Head | None":
    from rules.engine.head import Head

    try:
        return Head.load(path)
    except (ValueError, KeyError, EOFError, BadZipFile) as error:
        log.warning("Ignoring %s: %s", path, error)
        return None


@cache
def _encoder(name: str, adapter: Path | None = None, adapter_changed_at: float = 0) -> "Encoder | None":
    from rules.engine.encoder import Encoder

    try:
        loaded = Encoder(name, adapter, settings().data_dir)
        if adapter:  # triage's own, which every turn needs; the plain one can wait for a help question
            loaded.vector("")
        return loaded
    except Exception as error:  # the hub's client and ONNX Runtime share no base class
        log.warning(
            "Running without the local model: cannot load %s (%s). Restart when the model hub is "
            "reachable, or set ENCODER to a folder that holds the model.",
            adapter or name,
            error,
        )
        return None
