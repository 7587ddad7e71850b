"""The parser and the comparison of claims, with no server. The pairs are model-labelled."""

from itertools import permutations

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from antahkarana.models.memory.contradictions import MIN_WEIGHT
from antahkarana.reading.reader import read
from tests.support import ROOT

WINDOW_SEATS = [
    "I prefer window seats.",
    "I prefer a window seat.",
    "I always prefer the window seat when I fly.",
    "Window seats are my preference.",
    "i prefer sitting by the window",
    "I prefer window seats, not aisle seats.",
    "I like a seat by the window best.",
]


def weight(earlier, later, same_session=True):
    old = read(earlier)
    new = read(later)
    conflicts = [new.conflict_with(old, 0.8, same_session), new.correction_of(old, adjacent=True)]
    return max(conflict.weight for conflict in conflicts)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("i live in leeds can you find me a vet", "btw i moved to exeter last week"),
        ("Tamsin lives in Derby.", "Tamsin moved from Derby to Exeter."),
        ("my phone number is 555 0101", "my new phone number is 555 0177, can you update it?"),
        ("Order 12 costs 30 euros.", "Order 12 costs 35 euros."),
        ("Can you refund order 9502126?", "oops its 9502127"),
        ("The order is 9502126.", "Sorry! I meant 9502127."),
        ("What a week. My desk is on floor 2, and I like it.", "Hi! My desk is on floor 6 now."),
        ("I smoke.", "I quit smoking."),
    ],
)
def test_another_value_for_the_same_attribute_is_strong_evidence(earlier, later):
    assert weight(earlier, later) >= MIN_WEIGHT


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Tamsin lives in Derby.", "Joss moved from Derby to Exeter."),
        ("I live in Leeds.", "My sister lives in Exeter."),
        ("My dog is called Bruno.", "My neighbour's dog is called Rex."),
        ("I live in Leeds.", "If I move to Exeter, my rent is 900."),
        ("I live in Leeds.", "Do I live in Exeter?"),
        ("I live in Leeds.", "I lived in Exeter."),
        ("I live in Leeds.", "I moved to Exeter in 2009."),
        ("I live in Leeds.", "she said i live in exeter"),
        ("My order is 9502126.", "My order is 7710033."),
        ("My user id is kim_4410.", "Sorry, it's 9502127."),
        ("My email is jo@a.example.", "My work email is jo@b.example."),
    ],
)
def test_other_subjects_and_unasserted_clauses_are_no_strong_evidence(earlier, later):
    assert weight(earlier, later) < MIN_WEIGHT


def test_the_same_phrase_may_mean_another_thing_in_another_session():
    assert weight("The hotel is in Rome.", "The hotel is in Oslo.", same_session=False) < MIN_WEIGHT


def test_restatements_never_conflict():
    assert [pair for pair in permutations(WINDOW_SEATS, 2) if weight(*pair)] == []


def test_no_compatible_pair_is_strong_evidence():
    lines = yaml.safe_load((ROOT / "benchmarks/data/pairs.yaml").read_text("utf-8"))["both"]
    lines += [line.lower().replace(".", "") for line in lines]
    assert [line for line in lines if weight(*line.split(" | ")) >= MIN_WEIGHT] == []


WORDS = "i my it is not , . ? 's to in moved live 12 oops now and do the meant stop be < > ß é_"
SENTENCES = st.lists(st.sampled_from(WORDS.split())).map(" ".join) | st.text()


@given(SENTENCES, SENTENCES)
def test_any_text_can_be_compared(earlier, later):
    assert 0 <= weight(earlier, later) < 1
