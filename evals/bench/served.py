"""The HTTP API, the pages and the command line, each through a real process."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import httpx

from evals.bench import shops
from evals.bench.in_process import held_out, turn
from evals.bench.timing import Row, Trial, compare, milliseconds
from evals.dev_server import BIN, SECRET, DevServer, dev_server
from evals.sandbox import sandbox

EMPTY = {"graphs": {"support": "evals.bench.empty:graph"}}
AT_ONCE, TURNS_EACH = 20, 10
PAGES = ("/console", "/console/reviews", "/console/tickets", "/console/learning", "/console/refund/4", "/chat")

# A deployment keeps its checkpoints in PostgreSQL, so the worker here keeps none.
# VmHWM is this process's own peak; getrusage would count its parent's too.
WORKER = """
import re
from agent.graph import graph
from evals.bench.in_process import held_out
texts = held_out("tracking") + held_out("refunds") + held_out("agent")
for n in range(1, 10_001):
    graph.invoke({"messages": [f"{texts[n % len(texts)]} ref{n}"]})
    if n in (2_000, 10_000):
        print(int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) / 1024)
"""
ONE_TURN = "from {} import graph; graph.invoke({{'messages': ['Has my parcel left your warehouse?']}})"


def converse(client: Any, texts: list[str]) -> None:
    thread = client.threads.create()["thread_id"]
    for text in texts:
        client.runs.wait(thread, "support", input={"messages": [{"role": "user", "content": text}]})


def api(folder: Path) -> Iterator[Row]:
    texts = held_out("tracking")

    def start(config: dict[str, Any] | None, stack: ExitStack) -> DevServer:
        server = stack.enter_context(dev_server(Path(mkdtemp(dir=folder)), config))
        converse(server.client(), texts[:1])
        return server

    def crowd(server: DevServer, _: int) -> Callable[[], object]:
        scripts = [texts[n : n + TURNS_EACH] for n in range(AT_ONCE)]
        return lambda: list(ThreadPoolExecutor(AT_ONCE).map(partial(converse, server.client()), scripts))

    def idle(server: DevServer, n: int) -> Callable[[], object]:
        time.sleep(random.random())  # the queue polls, so arrive at any point of its cycle
        return partial(converse, server.client(), [texts[n]])

    def cold(config: dict[str, Any] | None, _: int) -> Callable[[], object]:
        stack.close()  # the server of the round before
        return partial(start, config, stack)

    with ExitStack() as stack:
        yield compare(
            "langgraph dev, start to first answer / empty graph", partial(cold, None), partial(cold, EMPTY), 3, "≤ 1.5"
        )
    with ExitStack() as stack:
        ours, empty = start(None, stack), start(EMPTY, stack)
        yield compare("One run on an idle server / empty graph", partial(idle, ours), partial(idle, empty), 20)
        row = compare("", partial(crowd, ours), partial(crowd, empty), 2)
        rates = [AT_ONCE * TURNS_EACH * 1000 / ms for ms in (row.ours, row.yardstick)]
        yield Row(f"Throughput, {AT_ONCE} conversations at once / empty graph", rates[0], rates[1], "turns/s", "≥ 0.8")


def large_shop(folder: Path, orders: int) -> Iterator[Row]:
    """The same work in a shop of `orders` and in one of 1,000."""
    sizes, where = (orders, 1000), f"{orders:,} orders / 1,000"
    urls = [f"sqlite:///{folder}/{size}-{place}.db" for place, size in enumerate(sizes)]
    times = []
    for size, url in zip(sizes, urls, strict=True):
        with sandbox(database_url=url):
            shops.fill(size)
    for url in urls * 3:
        with sandbox(database_url=url):
            rounds = [turn("ours", "Where is my order?", customer=f"c-{n}") for n in range(101)]
            times.append(sorted(map(milliseconds, rounds))[50])
    yield Row(f"Tracking turn, {where}", sorted(times[::2])[1], sorted(times[1::2])[1], "ms", "≤ 1.5")

    with ExitStack() as stack:
        browsers = []
        for url in urls:
            server = stack.enter_context(dev_server(Path(mkdtemp(dir=folder)), database_url=url, auth_secret=SECRET))
            browser = stack.enter_context(httpx.Client(base_url=server.url, headers={"Origin": server.url}))
            browser.post("/console/sign-in", data={"token": server.cli("token", "bench", "--staff")})
            browsers.append(browser)
        rows = [compare(page, _visit(browsers[0], page), _visit(browsers[1], page), 60) for page in PAGES]
    worst = max(rows, key=lambda row: row.ours / row.yardstick)
    yield worst._replace(work=f"Worst of {len(PAGES)} pages ({worst.work}), {where}", target="≤ 1.5")


def processes(folder: Path) -> Iterator[Row]:
    def command(*words: object) -> Trial:
        return lambda n: partial(subprocess.run, [*map(str, words)], cwd=folder, capture_output=True, check=True)

    ours, empty = (
        command(sys.executable, "-c", ONE_TURN.format(name)) for name in ("agent.graph", "evals.bench.empty")
    )
    yield compare("New process: import, one turn and exit / empty graph", ours, empty, 5, "≤ 1.5")
    typer = command(sys.executable, "-c", "import typer")
    yield compare("support-graph --help / importing Typer", command(BIN / "support-graph", "--help"), typer, 5)
    yield compare(
        "support-graph refunds --json / importing Typer", command(BIN / "support-graph", "refunds", "--json"), typer, 5
    )
    if sys.platform != "linux":
        return
    early, late = map(float, subprocess.check_output([sys.executable, "-c", WORKER], cwd=folder).split())
    yield Row("Peak memory after 10,000 turns / after 2,000", late, early, "MB", "< 400 MB, flat")


def _visit(browser: httpx.Client, page: str) -> Trial:
    return lambda n: lambda: browser.get(page).raise_for_status()
