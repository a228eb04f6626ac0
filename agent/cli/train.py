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
    from sqlalchemy import select

    from rules.learning.retraining import retrain
    from tools.database import database
    from tools.schema import turns

    labelled = select(turns.c.text, turns.c.label).where(turns.c.label.is_not(None)).order_by(turns.c.id)
    with database().connect() as connection:
        staff_labels = {row.text: row.label for row in connection.execute(labelled)}
    retrain(file, staff_labels, out, tune, force)
