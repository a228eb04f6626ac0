import json
import re
from importlib.resources import files

import pytest

from rules.settings import RULES_DIR
from tools.help_articles import read_articles
from tools.help_centre import answer, search

REPAIRS = "# Bike repairs\nOur workshop repairs bikes of any make. A repair takes two days.\n"


@pytest.fixture
def own_articles(configure, tmp_path):
    def publish(**articles):
        for name, text in articles.items():
            (tmp_path / f"{name}.md").write_text(text)
        configure(help_dir=tmp_path, database_url="sqlite://")

    return publish


def score_development_questions():
    """The share of answers that are right, and of answerable questions that get a right one."""
    lines = (files("evals") / "data/help_dev.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    given = [(row, passage) for row in rows if (passage := answer(row["text"]))]
    right = sum(passage.source in row["sources"] and row["says"] in passage.text for row, passage in given)
    answerable = sum(bool(row["sources"]) for row in rows)
    print(f"{len(given)} answers, {right} right, of {answerable} answerable among {len(rows)} questions")
    return right / len(given), right / answerable


def test_the_development_questions_meet_the_target():
    precision, coverage = score_development_questions()
    assert precision >= 0.95
    assert coverage >= 0.7


def test_the_development_questions_on_articles_without_hints(own_articles):
    demo = (RULES_DIR / "help").glob("*.md")
    own_articles(**{path.stem: re.sub(r"(?s)<!--.*?-->", "", path.read_text()) for path in demo})
    precision, coverage = score_development_questions()
    assert precision >= 0.9
    assert coverage >= 0.4


def test_no_demo_section_answers_what_it_says_it_does_not():
    for passage, hints in read_articles(RULES_DIR / "help").items():
        assert [question for question in hints.near_misses if answer(question) == passage] == []


@pytest.mark.parametrize(
    "message",
    ["hello", "Your shipping is a joke, worst shop ever", "Is the blue kettle cordless?", "¿Cuánto cuesta el envío?"],
)
def test_greetings_rants_product_questions_and_foreign_text_get_no_answer(message):
    assert answer(message) is None


def test_the_same_articles_are_embedded_once_a_process(configure, tmp_path):
    found = search("gift wrap")
    configure(data_dir=tmp_path / "other")
    assert found
    assert search("gift wrap") == found
    assert not (tmp_path / "other").exists()


def test_typos_and_pleasantries_do_not_matter():
    assert answer("Good morning! Could you tell me how long the warrenty is?").source == "warranty.md"


@pytest.mark.parametrize(
    "question",
    [
        "Where do you ship from?",  # listed as a near miss
        "Does the warranty cover batteries?",  # a word that the passage knows nothing of
        "How long is the warranty?".ljust(401),
    ],
)
def test_a_nearby_passage_is_found_but_is_no_answer(question):
    assert search(question)
    assert answer(question) is None


@pytest.mark.parametrize("message", ["", " ?! ", "🙂", "\ud800", "Who won the match last night?"])
def test_other_messages_find_nothing(message):
    assert search(message) == []
    assert answer(message) is None


def test_search_gives_the_best_first_up_to_its_limit():
    found = search("How long does a refund take?", limit=2)
    assert len(found) == 2
    assert found[0].heading == "How long a refund takes"


def test_a_real_shop_never_hears_the_demo_articles(configure):
    configure(database_url="sqlite://")
    assert search("What is your return policy?") == []
    assert answer("What is your return policy?") is None


def test_a_shop_is_answered_from_its_own_plain_article(own_articles):
    own_articles(repairs=REPAIRS)
    assert answer("Do you repair bikes?").source == "repairs.md"
    assert answer("What is your return policy?") is None


def test_two_passages_that_tie_are_no_answer(own_articles):
    own_articles(old=REPAIRS, new=REPAIRS.replace("two", "three"))
    assert len(search("Do you repair bikes?")) == 2
    assert answer("Do you repair bikes?") is None


def test_without_the_encoder_nothing_is_found(configure, tmp_path):
    configure(encoder=str(tmp_path))
    assert search("What is your return policy?") == []
    assert answer("What is your return policy?") is None
