from evals.triage import benchmark, scores, through_the_graph
from rules.labelled import Labelled
from rules.learning import corpus, models
from rules.settings import settings


def test_an_answer_not_accepted_counts_as_agent():
    labels = [("tracking",), ("refunds",), ("agent", "refunds"), ("agent",)]
    rows = [Labelled("", right) for right in labels]
    assert scores(rows, ["tracking", None, None, "handoff"]) == [50, 50, 50, 50]
    assert scores(rows, ["agent"] * 4) == [50, None, 0, 0]


def test_the_graph_gives_its_route_only_when_the_intent_was_accepted():
    assert through_the_graph("my parcel has been stuck at the depot for a week") == "tracking"
    assert through_the_graph("qwfp zxcv") is None


def test_a_benchmark_trains_through_the_command():
    examples = corpus.read_examples(settings().examples_dir)[::4]
    training = [(e.text, e.kind) for e in examples if e.kind in ("person", "damaged")]
    test = [("let me speak to a human", "person"), ("it came broken", "person"), ("qwfp", "oos"), ("zxcv", "oos")]
    assert benchmark(training, test, models.encoder(), unsure="oos") == 75
