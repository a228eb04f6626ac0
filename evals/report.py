"""Shows the scores, in the terminal and as one self-contained page."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from rich import box
from rich.console import Console
from rich.table import Table

from evals.scores import Scores
from evals.targets import Row
from rules.errors import InputError

TITLES = {
    "routing": "Routing",
    "conversations": "Conversations",
    "extraction": "Order extraction",
    "gate": "Refund gate",
    "help": "Help centre",
}
LINES = {
    "accuracy": ("Accuracy", "{:.1%}"),
    "accuracy_95": ("95% interval", "{0[0]:.1%}-{0[1]:.1%}"),
    "accuracy_from": ("Accuracy from", "{}"),
    "precision": ("Answers right", "{:.1%}"),
    "coverage": ("Answerable covered", "{:.1%}"),
    "wrong_payouts": ("Wrong payouts", "{}"),
    "p50_ms": ("p50 a turn", "{} ms"),
    "p95_ms": ("p95 a turn", "{} ms"),
    "cost_from": ("LLM use from", "{}"),
    "llm_calls": ("LLM calls each", "{:.2f}"),
    "input_tokens": ("Tokens in each", "{:,.0f}"),
    "output_tokens": ("Tokens out each", "{:,.0f}"),
    "cost": ("Cost per 1,000", "${:.3f}"),
    "saving": ("Below llm_agent", "{:.1%}"),
    "no_llm_share": ("With no LLM call", "{:.1%}"),
    "no_llm_share_of_orders": ("…of tracking, refunds", "{:.1%}"),
}


def shown(value: Any, form: str = "{:.1%}") -> str:
    return value if isinstance(value, str) else form.format(value)


def tables(report: Scores) -> dict[str, list[list[str]]]:
    """Each dataset's table, header first: a line a score, and a column a system."""
    found = {}
    for dataset, title in TITLES.items():
        if systems := report.get(dataset):
            found[f"{title}, {systems['cascade']['rows']:,} rows"] = [["", *systems]] + [
                [label, *(shown(scores.get(name, "-"), form) for scores in systems.values())]
                for name, (label, form) in LINES.items()
                if name in systems["cascade"]
            ]
    return found


def print_tables(report: Scores, console: Console) -> None:
    for title, (header, *lines) in tables(report).items():
        table = Table(*header, title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
        for line in lines:
            table.add_row(*line)
        console.print(table)
    if assumptions := report["about"]["assumptions"]:
        console.print(f"No LLM was called. {assumptions}")


def write_page(report: Scores, rows: dict[str, list[Row]], path: Path) -> None:
    pages = Environment(loader=PackageLoader("evals", "."), autoescape=True, undefined=StrictUndefined)
    pages.filters["shown"] = shown
    wrong = {dataset: [row for row in own if not row["right"]] for dataset, own in rows.items()}
    page = pages.get_template("report.html").render(report=report, tables=tables(report), wrong=wrong, titles=TITLES)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, "utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place with --html.") from None
