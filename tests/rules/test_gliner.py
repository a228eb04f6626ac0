"""The real library, on a tiny model trained here: a test of our code, not of any published weights."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from rules.engine import Choice, Engine, Extract, YesNo
from rules.engine.gliner import CHUNK_WORDS, MOST_CHUNKS, WORD, GLiNER, chunks

ORDER = Extract(name="order", fields={"order_id": "order number", "product": "product name"})
MOOD = Choice(name="mood", options={"angry": "anger", "glad": "joy"})
FILLER = "thanks for reading this and have a good day . "


def training_row(rng):
    slots = {
        "order number": str(rng.randrange(1000, 99999)),
        "product name": rng.choice(["lamp", "chair", "mug", "jacket", "desk", "blender", "sofa", "watch"]),
        "anger": rng.choice(["furious", "angry", "livid"]),
        "joy": rng.choice(["delighted", "happy", "glad"]),
    }
    phrases = [
        [*rng.choice(["where is order", "about order", "my order is"]).split(), "order number"],
        [*rng.choice(["i bought the", "it is about my", "send the"]).split(), "product name"],
        ["i", "am", rng.choice(["anger", "joy"])],
        FILLER.split(),
    ]
    words = [word for phrase in rng.sample(phrases, rng.randint(2, 4)) for word in phrase]
    return {
        "tokenized_text": [slots.get(word, word) for word in words],
        "ner": [[at, at, word] for at, word in enumerate(words) if word in slots],
        "ner_labels": rng.choice([[*ORDER.fields.values()], [*MOOD.options.values()]]),
    }


@pytest.fixture(scope="module")
def library():
    return pytest.importorskip("gliner", reason="install the gliner extra to test GLiNER")


@pytest.fixture(scope="module")
def folder(library, tmp_path_factory):
    import torch

    torch.manual_seed(0)
    torch.set_num_threads(1)
    rng = random.Random(0)
    config = {"model_name": "sentence-transformers/all-MiniLM-L6-v2", "hidden_size": 384, "max_width": 1}
    config |= {"has_rnn": False, "embed_ent_token": False}  # so that it learns quickly
    model = library.GLiNER.from_config(config)
    for name, parameter in model.named_parameters():
        parameter.requires_grad_("token_rep_layer" not in name)  # only the head is trained
    optimizer, collate = torch.optim.AdamW(model.parameters(), 3e-4), model._create_data_collator()
    model.eval()
    for _ in range(200):
        rows = [training_row(rng) for _ in range(8)]
        for row in rows:
            row["ner"] = [span for span in row["ner"] if span[2] in row["ner_labels"]]
        model(**collate(rows)).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    path = tmp_path_factory.mktemp("gliner")
    model.save_pretrained(path)
    return str(path)


@pytest.fixture(scope="module")
def engine(folder):
    return Engine([GLiNER(folder)])


@pytest.fixture
def loads(library, monkeypatch):
    """The models that the library was asked to load."""
    asked, load = [], library.GLiNER.from_pretrained
    monkeypatch.setattr(library.GLiNER, "from_pretrained", lambda name: asked.append(name) or load(name))
    return asked


def test_extracts_fields_and_chooses(engine):
    decisions = engine.decide("i am furious where is order 55120 i bought the mug", [ORDER, MOOD])
    assert decisions["order"]["value"] == {"order_id": "55120", "product": "mug"}
    assert decisions["mood"]["value"] == "angry"
    assert all(d["accepted"] and d["provider"] == "gliner" for d in decisions.values())


def test_two_options_that_both_fit_are_uncertain(engine):
    assert engine.decide("i am furious i am delighted", [MOOD])["mood"]["status"] == "uncertain"


@pytest.mark.parametrize("text", ["", "  ", FILLER])
def test_abstains_when_nothing_fits(engine, text, caplog):
    assert {d["status"] for d in engine.decide(text, [ORDER, MOOD]).values()} == {"abstained"}
    assert "failed" not in caplog.text


def test_reads_past_the_models_own_limit(engine):
    decision = engine.decide(FILLER * 55 + "my order is 70431", [ORDER])["order"]
    assert decision["value"] == {"order_id": "70431", "product": None}


def test_threads_share_one_load_and_get_their_own_answers(folder, loads):
    engine, ids = Engine([GLiNER(folder)]), [str(number) for number in range(4100, 4116)]
    assert loads == []
    with ThreadPoolExecutor(8) as pool:
        decisions = list(pool.map(lambda id_: engine.decide(f"where is order {id_}", [ORDER]), ids))
    assert [d["order"]["value"]["order_id"] for d in decisions] == ids
    assert loads == [folder]


def test_a_failed_load_is_logged_and_not_tried_again(tmp_path, loads, caplog):
    engine = Engine([GLiNER(str(tmp_path))])
    for _ in range(3):
        assert engine.decide("where is order 4100", [ORDER])["order"]["status"] == "abstained"
    assert len(loads) == caplog.text.count("Deciding without gliner") == 1


def test_leaves_named_choices_and_yes_no_questions():
    assert GLiNER().supports(MOOD)
    leaving = GLiNER(leave=["mood"])
    assert [leaving.supports(q) for q in (ORDER, MOOD, YesNo(name="urgent"))] == [True, False, False]


@pytest.mark.parametrize("length", [1, 200, 201, 380, 381, 1460])
def test_chunks_hold_every_span_whole(length):
    words = [f"w{number}" for number in range(length)]
    pieces = chunks(" ".join(words))
    assert all(len(piece.split()) <= CHUNK_WORDS for piece in pieces)
    assert all(any(" ".join(words[at : at + 12]) in piece for piece in pieces) for at in range(length))


def test_chunks_are_bounded():
    assert [len(WORD.findall(piece)) for piece in chunks("a!" * 50_000)] == [CHUNK_WORDS] * MOST_CHUNKS
    assert chunks("x" * 30_000 + " order 12") == ["order 12"]


def test_importing_it_does_not_import_torch():
    code = "import sys, rules.engine.gliner as g; g.GLiNER(); print({'torch', 'gliner'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
