"""Runs each system on each dataset through LangSmith's `evaluate`, with or without an account."""

import io
import logging
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from langsmith import Client, evaluate, tracing_context
from langsmith.env import get_git_info
from langsmith.schemas import Example, Run
from rich.console import Console
from rich.progress import Progress

from evals.scores import Scores, saving, summarise, threshold_curve
from evals.stand_in import ASSUMPTIONS
from evals.systems import BILL, NEED_AN_LLM, SYSTEMS, Player
from evals.targets import TARGETS, Row
from rules.settings import settings

log = logging.getLogger(__name__)

COMPARED = ("routing", "conversations")  # the other datasets test parts that all systems share
RECORDED = {"model", "model_prices", "encoder", "gliner_model", "intent_precision", "reason_precision"}


def run_all(
    data: dict[str, list[Example]], about: dict[str, Any], client: Client | None, console: Console
) -> tuple[Scores, dict[str, list[Row]]]:
    """The scores by dataset and system, and our cascade's rows. Uploads if given a client. Needs a `sandbox`."""
    player = Player()
    about = about | {"commit": get_git_info().get("commit"), **settings().model_dump(include=RECORDED)}
    about["assumptions"] = None if player.real else ASSUMPTIONS
    report: Scores = {"about": about}
    ours = {}
    with Progress(console=console, transient=True) as progress:
        for dataset, examples in data.items():
            systems = SYSTEMS if dataset in COMPARED else SYSTEMS[:1]
            bar = progress.add_task(dataset, total=len(examples) * len(systems))
            rows, scores = {}, {}
            for system in systems:
                metadata = about | {"system": system} | _basis(dataset, system, player.real)
                target = _target(player, dataset, system, bool(client), lambda: progress.advance(bar))  # noqa: B023
                rows[system] = _experiment(dataset, examples, target, metadata, client)
                scores[system] = summarise(dataset, rows[system]) | _basis(dataset, system, player.real)
            if dataset in COMPARED:
                for own in scores.values():
                    own["saving"] = saving(own, scores["llm_agent"])
            if dataset == "routing":
                scores["cascade"]["threshold_curve"] = threshold_curve(rows)
            report[dataset], ours[dataset] = scores, rows["cascade"]
    return report, ours


def _basis(dataset: str, system: str, real: bool) -> dict[str, str]:
    if dataset not in COMPARED:
        return {"accuracy_from": "a real LLM" if real and dataset == "extraction" else "no LLM"}
    if real:
        return {"accuracy_from": "a real LLM", "cost_from": "a real LLM"}
    return {"cost_from": "an estimate"} | ({} if system in NEED_AN_LLM else {"accuracy_from": "no LLM"})


def _target(player: Player, dataset: str, system: str, traced: bool, done: Callable[[], None]) -> Callable[[Row], Row]:
    def target(row: Row) -> Row:
        # Even when `evaluate` uploads nothing, the graph inside it would post its own traces.
        with tracing_context(enabled=traced):
            try:
                return TARGETS[dataset](player, system, row)
            except Exception as error:
                log.exception("A row of %s crashed on %s", dataset, system)
                graded = player.real or system not in NEED_AN_LLM
                return {"right": False if graded else None, "failures": [f"It crashed: {error!r}"]}
            finally:
                done()

    return target


def _experiment(
    dataset: str, examples: list[Example], target: Callable[[Row], Row], metadata: Scores, client: Client | None
) -> list[Row]:
    rows: list[Row] = []
    references = iter(examples)  # rows run one at a time and in order, as they share one database

    def play(inputs: Row) -> Row:
        row = inputs | (next(references).outputs or {})
        rows.append(row | (outcome := target(row)))
        return outcome

    def feedback(outputs: Row) -> Any:
        return _numbers({name: outputs.get(name) for name in ("right", "wrong_payouts", *BILL[:3])})

    def summary(runs: list[Run], examples: list[Example]) -> Any:
        return _numbers(summarise(dataset, rows))

    # `evaluate` prints, and draws a bar of its own that knows no total.
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), warnings.catch_warnings(action="ignore"):
        results = evaluate(
            play,
            data=examples,
            evaluators=[feedback],
            summary_evaluators=[summary],
            experiment_prefix=f"{dataset}-{metadata['system']}",
            metadata=dict(metadata),
            max_concurrency=0,
            client=client or Client(auto_batch_tracing=False, info={}),  # given `info`, it does not ask for it
            upload_runs=bool(client),
            disable_evaluator_tracing=True,
        )
        results.wait()
    if client:
        client.flush()
        log.info("Uploaded %s: %s", results.experiment_name, results.url)
    return rows


def _numbers(scores: Scores) -> dict[str, Any]:
    return {"results": [{"key": key, "score": n} for key, n in scores.items() if isinstance(n, int | float)]}
