"""Benchmarks: each feature through each interface, as a ratio to a yardstick timed in the same run."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from evals.bench.timing import Row


def main(
    only: Annotated[list[str] | None, typer.Option(help="turns, help, shop, api or processes. Repeatable.")] = None,
    orders: Annotated[int, typer.Option(min=1000, help="In the large shop.")] = 1_000_000,
    articles: Annotated[int, typer.Option(min=1, help="In the large help centre.")] = 5000,
) -> None:
    """Time each interface, and print a Markdown table. Needs a checkout, and takes about seven minutes."""
    from rules.settings import Settings, settings

    for name in Settings.model_fields:  # no process that we start may see a real shop or call an LLM
        os.environ.pop(name.upper(), None)
    os.environ.update(GLINER_MODEL="off", LANGSMITH_TRACING="false")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        settings.set(Settings(_env_file=None, data_dir=folder / "data"))
        from evals.bench import in_process, served

        groups: dict[str, Callable[[], Iterator[Row]]] = {
            "turns": in_process.turns,
            "help": partial(in_process.help_search, folder, articles),
            "shop": partial(served.large_shop, folder, orders),
            "api": partial(served.api, folder),
            "processes": partial(served.processes, folder),
        }
        if unknown := set(only or ()) - set(groups):
            raise typer.BadParameter(f"{min(unknown)} is not one of {', '.join(groups)}")
        print("| Work / yardstick | Measured | Ratio | Target |\n|---|---|---|---|")
        for name in only or groups:
            for work, ours, yardstick, unit, target in groups[name]():
                print(
                    f"| {work} | {ours:,.1f} / {yardstick:,.1f} {unit} | {ours / yardstick:.2f} | {target} |",
                    flush=True,
                )
