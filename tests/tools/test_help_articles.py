import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import InputError
from rules.settings import RULES_DIR
from tools.help_articles import MAX_PASSAGE_CHARS, Hints, Passage, read_articles


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="article.md"):
        path = tmp_path / "help" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_articles(tmp_path / "help")

    return write_and_read


def test_each_section_is_a_passage_and_comments_stay_hidden(read):
    article = (
        "# Bikes\nWe sell bikes.\n## Sizes\nSmall to large.\n<!-- check with the buyer -->\n"
        "<!-- Also asked as:\nHow big?\n\nWhich frames?\n-->\n<!-- Does not answer: Which fits me? -->\n"
    )
    assert read(article) == {
        Passage("Bikes", "Bikes", "We sell bikes.", "article.md"): Hints((), ()),
        Passage("Bikes", "Sizes", "Small to large.", "article.md"): Hints(
            ("How big?", "Which frames?"), ("Which fits me?",)
        ),
    }


def test_a_windows_file_with_front_matter_in_a_subfolder(read):
    found = read("\ufeff---\r\ntitle: Café\r\n---\r\nOpen daily.\r\nCome in.\r\n", "shop/cafe.md")
    assert list(found) == [Passage("Café", "Café", "Open daily.\nCome in.", "shop/cafe.md")]


def test_an_untitled_article_is_named_after_its_file(read):
    assert [passage.title for passage in read("Lifetime.", "frame-warranty.md")] == ["Frame warranty"]


def test_a_hash_in_a_code_block_is_no_heading(read):
    assert [passage.heading for passage in read("Setup\n=====\n```\n# run it\n```\n")] == ["Setup"]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("", "empty.md"),
        ("# Only\n## Headings\n", "bare.md"),
        ("---\ndraft: true\n---\nNot yet.", "draft.md"),
        ("Deleted.", ".trash/old.md"),
        ("Not Markdown.", "notes.txt"),
    ],
)
def test_files_with_nothing_to_tell_customers(read, content, name):
    assert read(content, name) == {}


def test_a_long_section_is_cut_between_sentences(read):
    texts = [passage.text for passage in read(" ".join(f"This is sentence {n}." for n in range(200)))]
    assert len(texts) > 1
    assert all(text.startswith("This") and text.endswith(".") for text in texts)


def test_cutting_loses_nothing(read):
    @given(st.lists(st.tuples(st.integers(1, 1200), st.sampled_from([" ", ". ", "\n", "\n\n"])), max_size=9))
    def check(runs):
        letters = (chr(0x4E00 + n) for n in range(20_000))  # all different, so no two pieces are equal
        text = "".join("".join(next(letters) for _ in range(size)) + gap for size, gap in runs)
        pieces = [passage.text for passage in read(text)]
        assert all(len(piece) <= MAX_PASSAGE_CHARS for piece in pieces)
        assert re.sub(r"\s", "", "".join(pieces)) == re.sub(r"\s", "", text)

    check()


def test_the_demo_articles_follow_the_policy_file(configure, tmp_path):
    edited = tmp_path / "policy.toml"
    edited.write_text((RULES_DIR / "policy.toml").read_text().replace("window_days = 30", "window_days = 45"))
    configure(policy_file=edited)
    text = " ".join(passage.text for passage in read_articles(RULES_DIR / "help"))
    assert "within 45 days of delivery" in text
    assert "30 days" not in text
    assert "{" not in text


def test_other_braces_stay_text(read):
    text = "Type {{ name }}, {% this %} or {#that}."
    assert [passage.text for passage in read(text)] == [text]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{{ policy.windw_days }}", "windw_days"),
        ("{{ policy.__class__ }}", "unsafe"),
        ("---\ntitle: [\n---\nText", "parsing"),
        ("Café".encode("cp1252"), "utf-8"),
    ],
)
def test_a_bad_article_is_named_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"article\.md.*{cause}"):
        read(content)
