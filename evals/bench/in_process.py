"""Turns through `invoke` and `ainvoke`, with a checkpointer."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from langgraph.checkpoint.memory import InMemorySaver

from agent.graph import builder
from evals.bench import empty, shops
from evals.bench.timing import Row, Trial, compare, milliseconds
from evals.sandbox import new_shop, sandbox
from rules.labelled import read_labelled
from tools import help_centre

ROUNDS = 200
_graphs: dict[str, Any] = {"ours": builder.compile(InMemorySaver()), "empty": empty.builder.compile(InMemorySaver())}


def held_out(route: str) -> list[str]:
    rows = read_labelled(Path(__file__).parent.parent / "data/routing.jsonl")
    return [row.text for row in rows if row.split == "test" and row.labels == (route,)]


def turn(
    graph: str, *texts: str, customer: str = "demo", run: Callable[..., Any] | None = None
) -> Callable[[], object]:
    """Plays all but the last text in a new thread, and returns the last turn, ready to be timed."""
    thread = {"configurable": {"thread_id": str(uuid4())}}

    def say(text: str) -> object:
        call = {"messages": [("user", text)]}, thread
        options = {"context": {"customer_id": customer}}
        return run(_graphs[graph].ainvoke(*call, **options)) if run else _graphs[graph].invoke(*call, **options)

    for text in texts[:-1]:
        say(text)
    return partial(say, texts[-1])


def cycling(graph: str, texts: list[str], run: Callable[..., Any] | None = None) -> Trial:
    return lambda n: turn(graph, texts[n % len(texts)], run=run)


def turns() -> Iterator[Row]:
    tracking, where = held_out("tracking"), "Where is my order?"
    with sandbox(), asyncio.Runner() as loop:
        for name, run in ("invoke", None), ("ainvoke", loop.run):
            with new_shop():
                work = f"Tracking turn, {name} / empty graph"
                yield compare(work, cycling("ours", tracking, run), cycling("empty", tracking, run), ROUNDS, "≤ 5")
            work = f"Confirmed refund, {name} / empty graph"
            yield compare(work, partial(_refund, run), cycling("empty", ["yes"], run), ROUNDS // 2, "≤ 10")
        story = " ".join(held_out("agent"))[:17_000] + " Where is order 1001?"
        yield compare("3,000-word message / short one", cycling("ours", [story]), cycling("ours", tracking), 20)
        for graph, target in ("ours", "≤ 3"), ("empty", ""):
            late = partial(_hundredth, graph, where)
            yield compare(f"Turn 100 / turn 1, {graph}", late, cycling(graph, [where]), 7, target)


def _hundredth(graph: str, text: str, _: int) -> Callable[[], object]:
    return turn(graph, *[text] * 100)


def _refund(run: Callable[..., Any] | None, _: int) -> Callable[[], object]:
    with new_shop():
        return turn("ours", "The lamp arrived broken", "yes", run=run)


def help_search(folder: Path, articles: int) -> Iterator[Row]:
    shops.write_articles(folder / "help", articles)
    starts = []
    for _ in range(2):
        with sandbox(help_dir=folder / "help"):
            starts.append(milliseconds(partial(help_centre.search, "returns")) / 1000)
    yield Row(f"Help index of {articles:,} articles, restart / first start", starts[1], starts[0], "s")
    questions = held_out("agent")
    with sandbox(help_dir=folder / "help"), new_shop():
        work = f"Turn with a search of {articles:,} articles / tracking turn"
        yield compare(work, cycling("ours", questions), cycling("ours", held_out("tracking")), len(questions), "< 3")
