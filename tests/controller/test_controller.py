import runpy
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antahkarana import InvalidInput
from antahkarana.controller import (
    Budget,
    Change,
    Disposition,
    Effort,
    Item,
    PolicyPack,
    Question,
    Stream,
    closure,
    evaluate_item,
    naive_seams,
    supervise_stream,
    supervise_stream_of_streams,
)
from antahkarana.controller.budget import chain, scope_of
from tests.support import ROOT

ASK = Question("Go on?", ("yes", "no"), "no")
SCOPES = ["a", "b", "a/x", "a/y", "a/x/deep"]
shares = st.floats(0, 1)
allocations = st.dictionaries(
    st.sampled_from(SCOPES),
    st.fixed_dictionaries({"weight": st.floats(0, 3), "ceiling": st.none() | st.integers(1, 12)}),
)
asks = st.lists(
    st.tuples(st.sampled_from(SCOPES), st.floats(0, 0.89), st.floats(0, 0.59)), max_size=60
)


def seams(budget=None, **changes):
    return replace(naive_seams(budget, transport=lambda _: None), **changes)


def items(drawn):
    return [
        Item(str(n), scope, stakes=stakes, model_confidence=sure, question=ASK)
        for n, (scope, stakes, sure) in enumerate(drawn)
    ]


@pytest.mark.parametrize(
    ("fields", "ending"),
    [
        ({"source": "spam", "model_confidence": 1}, Disposition.DISCARDED),
        ({"changes": (Change.COSMETIC, Change.TRANSIENT_FAILURE)}, Disposition.CONVERGED),
        ({"changes": (Change.COSMETIC, Change.SUBSTANTIVE)}, Disposition.ESCALATED),
        ({"changes": (Change.TRANSIENT_FAILURE,)}, Disposition.ESCALATED),
        ({"model_confidence": 0.6}, Disposition.MODEL_HANDLED),
        ({"question": None}, Disposition.INVALID_ASK),
        ({"question": Question(" ", ("a", "b"), "a")}, Disposition.INVALID_ASK),
        ({"question": Question("?", ("a",), "a")}, Disposition.INVALID_ASK),
        ({"question": Question("?", tuple("abcde"), "a")}, Disposition.INVALID_ASK),
        ({"question": Question("?", ("a", "b"), "c")}, Disposition.INVALID_ASK),
        ({"source": "answered"}, Disposition.RESOLVED_OOB),
        ({"model_confidence": 0.5}, Disposition.DENIED),
    ],
)
def test_the_first_decision_that_ends_an_item_wins(fields, ending):
    configured = seams(
        policy=PolicyPack(Budget(), discards=lambda item: item.source == "spam"),
        out_of_band=lambda item: "yes" if item.source == "answered" else None,
    )
    assert evaluate_item(Item("1", **{"question": ASK} | fields), configured).disposition is ending


def test_an_ask_that_policy_raised_is_never_discarded_converged_or_left_to_the_model():
    item = Item(
        "1", model_confidence=1, changes=(Change.COSMETIC,), question=ASK, needs_person=True
    )
    decision = evaluate_item(item, seams(policy=PolicyPack(discards=lambda _: True)))
    assert (decision.disposition, decision.ask_confidence) == (Disposition.ESCALATED, 0.5)


def test_effort_is_held_under_the_ceiling():
    item = Item("1", stakes=1, model_confidence=1)
    assert evaluate_item(item, seams()).route.effort is Effort.HIGH
    assert (
        evaluate_item(item, seams(policy=PolicyPack(max_effort=Effort.LOW))).route.effort
        is Effort.LOW
    )


@pytest.mark.parametrize(("stakes", "admitted"), [(0.3, 7), (0.7, 16), (0.9, 40)])
def test_a_budget_is_a_ceiling_and_not_a_quota(stakes, admitted):
    sent = []
    supervise_stream(items([("a", stakes, 0)] * 40), seams(Budget(20), transport=sent.append))
    assert len(sent) == admitted


def test_an_excluded_source_is_denied_at_any_stakes_and_only_a_transient_exclusion_lifts():
    configured = seams()
    configured.store.exclude("for good")
    configured.store.exclude("for now", transient=True)
    urgent = [Item(name, source=name, stakes=1, question=ASK) for name in ("for good", "for now")]
    assert [decision.disposition for decision in supervise_stream(urgent, configured)] == [
        "denied",
        "denied",
    ]
    for item in urgent:
        configured.store.retract(item.source)
    assert [decision.disposition for decision in supervise_stream(urgent, configured)] == [
        "denied",
        "escalated",
    ]


def test_an_id_that_recurs_in_another_scope_is_another_ask():
    same_id = [Item("1", scope, stakes="0.5", question=ASK) for scope in "abc"]
    decided = supervise_stream(same_id, seams(Budget(1)))
    assert [decision.disposition for decision in decided] == ["escalated", "denied", "denied"]


def test_threads_spend_no_more_than_the_budget_and_an_item_spends_once():
    configured = seams(Budget(5))
    with ThreadPoolExecutor(20) as threads:
        list(
            threads.map(
                lambda item: evaluate_item(item, configured), items([("a", 0.8, 0)] * 20) * 2
            )
        )
    assert configured.store.spent["a"] == 5


@given(st.integers(1, 12), allocations, asks)
def test_a_parent_bounds_and_counts_its_whole_subtree(root, scopes, drawn):
    configured = seams(budget := Budget(root, scopes=scopes))
    decided = supervise_stream(items(drawn), configured)
    admitted = [
        decision.item.scope for decision in decided if decision.disposition is Disposition.ESCALATED
    ]
    for scope in ["", *SCOPES]:
        below = sum(scope in chain(decision) for decision in admitted)
        assert configured.store.spent[scope] == below <= budget.effective_ceiling(scope)


@given(st.integers(1, 12), allocations, st.sampled_from(SCOPES), st.lists(st.sampled_from(SCOPES)))
def test_the_required_confidence_only_rises_and_stays_between_base_and_cap(
    root, scopes, scope, spending
):
    budget = Budget(root, scopes=scopes)
    spent = {}
    bars = []
    for spender in [*spending, scope]:
        bars.append(budget.required_confidence(scope, spent))
        spent |= {link: spent.get(link, 0) + 1 for link in chain(spender)}
    assert bars == sorted(bars)
    assert bars[0] == 0.5 <= bars[-1] <= 0.95


@given(st.integers(1, 12), asks)
def test_an_even_tree_is_one_shared_pool(root, drawn):
    spent = 0
    expected = []
    for _, stakes, sure in drawn:
        expected.append(
            0.5 * stakes + 0.5 * (1 - sure) >= 0.5 + (0.95 - 0.5) * min(1, spent / root)
        )
        spent += expected[-1]
    even = Budget(root, scopes={scope: {"weight": 1, "ceiling": root} for scope in SCOPES})
    decided = supervise_stream(items(drawn), seams(even))
    assert [decision.disposition is Disposition.ESCALATED for decision in decided] == expected


@given(st.lists(st.tuples(shares, asks), max_size=4))
def test_the_supervisor_judges_streams_and_items_with_the_same_function(drawn):
    streams = [
        Stream(Item(f"s{n}", model_confidence=sure), items(contents))
        for n, (sure, contents) in enumerate(drawn)
    ]
    judged = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            closure, "evaluate_item", lambda i, s: judged.append(i) or evaluate_item(i, s)
        )
        supervise_stream_of_streams(streams, seams())
    assert judged == [
        item
        for stream in streams
        for item in [stream.summary, *stream.items * (stream.summary.model_confidence >= 0.6)]
    ]


def test_ceilings_round_half_up_and_never_reach_zero():
    budget = Budget(5, scopes={"a": {"weight": 0.5}, "a/b": {"weight": 0, "ceiling": 3}})
    assert [budget.effective_ceiling(scope) for scope in ("a", "a/b", "a/c", "z")] == [3, 1, 3, 5]


def test_a_slash_in_a_name_makes_no_new_scope():
    assert len(chain(scope_of("a/b", "c/d"))) == 3
    assert scope_of("a/b") != scope_of("a%2Fb")


@pytest.mark.parametrize(
    "wrong", [{"root": 0}, {"base": 2}, {"cap": 0.1}, {"scopes": {"a": {"wieght": 1}}}]
)
def test_a_mistaken_budget_is_refused(wrong):
    with pytest.raises(InvalidInput):
        Budget(**wrong)


def test_the_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples/controller.py"))
    assert "  polish: converged\n  new API: escalated\n  rename: denied" in capsys.readouterr().out
