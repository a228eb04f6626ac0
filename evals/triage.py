"""Measures triage on public data: `python -m evals.triage DATA_DIR`. docs/triage.md gives the method."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, Literal

import typer
from langchain_core.messages import HumanMessage

from agent.graph import graph
from agent.state import Context, Input
from evals.systems import first_keyword
from rules.engine import Engine, accepted
from rules.engine.classifier import Classifier, Task
from rules.engine.encoder import Encoder
from rules.engine.head import Head
from rules.labelled import Labelled, read_labelled
from rules.learning import corpus, models
from rules.questions import INTENT, REASON
from rules.reading.message import Message
from rules.settings import Settings, settings, using
from rules.triage.by_rule import rules
from rules.triage.cascade import decide
from tools.shops import shop

Router = Callable[[str], Any]  # a route, or None for "not accepted"


def main(data_dir: Path, half: Literal["study", "report"] = "report", benchmarks: bool = True) -> None:
    rows = read_labelled(data_dir / "real_messages.jsonl")
    rows = [row for row in rows if sha256(row.text.encode()).digest()[0] % 2 == (half == "report")]
    # The shipped defaults, whatever the environment says.
    with (
        TemporaryDirectory() as scratch,
        using(Settings.model_construct(data_dir=Path(scratch), gliner_model="off")),
    ):
        if not isinstance(local := models.classifier(), Classifier):
            sys.exit("The encoder is needed, and could not be loaded.")
        plain, orders = Encoder(settings().encoder), shop().orders("demo")
        peer = {"semantic-router": semantic_router(plain)} if find_spec("semantic_router") else {}
        routers: dict[str, Router] = {
            "Always agent": lambda text: "agent",
            "Keywords": lambda text: first_keyword(Message(text)),
            **peer,
            "Rules alone": lambda text: accepted(Engine([rules]).decide(Message(text), [INTENT]), INTENT),
            "Classifier alone": lambda text: accepted(Engine([local]).decide(text, [INTENT]), INTENT),
            "The graph": through_the_graph,
        }
        print(f"{len(rows)} real messages, {half} half: accuracy, precision, recall, not accepted (%)")
        for name, router in routers.items():
            figures = scores(rows, [router(row.text) for row in rows])
            print(f"  {name:18}", *(f"{'-' if value is None else f'{value:.1f}':>6}" for value in figures))

        timed: dict[str, Router] = {
            "Bare encoder": plain.vector,
            "Classifier": lambda text: local.answer(text, [INTENT, REASON]),
            "Whole triage": lambda text: decide(Message(text, orders)),
        }
        times = median_ms(timed | peer, [row.text for row in rows])
        print("Median milliseconds a message, and as a multiple of the bare encoder")
        for name, ms in times.items():
            print(f"  {name:18} {ms:6.2f} {ms / times['Bare encoder']:6.2f}")
        if not peer:
            print("  semantic-router is not installed, so it was not measured.")

        if benchmarks:
            clinc = json.loads((data_dir / "clinc150/data_oos_plus.json").read_bytes())
            banking = [
                [(row.text, row.labels[0]) for row in read_labelled(data_dir / f"banking77/{part}.csv")]
                for part in ("train", "test")
            ]
            print(f"Banking77: {benchmark(banking[0], banking[1], plain):.1f}%")
            parts = clinc["train"] + clinc["oos_train"], clinc["test"] + clinc["oos_test"]
            print(f"CLINC150 with out-of-scope: {benchmark(*parts, plain, unsure='oos'):.1f}%")


def through_the_graph(text: str) -> str | None:
    result = graph.invoke(Input(messages=[HumanMessage(text)]), context=Context(customer_id="demo"))
    return result["history"]["route"] if accepted(result["decisions"], INTENT) else None


def scores(rows: Sequence[Labelled], answers: Sequence[str | None]) -> list[float | None]:
    """Accuracy, precision, recall and the share not accepted, in percent."""
    routed = [(answer or "agent", row.labels) for answer, row in zip(answers, rows, strict=True)]
    groups = (
        [route in right for route, right in routed],
        [route in right for route, right in routed if route != "agent"],
        [route in right for route, right in routed if "agent" not in right],
        [answer is None for answer in answers],
    )
    return [100 * sum(group) / len(group) if group else None for group in groups]


def median_ms(systems: Mapping[str, Router], texts: Sequence[str]) -> dict[str, float]:
    """The systems take turns, so that a busy machine slows them alike. Each text counts its best of three."""
    best = {name: [float("inf")] * len(texts) for name in systems}
    for _ in range(3):
        for name, system in systems.items():
            for at, text in enumerate(texts):
                started = perf_counter()
                system(text)
                best[name][at] = min(best[name][at], (perf_counter() - started) * 1000)
    return {name: median(times) for name, times in best.items()}


def semantic_router(encoder: Encoder) -> Router:
    """With its default settings, and our encoder and examples."""
    from semantic_router import IndexedRouter, Route
    from semantic_router.encoders import DenseEncoder

    class SameEncoder(DenseEncoder):  # type: ignore[misc]
        def __call__(self, docs: list[str]) -> Any:
            return encoder.embed(docs).tolist()

        async def acall(self, docs: list[str]) -> Any:
            return self(docs)

    examples = corpus.read_examples(settings().examples_dir)
    routes = [Route(name=n, utterances=[e.text for e in examples if e.label == n]) for n in INTENT.options]
    router = IndexedRouter(SameEncoder(name=encoder.name), routes)
    return lambda text: router(text).name


def benchmark(
    training: Sequence[Sequence[str]], test: Sequence[Sequence[str]], encoder: Encoder, unsure: str = ""
) -> float:
    """Accuracy after the public `train` command. An answer not accepted counts as `unsure`, if given."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "tickets.jsonl")
        file.write_text("\n".join(json.dumps({"text": text, "label": label}) for text, label in training))
        command = [sys.executable, "-c", "from agent.cli import main; main()", "train", file.name, "--out", folder]
        no_shop = {name: value for name, value in os.environ.items() if name.lower() not in Settings.model_fields}
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=folder, env=no_shop)
        head = Head.load(Path(folder, corpus.HEAD))
    model = Classifier(encoder, head, [Task(INTENT, settings().intent_precision)])
    hits = 0
    for text, label in test:
        answer = model.answer(text, [INTENT]).get(INTENT.name)
        hits += (answer.value if answer and (answer.sure or not unsure) else unsure) == label.casefold()
    return 100 * hits / len(test)


if __name__ == "__main__":
    typer.run(main)
