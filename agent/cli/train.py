"""`support-graph train`."""

from pathlib import Path
from typing import Annotated

import typer

from agent.cli import app


@app.command()
def train(
    file: Annotated[Path | None, typer.Argument(help="Labelled tickets, as CSV or JSON Lines.")] = None,
    out: Annotated[Path | None, typer.Option(help="A folder to write to, instead of the shop's own.")] = None,
    tune: Annotated[bool, typer.Option(help="Tune the encoder too. Needs the `tune` extra.")] = False,
    force: Annotated[bool, typer.Option(help="Save the model even if it is worse.")] = False,
) -> None:
    """Train the local classifier on the examples, staff's labels and a file of tickets."""
    from rules.learning.retraining import retrain
    from tools.conversations import staff_labels

    retrain(file, staff_labels(), out, tune, force)
