import pickle
from contextlib import suppress
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antahkarana import InvalidInput, LayerID, QueueFull
from antahkarana.contracts.memory import Note, Query
from antahkarana.contracts.request import Action, Request
from antahkarana.contracts.tuning import Tuning, knobs
from antahkarana.reading.words import spans
from antahkarana.utils.parsing import parse

any_text = st.text(st.characters(exclude_categories=()))
anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | any_text
    | st.binary()
    | st.datetimes(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_text, inner, max_size=3),
    max_leaves=5,
)


def nested(depth):
    return reduce(lambda inner, _: {"a": inner}, range(depth), 1)


def paying(arguments):
    return {"action": {"name": "pay", "arguments": arguments}}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": " \n"}, "text is empty"),
        ({"text": None}, "text must be a string"),
        ({"text": "x" * 1_000_001}, "limit of 1,000,000"),
        ({"realm": "x" * 257}, "realm has 257 characters"),
        ({"session": "a\0b"}, "session holds a NUL"),
        ({"priority": 2}, "priority"),
        ({"confidence": float("nan")}, "confidence"),
        ({"ttl": 0}, "ttl"),
        ({"relam": "x"}, "relam is not a known field"),
        ({"action": "refund"}, "action must be a mapping"),
        (paying({"to": "a@ours\0@theirs"}), "action.arguments holds a NUL"),
        (paying({"to": "\ud83c"}), "half a surrogate"),
        (paying({"amount": float("nan")}), "not a number"),
        (paying({"amount": 2**64}), "64 bits"),
        (paying({"note": "é" * 140_000}), "256 KB"),
        (paying(nested(33)), "32 levels"),
        (paying(nested(100_000)), "32 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(fields, message):
    with pytest.raises(InvalidInput, match=message):
        parse(Request, {"text": "hello"} | fields)


def test_input_at_a_limit_is_taken():
    request = parse(Request, {"text": "x" * 1_000_000, "realm": "r" * 256} | paying(nested(32)))
    assert request.action.arguments == nested(32)


def test_broken_characters_in_free_text_are_repaired():
    assert parse(Request, {"text": "a\0 \ud83c 🌵 \ud83c\udf35"}).text == "a\ufffd \ufffd 🌵 🌵"


@pytest.mark.parametrize("shape", [Request, Note, Query])
@given(st.data(), anything)
def test_any_value_is_either_refused_as_ours_or_can_be_stored(shape, data, value):
    fields = {
        next(iter(shape.model_fields)): "hello",
        data.draw(st.sampled_from(list(shape.model_fields))): value,
    }
    with suppress(InvalidInput):
        assert "\\u0000" not in parse(shape, fields).model_dump_json()


def test_a_fingerprint_ignores_spelling_and_nothing_else():
    def mark(**arguments):
        return Action(name="pay", arguments=arguments).fingerprint

    assert mark(a=40, b=1) == mark(b=1, a=40.0)
    assert len({mark(a=40), mark(a="40"), mark(a=40.5), mark(a=1), mark(a=True)}) == 5


def test_the_older_names_of_layers_are_accepted():
    names = ["dhyana", "bhava_monitor", "atman", "Sakshi"]
    assert [LayerID(name) for name in names] == ["dharana", "bhava", "witness", "witness"]
    with pytest.raises(InvalidInput, match="The layers are"):
        LayerID("soul")


def test_an_error_survives_a_trip_through_celery():
    assert pickle.loads(pickle.dumps(QueueFull("full", retry_after=3))).retry_after == 3


def test_every_tuning_value_has_bounds_that_hold():
    assert set(knobs()) == {
        name for name, field in Tuning.model_fields.items() if field.annotation in (int, float)
    }
    for name, knob in knobs().items():
        assert getattr(parse(Tuning, {name: knob.max}), name) == knob.max
        with pytest.raises(InvalidInput, match=name):
            parse(Tuning, {name: knob.max + 1})


@given(st.lists(st.sampled_from(["word ", "x" * 400, "\n", ". ", "。"]), min_size=1).map("".join))
def test_passages_cover_a_text_exactly(text):
    assert "".join(text[start:stop] for start, stop in spans(text)) == text
    assert all(0 < stop - start <= 910 for start, stop in spans(text))
