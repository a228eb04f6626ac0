import pytest
from rapidfuzz import fuzz, process

from evals import datasets
from rules.learning.corpus import read_examples
from rules.reading.text import fold, words_of
from rules.settings import settings

NEAR = 90  # of 100, by edit distance, with the words sorted


def test_no_routing_row_is_nearly_a_training_example():
    rows = [row.inputs["text"] for row in datasets.load("routing").examples]
    examples = [example.text for example in read_examples(settings().examples_dir)]
    likeness = process.cdist(
        rows, examples, scorer=fuzz.token_sort_ratio, processor=lambda t: " ".join(words_of(fold(t))), score_cutoff=NEAR
    )
    assert len(rows) >= 600
    assert [examples[at] for at in likeness.any(axis=0).nonzero()[0]] == []


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("mail a.b@example.com or ring +44 20 7946 0958", "mail [contact] or ring [contact]"),
        ("card 4242 4242 4242 4242, IBAN GB82 WEST 1234 5698 7654 32", "card [card], IBAN [account]"),
        ("I'm at 12 Old Mill Road, LS1 4AB", "I'm at [address], [postcode]"),
        ("see https://example.com/u/7\nRegards,\nFirst Last", "see [link]\nRegards,\n[name]"),
        ("order 1002 cost 42.50 and took 3 days", "order 1002 cost 42.50 and took 3 days"),
    ],
)
def test_masking(text, masked):
    assert datasets.mask(text) == masked
