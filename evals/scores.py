"""Turns rows, each with its outcome, into scores. Shares run from 0 to 1; `cost` is dollars per 1,000 rows."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean
from typing import Any

import numpy as np
from scipy.stats import binomtest

from evals.targets import Row
from rules.questions import INTENT

NOT_MEASURED = "not measured"
Scores = dict[str, Any]


def summarise(dataset: str, rows: list[Row]) -> Scores:
    scores: Scores = {"rows": len(rows), "accuracy": NOT_MEASURED}
    if graded := all(row["right"] is not None for row in rows):
        interval = binomtest(sum(row["right"] for row in rows), len(rows)).proportion_ci(method="wilson")
        scores |= {"accuracy": _mean(row["right"] for row in rows), "accuracy_95": np.round(interval, 4).tolist()}
    if payouts := _column(rows, "wrong_payouts"):
        scores["wrong_payouts"] = sum(payouts)
    if times := [ms for row in rows for ms in row.get("latencies_ms", [])]:
        scores["p50_ms"], scores["p95_ms"] = np.percentile(times, [50, 95]).round(1).tolist()
    if costs := _column(rows, "cost_usd"):
        scores |= {name: _mean(_column(rows, name)) for name in ("llm_calls", "input_tokens", "output_tokens")}
        scores["cost"] = _per_thousand(costs)
        scores["no_llm_share"] = _mean(calls == 0 for calls in _column(rows, "llm_calls"))
        about_orders = [row for row in rows if row.get("about_orders")]
        scores["no_llm_share_of_orders"] = _mean(row["llm_calls"] == 0 for row in about_orders)
    if dataset == "routing" and graded:
        scores |= _by_route(rows) | _calibration(rows)
    if dataset == "help":
        scores["precision"] = _mean(row["right"] for row in rows if row.get("answered"))
        scores["coverage"] = _mean(row["right"] for row in rows if row["sources"])
    return scores


def saving(scores: Scores, baseline: Scores) -> float | str:
    ours, theirs = scores.get("cost"), baseline.get("cost")
    known = isinstance(ours, float) and isinstance(theirs, float) and theirs
    return round(1 - scores["cost"] / baseline["cost"], 4) if known else NOT_MEASURED


def threshold_curve(rows: dict[str, list[Row]]) -> list[Scores]:
    """Replays the local guesses at other thresholds. A row's bill is that of the system that treats it alike."""
    points = []
    for threshold in (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99):
        local, deferred, costs = [], [], []
        for ours, router, agent in zip(rows["cascade"], rows["llm_router"], rows["llm_agent"], strict=True):
            guess = ours.get("guess")
            if guess and guess["value"] and guess["confidence"] >= threshold:
                local.append(guess["value"] in ours["routes"])
                bill = ours if guess["accepted"] else agent if guess["value"] == "agent" else {"cost_usd": 0}
            else:
                deferred.append("agent" in ours["routes"] if router["right"] is None else router["right"])
                bill = ours if guess and not guess["accepted"] else router
            costs.append(bill.get("cost_usd", 0))
        shares = {"local_share": round(len(local) / len(costs), 4), "local_accuracy": _mean(local)}
        points.append({"threshold": threshold, **shares, "accuracy": _mean(local + deferred)})
        points[-1]["cost"] = _per_thousand(costs)
    return points


def _by_route(rows: list[Row]) -> Scores:
    # Where several routes are right and one was taken, that one counts as the label.
    pairs = Counter((row["route"] if row["right"] else row["routes"][0], row.get("route", "crashed")) for row in rows)
    taken = list(dict.fromkeys([*INTENT.options, *(route for _, route in pairs)]))
    planes = Counter(row.get("plane", "crashed") for row in rows)
    return {
        "confusion": {label: {route: pairs[label, route] for route in taken} for label in INTENT.options},
        "by_route": {
            name: {
                "precision": _mean(label == name for label, route in pairs.elements() if route == name),
                "recall": _mean(route == name for label, route in pairs.elements() if label == name),
            }
            for name in INTENT.options
        },
        "planes": {plane: round(count / len(rows), 4) for plane, count in planes.most_common()},
    }


def _calibration(rows: list[Row]) -> Scores:
    """Whether the classifier is right as often as its confidence says."""
    bins: dict[int, list[tuple[float, bool]]] = {}
    for row in rows:
        if (guess := row.get("guess")) and guess["plane"] == "model":
            trial = guess["confidence"], guess["value"] in row["routes"]
            bins.setdefault(min(int(guess["confidence"] * 10), 9), []).append(trial)
    table = [
        {"rows": len(trials), "confidence": _mean(c for c, _ in trials), "accuracy": _mean(hit for _, hit in trials)}
        for _, trials in sorted(bins.items())
    ]
    gaps = [abs(line["confidence"] - line["accuracy"]) for line in table for _ in range(line["rows"])]
    return {"calibration": table, "calibration_error": _mean(gaps)} if table else {}


def _column(rows: list[Row], name: str) -> list[Any]:
    return [row[name] for row in rows if name in row]


def _per_thousand(costs: list[Any]) -> Any:
    return NOT_MEASURED if None in costs else _mean(cost * 1000 for cost in costs)


def _mean(values: Iterable[float]) -> Any:
    return round(fmean(listed), 4) if (listed := list(values)) else NOT_MEASURED
