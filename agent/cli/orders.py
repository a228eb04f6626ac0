"""`support-graph import`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from agent.cli import app


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="The plain orders file, or Shopify's order export.")],
    dates: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read a date such as 01/02/2026.")
    ] = None,
    decimal: Annotated[
        Literal[".", ","] | None, typer.Option(help="The decimal mark, for a number such as 1.234.")
    ] = None,
) -> None:
    """Load orders into DATABASE_URL. Safe to repeat; a bad row changes nothing."""
    from rich.console import Console
    from rich.progress import Progress

    from tools.importing.loader import import_orders

    console = Console(stderr=True)
    shown = ("", 0)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reading", total=None)

        def show(stage: str, done: int, total: int) -> None:
            nonlocal shown
            bar.update(task, description=stage, completed=done, total=total)
            # A log gets a line for each tenth, in place of the bar.
            if bar.disable and shown != (shown := (stage, 10 * done // max(total, done))):
                console.print(f"{stage}: {shown[1] * 10}%")

        report = import_orders(file, dates, decimal, show)
    for note in report.notes:
        typer.echo(note, err=True)
    typer.echo(f"Imported {report.orders:,} orders from {report.rows:,} rows.")
