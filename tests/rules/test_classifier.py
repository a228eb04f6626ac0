"""The shipped model, and how it is loaded."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.responses import Response

from rules.engine import Answer
from rules.engine.classifier import threshold
from rules.engine.encoder import MAX_TOKENS, WEIGHTS, Encoder, locate
from rules.engine.head import Head
from rules.engine.training import fingerprint
from rules.learning import corpus, models
from rules.questions import INTENT, REASON
from rules.reading.message import Message
from rules.settings import settings
from rules.triage.by_model import InContext
from tests.fakes.loopback import serve

STORY = "We moved house in the spring, and my sister came to stay. The weather has been dreadful since. "


def sure_of(text, question=INTENT):
    answer = models.classifier().answer(text, [question]).get(question.name)
    return answer.value if answer and answer.sure else None


def run(code, tmp_path, **environment):
    environment = os.environ | {"DATA_DIR": str(tmp_path)} | environment
    code = f"import sys; from rules.learning.models import *; {code}"
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)


def test_the_shipped_files_are_small_and_match_the_examples():
    tuned = models.encoder(corpus.SHIPPED / corpus.ADAPTER)
    tickets = corpus.read_tickets(corpus.find(corpus.TICKETS))
    examples = corpus.combined(corpus.read_examples(settings().examples_dir), tickets)
    saved = Head.load(corpus.SHIPPED / corpus.HEAD).fingerprint
    assert saved == fingerprint(examples, tuned), "run: support-graph train --out rules/trained"
    assert tuned.tuned
    assert sum(file.stat().st_size for file in corpus.SHIPPED.iterdir()) < 3_000_000


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("9 days and my kettle is STILL sitting at ur depot, wat is going on", "tracking"),
        ("opened the box and the teapot was in pieces", "refunds"),
        ("get somebody to ring me about this please", "handoff"),
        ("before I buy, how long do I have to send things back?", "agent"),
    ],
)
def test_routes(text, route):
    assert sure_of(text) == route


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("opened the box and the teapot was in pieces", "damaged"),
        ("the vase isn't broken, I just don't like it", "unwanted"),
        ("you took the payment for my rug twice", "double_charge"),
    ],
)
def test_reasons(text, reason):
    assert sure_of(text, REASON) == reason


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("¿Dónde está mi pedido?", "tracking"),
        ("Quiero hablar con una persona", "handoff"),
        ("Wo ist meine Bestellung?", "tracking"),
        ("Ich möchte mein Geld zurück", "refunds"),
        ("返金してください", "refunds"),
        ("qwfp zxcv", None),
        ("", None),
        (" " * 500, None),
    ],
)
def test_strange_text_is_right_or_not_accepted(text, route):
    assert sure_of(text) in (route, None)


def test_a_request_is_found_in_a_very_long_message():
    assert sure_of(STORY * 170 + "Anyway, the lamp arrived smashed and I want my money back.") == "refunds"
    assert sure_of(STORY * 9 + "My parcel still has not been delivered. " + STORY * 9) == "tracking"
    assert sure_of(STORY * 170) in ("agent", None)


@given(st.text(st.characters(), max_size=600))
def test_any_text_gets_a_probability_or_nothing(text):
    for answer in models.classifier().answer(text, [INTENT, REASON]).values():
        assert 0 <= answer.confidence <= 1


def test_the_threshold_is_the_lowest_that_keeps_the_precision():
    trials = [(0.9, True)] * 50 + [(0.8, True)] * 9 + [(0.8, False)] + [(0.6, False)] * 10
    assert [threshold(trials, precision) for precision in (0.8, 0.97, 1)] == [0.6, 0.8, float("inf")]


def test_a_shop_can_ask_for_more_precision(configure):
    usual = models.classifier().thresholds
    configure(intent_precision=0.99)
    stricter = models.classifier().thresholds
    assert stricter["intent"] > usual["intent"]
    assert stricter["reason"] == usual["reason"]


def test_threads_and_other_settings_share_one_model(configure):
    with ThreadPoolExecutor(20) as pool:
        (first,) = set(pool.map(lambda _: models.classifier(), range(20)))
        answers = pool.map(lambda _: first.answer("where has my rug got to", [INTENT])["intent"], range(20))
    assert len(set(answers)) == 1
    configure(shop_name="Other")
    assert models.classifier().head is first.head
    assert models.classifier().encoder is first.encoder


def test_a_folder_serves_as_the_encoder_and_takes_the_adapter(tmp_path):
    (tmp_path / "onnx").mkdir()
    for file in (WEIGHTS, "tokenizer.json"):
        (tmp_path / file).write_bytes(locate(settings().encoder, file).read_bytes())
    vectors = Encoder(tmp_path).embed(["hello", "word " * 5000])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert np.array_equal(vectors[0], models.encoder().vector("hello"))
    assert len(models.encoder().tokens("word " * 5000)) == MAX_TOKENS
    assert Encoder(tmp_path, corpus.SHIPPED / corpus.ADAPTER).tuned

    with (tmp_path / WEIGHTS).open("ab") as weights:
        weights.write(b"\x28\x07")  # sets the model's version, which makes it another model
    assert not Encoder(tmp_path, corpus.SHIPPED / corpus.ADAPTER).tuned


def test_with_the_hub_down_cached_weights_work_and_missing_ones_are_reported_once(tmp_path):
    models.encoder()
    requests = []

    async def broken_hub(scope, receive, send):
        requests.append(scope["path"])
        await Response(status_code=503)(scope, receive, send)

    with serve(broken_hub) as hub:
        code = "print(classifier().answer('my rug is late', [INTENT]), 'sklearn' in sys.modules)"
        cached = run(code, tmp_path, HF_ENDPOINT=hub)
        assert "tracking" in cached.stdout
        assert cached.stdout.endswith("False\n")
        assert not requests

        bare = run("print(classifier(), encoder())", tmp_path, HF_ENDPOINT=hub, HF_HUB_CACHE=str(tmp_path))
    assert bare.stdout == "None None\n"
    assert bare.stderr.count("Running without the local model") == 1
    assert sum("/resolve/" in path for path in requests) == 1


@pytest.mark.parametrize(("reason", "trusted"), [("damaged", False), ("unwanted", True)])
def test_a_reason_that_pays_at_once_needs_more_confidence(reason, trusted):
    guesses = {INTENT.name: Answer("refunds", 0.99, True), REASON.name: Answer(reason, 0.7, True)}
    model = SimpleNamespace(name="model", plane="model", answer=lambda *_: guesses)
    assert InContext(model).answer(Message("he won't eat it"), [REASON])[REASON.name].sure is trusted
