"""What `support-graph train` does: gathers the labels, trains, reports, and saves unless it got worse."""

import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.progress import track

from rules.engine.classifier import threshold
from rules.engine.encoder import Encoder
from rules.engine.head import Head
from rules.engine.training import Example, TooFewExamples, train
from rules.errors import InputError
from rules.labelled import read_labelled
from rules.learning import corpus, models
from rules.questions import INTENT
from rules.reading.cleaning import sanitise
from rules.settings import settings

TOLERANCE = 0.01  # a smaller loss of held-out accuracy is noise
TORCH_SOURCES = {"Xenova/all-MiniLM-L6-v2": "sentence-transformers/all-MiniLM-L6-v2"}


def retrain(file: Path | None, staff: Mapping[str, str], out: Path | None, tune: bool, force: bool) -> None:
    rows = read_labelled(file) if file else []
    given = [Example(sanitise(row.text), row.labels[0]) for row in rows if row.text.strip() and row.split != "test"]
    if file and not given:
        raise InputError(f"{file} has no messages to learn from.")
    own = corpus.own_folder(settings())
    folder = out or own
    if strays := sorted({example.label for example in given} - set(INTENT.options)):
        problem = f"Labels such as {', '.join(strays[:5])} are not routes ({', '.join(INTENT.options)})."
        if folder.resolve() in (own.resolve(), corpus.SHIPPED.resolve()):
            raise InputError(f"{problem} Correct them, or give --out a new folder for a stand-alone model.")
        print(problem, "Training a stand-alone model, which the graph does not use.")
        known, tickets, examples = [], [], corpus.combined(given)
        adapters = list(folder.glob(corpus.ADAPTER))
    else:
        written = corpus.read_examples(settings().examples_dir)
        kept = corpus.read_tickets(corpus.find(corpus.TICKETS, folder, own))
        picked = [Example(text, label) for text, label in staff.items() if label in INTENT.options]
        tickets = corpus.combined(kept, given, picked)
        known, examples = corpus.combined(written, kept), corpus.combined(written, tickets)
        adapters = corpus.find(corpus.ADAPTER, folder)
        print(f"Learning from {len(written):,} examples and {len(tickets):,} tickets.")
    if not (current := models.encoder(*adapters[:1])):
        raise InputError("Training needs the encoder. Connect to the model hub, or set ENCODER to a folder.")

    with TemporaryDirectory() as scratch:
        draft = Path(scratch, corpus.ADAPTER)
        try:
            head, guesses = train(examples, _tuned(examples, draft) if tune else current, track)
        except TooFewExamples as error:
            raise InputError(str(error)) from None
        _report(head, guesses)
        worse = False
        if known and (tune or known != examples):
            worse = _compare(models.head_for(known, current, folder), current, set(known), guesses)
        elif strays and (path := folder / corpus.HEAD).exists() and (old := models.saved_head(path)):
            print(f"The model in {folder} had {old.accuracy:.1%}.")
            worse = head.accuracy < old.accuracy - TOLERANCE
        if worse and not force:
            raise InputError("The new model is worse, so nothing changed. Check the labels, or add --force.")
        if tickets:
            corpus.write_tickets(tickets, folder)
        head.save(folder / corpus.HEAD)
        if tune:
            shutil.move(draft, folder / corpus.ADAPTER)
    print(f"Saved in {folder}. A running server needs a restart to see it.")


def _tuned(examples: Sequence[Example], adapter: Path) -> Encoder:
    if (name := settings().encoder) not in TORCH_SOURCES:
        raise InputError(f"--tune works with ENCODER={', '.join(TORCH_SOURCES)} only.")
    try:
        from rules.engine.tuning import tune
    except ImportError:
        raise InputError("--tune needs torch: install this project with its `tune` extra.") from None
    tune(examples, Encoder(name), TORCH_SOURCES[name], adapter, track)
    return Encoder(name, adapter)


def _report(head: Head, guesses: Mapping[Example, str]) -> None:
    print(f"Held-out accuracy: {head.accuracy:.1%} of {len(guesses):,} messages.")
    bar = threshold(head.label_trials, precision := settings().intent_precision)
    share = sum(confidence >= bar for confidence, _ in head.label_trials) / len(guesses)
    print(f"For {precision:.0%} precision, the threshold is {min(bar, 1):.2f}, which {share:.1%} of them reach.")
    mistakes = Counter((example.label, guess) for example, guess in guesses.items() if guess != example.label)
    print("Most confused:" if mistakes else "No two labels were confused.")
    for (label, guess), count in mistakes.most_common(5):
        print(f"{count:6}  {label} taken for {guess}")


def _compare(old: Head, encoder: Encoder, known: set[Example], guesses: Mapping[Example, str]) -> bool:
    """Whether the new model is worse than `old`, each judged on messages that it was not fitted to."""
    earlier, fresh = [e for e in guesses if e in known], [e for e in guesses if e not in known]
    fresh_hits = sum(old.best_label(old.score(e.text, encoder))[0] == e.label for e in fresh)
    old_hits = {"earlier": old.accuracy * len(earlier), "new": fresh_hits}
    worse = False
    for (name, before), rows in zip(old_hits.items(), (earlier, fresh), strict=True):
        if count := len(rows):
            after = sum(guesses[example] == example.label for example in rows)
            print(f"On {count:,} {name} messages: {before / count:.1%} before, {after / count:.1%} now.")
            worse |= before - after > max(1, TOLERANCE * count)
    return worse
