"""`python -m evals`. Commands import what they need when run, so that `--help` is instant."""

import json
import logging
from pathlib import Path
from random import Random
from typing import Annotated

import typer
from langsmith import configure
from langsmith.utils import LangSmithError

from evals import bench
from rules.errors import InputError

app = typer.Typer(help="Measure accuracy, safety and cost.", no_args_is_help=True, add_completion=False)
THRESHOLDS = Path(__file__).with_name("thresholds.toml")

Tickets = Annotated[Path | None, typer.Option(help="A CSV or JSON Lines file to stand in for the routing set.")]
Only = Annotated[list[str] | None, typer.Option(help="routing, conversations, extraction, gate or help. Repeatable.")]


@app.command()
def run(
    tickets: Tickets = None,
    only: Only = None,
    split: Annotated[str, typer.Option(help="Of the routing rows that have one: dev, test or all.")] = "test",
    limit: Annotated[int | None, typer.Option(min=1, help="A fixed sample of this many rows a dataset.")] = None,
    llm: Annotated[bool, typer.Option(help="Call the LLM, if one is configured. Otherwise, estimate.")] = True,
    upload: Annotated[bool, typer.Option("--upload", help="Sync, and make LangSmith experiments.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the tables.")] = False,
    html: Annotated[Path | None, typer.Option(help="The report.", show_default="DATA_DIR/evals.html")] = None,
    thresholds: Annotated[Path, typer.Option(help="The limits to meet.", show_default=False)] = THRESHOLDS,
) -> None:
    """Score our cascade and its baselines. Exits with 1 if a threshold is missed."""
    _isolate()
    from rich.console import Console

    from evals import datasets, experiments, report
    from evals import thresholds as limits
    from evals.sandbox import NO_LLM, sandbox
    from evals.sync import connect, synced
    from rules.settings import settings

    wanted, client = limits.read(thresholds, bool(tickets)), connect() if upload else None
    loaded = {name: datasets.load(name, tickets, masked=upload) for name in _chosen(only)}
    data = {}
    for name, dataset in loaded.items():
        rows = synced(client, dataset) if client else dataset.examples
        if name == "routing" and split != "all":
            rows = [row for row in rows if datasets.split_of(row) in (split, None)]
        if not rows:
            raise InputError(f"{name} has no rows in the split {split!r}. Try --split all.")
        data[name] = Random(0).sample(rows, limit) if limit and limit < len(rows) else rows
    about = {"versions": {name: dataset.version for name, dataset in loaded.items()}}
    source = {"routing_rows": f"{tickets.name if tickets else 'routing.jsonl'}, split {split}"}

    notes = Console(stderr=True, markup=False, highlight=False)
    if llm and settings().llm_configured:
        notes.print(f"Calling {settings().model} for every row, which takes time and money. See --limit and --no-llm.")
    with sandbox(**({} if llm else NO_LLM)):
        scores, ours = experiments.run_all(data, about | source, client, notes)
    scores["missed_thresholds"] = missed = limits.missed(wanted, scores)
    if as_json:
        print(json.dumps(scores, indent=2))
    else:
        report.print_tables(scores, Console(highlight=False))
    report.write_page(scores, ours, html := html or settings().data_dir / "evals.html")
    notes.print(f"Report: {html}", *(f"Missed: {problem}" for problem in missed), sep="\n", soft_wrap=True)
    raise typer.Exit(bool(missed))


@app.command()
def sync(tickets: Tickets = None, only: Only = None) -> None:
    """Create or update the datasets in LangSmith."""
    _isolate()
    from evals import datasets, sync

    client = sync.connect()
    for dataset in [datasets.load(name, tickets, masked=True) for name in _chosen(only)]:
        added, removed = sync.sync(client, dataset)
        print(f"{dataset.name}: {added} added, {removed} removed.")


@app.command()
def play(path: Path) -> None:
    """Play the conversations of a YAML file or a folder, and print those that fail."""
    _isolate()
    from evals import conversations
    from evals.sandbox import sandbox

    scripts, failed = conversations.load(path), 0
    with sandbox():
        for script in scripts:
            if (result := conversations.play(script)).failures:
                failed += 1
                failures = [f"FAILED {failure}" for failure in result.failures]
                print(f"== {script.kind}: {script.name}", *result.transcript, *failures, "", sep="\n")
    print(f"{len(scripts) - failed} of {len(scripts)} conversations passed.")
    raise typer.Exit(bool(failed or not scripts))


app.command("bench")(bench.main)


def _isolate() -> None:
    """Comes before the graph is imported, which contacts LangSmith if tracing is on."""
    from evals.sandbox import ignore_own_shop

    configure(enabled=False)
    ignore_own_shop()


def _chosen(only: list[str] | None) -> list[str]:
    from evals.targets import TARGETS

    if unknown := set(only or ()) - set(TARGETS):
        raise InputError(f"There is no dataset {min(unknown)!r}. Choose from {', '.join(TARGETS)}.")
    return only or list(TARGETS)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("evals").setLevel(logging.INFO)
    try:
        app()
    except InputError as error:
        raise SystemExit(f"Error: {error}") from None
    except LangSmithError as error:
        raise SystemExit(f"Error: check LANGSMITH_API_KEY and LANGSMITH_ENDPOINT. {error}") from None
