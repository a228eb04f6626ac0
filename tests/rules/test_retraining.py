"""`support-graph train` and automatic retraining, on a sample of the examples to keep them quick."""

import csv
import json
import re
import shutil

import pytest
from typer.testing import CliRunner

from agent.cli import app
from rules.engine import Choice
from rules.engine.head import Head
from rules.errors import InputError
from rules.learning import corpus, models
from rules.questions import INTENT
from rules.settings import RULES_DIR, settings
from tools.database import database
from tools.schema import turns

EXAMPLES = corpus.read_examples(RULES_DIR / "examples")
JARGON = [f"{start} blue slip {n}" for n, start in enumerate(["my", "about the", "re", "any news on"] * 6)]
WHOLESALE = [
    f"{opening} {request}"
    for opening in ("I run a cafe,", "Hi, we are a hotel chain.", "for my shop", "Our company asks:", "")
    for request in (
        "do you sell wholesale?",
        "can we open a trade account",
        "what's the bulk price for 500 units",
        "need a quote for a large order to resell",
        "how to become a stockist",
    )
]


@pytest.fixture(autouse=True)
def examples(tmp_path, configure):
    folder = tmp_path / "examples"
    for file in (RULES_DIR / "examples").glob("*/*.txt"):
        (folder / file.parent.name).mkdir(parents=True, exist_ok=True)
        (folder / file.parent.name / file.name).write_bytes(b"\n".join(file.read_bytes().splitlines()[::20]))
    configure(examples_dir=folder)
    return folder


def train(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)], catch_exceptions=False).output


def tickets(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("Message", "Label"), *rows])
    return path


def guess(text, question=INTENT):
    return models.classifier().answer(text, [question])[question.name].value


def test_a_new_folder_of_examples_becomes_a_route_by_itself(examples, caplog):
    shutil.copytree(RULES_DIR / "examples", examples, dirs_exist_ok=True)  # it must hold its own against all of them
    (examples / "wholesale").mkdir()
    moved = []
    for file in (examples / "agent").iterdir():  # as docs/triage.md says, the lines on that subject move too
        lines = file.read_text("utf-8").splitlines()
        moved += [line for line in lines if re.search("wholesale|bulk|trade (price|account)", line, re.IGNORECASE)]
        file.write_text("\n".join(line for line in lines if line not in moved), "utf-8")
    (examples / "wholesale/trade.txt").write_text("\n".join(WHOLESALE + moved), "utf-8")
    forked = Choice(name="intent", options={**INTENT.options, "wholesale": "buys to resell"})
    assert guess("we own three gyms and want trade prices on bulk orders", forked) == "wholesale"
    assert "retraining" in caplog.text
    assert "wholesale lead to no route" in caplog.text
    assert "wholesale" in Head.load(settings().data_dir / "trained/head.npz").labels


def test_tickets_are_learned_and_survive_an_edit_of_the_examples(tmp_path, examples, configure):
    assert guess("one more blue slip") != "handoff"
    report = train(tickets(tmp_path / "tickets.csv", [(text, "Handoff") for text in JARGON]))
    assert "Held-out accuracy" in report
    assert "taken for" in report
    (examples / "agent/more.txt").write_text("do you sell ladders")
    configure()
    assert guess("one more blue slip") == "handoff"
    assert ["agent", "more"] in map(list, models.classifier().head.classes)


def test_staff_labels_are_learned(configure):
    turn = {"customer_id": "c", "conversation_id": "t", "reply": "", "route": "agent", "unsure": True}
    turn |= {"llm_calls": 0}
    rows = [turn | {"text": text, "label": "tracking"} for text in JARGON[:8]]
    with database().begin() as connection:
        connection.execute(turns.insert(), [*rows, turn | {"text": "not labelled", "label": None}])
    assert "and 8 tickets" in train()
    configure()
    assert guess("one more blue slip") == "tracking"


def test_a_worse_model_is_saved_only_by_force(tmp_path):
    train()
    head = settings().data_dir / "trained/head.npz"
    before = head.read_bytes()
    wrong = [(f"{example.text} !", "handoff") for example in EXAMPLES[1::12]]
    with pytest.raises(InputError, match="worse"):
        train(tickets(tmp_path / "wrong.csv", wrong))
    assert head.read_bytes() == before
    assert not head.with_name(corpus.TICKETS).exists()
    train(tmp_path / "wrong.csv", "--force")
    assert head.read_bytes() != before


def test_other_labels_make_a_stand_alone_model(tmp_path):
    file = tmp_path / "other.jsonl"
    rows = [{"text": e.text, "label": e.kind} for e in EXAMPLES[::3] if e.kind in ("person", "products")]
    file.write_text("\n".join(map(json.dumps, rows)))
    with pytest.raises(InputError, match="person, products are not routes"):
        train(file)
    train(file, "--out", tmp_path / "model")
    head = Head.load(tmp_path / "model/head.npz")
    assert head.best_label(head.score("put me through to a human", models.encoder()))[0] == "person"

    shuffled = [(row["text"], "ab"[at % 2]) for at, row in enumerate(rows)]
    with pytest.raises(InputError, match="worse"):
        train(tickets(tmp_path / "noise.csv", shuffled), "--out", tmp_path / "model")
    with pytest.raises(InputError, match="Too few"):
        train(tickets(tmp_path / "few.csv", shuffled[:4]), "--out", tmp_path / "few")


def test_a_damaged_file_is_reported_and_rebuilt(examples, caplog):
    (examples / "agent/more.txt").write_text("do you sell stepladders")
    (head := settings().data_dir / "trained/head.npz").parent.mkdir(parents=True)
    head.write_bytes(b"PK\x03\x04 cut short")
    assert guess("my parcel has not been delivered") == "tracking"
    assert f"Ignoring {head}" in caplog.text
    assert Head.load(head).fingerprint


def test_tuning_changes_the_encoder_that_the_shop_uses(configure):
    pytest.importorskip("transformers", reason="needs the tune extra")
    shipped = models.encoder(corpus.SHIPPED / corpus.ADAPTER)
    train("--tune", "--force")
    configure()
    assert models.classifier().encoder.tuned
    assert models.classifier().encoder.digest != shipped.digest
    assert guess("my parcel has not been delivered") == "tracking"
