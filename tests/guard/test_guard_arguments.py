import subprocess
import sys
from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum, Flag
from pathlib import Path
from typing import Any, NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest
from pydantic import BaseModel, Field, HttpUrl, PrivateAttr, RootModel, SecretStr, field_validator

from antahkarana import ActionHeld, InvalidInput


@dataclass
class Order:
    price: Decimal
    count: int = field(init=False, default=1)


@dataclass
class RushOrder(Order):
    fee: int = 0


@dataclass(frozen=True, slots=True)
class Taxed:
    amount: int

    def __post_init__(self):
        object.__setattr__(self, "amount", self.amount * 2)


@dataclass
class Batch:
    items: Any


class Colour(Enum):
    RED = "red"


class Access(Flag):
    READ = 1
    WRITE = 2


class Point(NamedTuple):
    x: int
    y: Decimal


class Payee(BaseModel):
    name: str = Field(alias="payeeName")
    site: HttpUrl | None = None
    note: str = Field("", exclude=True)
    _token: str = PrivateAttr("")


class Cents(BaseModel):
    amount: int

    @field_validator("amount")
    @classmethod
    def in_cents(cls, amount):
        return amount * 100


class Tags(RootModel[set[str]]):
    pass


def having(value, **attributes):
    for name, item in attributes.items():
        setattr(value, name, item)
    return value


def echo(annotation):
    def function(value: annotation):
        return value

    return function


@pytest.fixture
def guard(mind, realm):
    """For an action that always waits for a person."""
    return mind.guard("close_account", realm=realm)


@pytest.fixture
def approved(mind):
    def call(function, /, *args, **kwargs):
        with pytest.raises(ActionHeld) as held:
            function(*args, **kwargs)
        mind.approve(held.value.trace_id, by="kim")
        return held.value.trace_id

    return call


RESTORED = [
    (Order, having(Order(Decimal("1.10")), count=6)),
    (Order, RushOrder(Decimal("0.12345678901234567890123"), fee=3)),
    (Taxed, Taxed(5)),
    (Payee, Payee(payeeName="Kim", site="https://example.com/")),
    (Cents, Cents(amount=5)),
    (Any, Tags({"a"})),
    (Decimal, Decimal("500.10")),
    (Decimal, Decimal(2**60 + 1)),
    (float, 250),
    (int, True),
    (int, "250"),
    (Iterable[int], [1, 2]),
    (datetime, datetime(2026, 10, 25, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Berlin"))),
    (date | str, date(2026, 1, 2)),
    (Any, (1, 1.0, True, None, Decimal("1E+2"), b"ab", Colour.RED, Access.READ | Access.WRITE)),
    (Any, {1: {2, 3}, date(2026, 1, 2): frozenset({(1,)}), "at": datetime(2026, 1, 2, tzinfo=UTC)}),
    (Any, [UUID(int=7), Path("a/b"), timedelta(days=400, microseconds=1), Point(1, Decimal(2))]),
    (Any, OrderedDict(b=deque([1]), a=Batch({1: Decimal("2.0")}))),
]

REFUSED = [
    (SecretStr, SecretStr("hunter2")),
    (Payee, Payee(payeeName="Kim", note="left out")),
    (Payee, having(Payee(payeeName="Kim"), _token="private")),
    (Order, having(Order(Decimal(1)), not_a_field=1)),
    (Decimal, Decimal("500.123456789012345678901")),
    (dict, defaultdict(list, a=[1])),
    (Any, deque([1], maxlen=1)),
    (Any, Enum("Unreachable", "ONE", module="elsewhere").ONE),
]


@pytest.mark.parametrize(("annotation", "value"), RESTORED)
def test_a_resumed_function_gets_the_value_that_was_proposed(guard, approved, annotation, value):
    trace_id = approved(guard(echo(annotation)), value)
    resumed = guard(echo(annotation)).resume(trace_id)
    assert (resumed, repr(resumed)) == (value, repr(value))


def test_a_resumed_model_knows_which_fields_were_set(guard, approved):
    close = guard(echo(Payee))
    assert close.resume(approved(close, Payee(payeeName="Kim"))).model_fields_set == {"name"}


@pytest.mark.parametrize(("annotation", "value"), REFUSED)
def test_a_value_that_cannot_be_rebuilt_runs_as_it_is_when_allowed(mind, realm, annotation, value):
    assert mind.guard("add_note", realm=realm)(echo(annotation))(value) is value
    action = mind.result(mind.karma(realm=realm)[0].trace_id).action
    assert "'value'" in action.resume_error
    assert "hunter2" not in action.model_dump_json()


@pytest.mark.parametrize(("annotation", "value"), REFUSED)
def test_a_value_that_cannot_be_rebuilt_is_refused_before_anyone_is_asked(
    mind, realm, guard, annotation, value
):
    with pytest.raises(InvalidInput, match=r"'value'.*pass plain data"):
        guard(echo(annotation))(value)
    assert mind.approvals(realm) == []


@pytest.mark.parametrize("wrap", [lambda items: items, lambda items: {"in": [Batch(items)]}])
def test_an_iterator_is_refused_and_not_used_up(guard, wrap):
    items = iter([1, 2])
    with pytest.raises(InvalidInput, match=r"'value' holds an iterator"):
        guard(echo(Any))(wrap(items))
    assert list(items) == [1, 2]


def test_an_argument_that_contains_itself_is_refused(guard):
    parent = Batch([])
    parent.items += [Batch(parent) for _ in range(10)]
    with pytest.raises(InvalidInput, match="nested deeper"):
        guard(echo(Batch))(parent)


def test_rules_compare_a_long_decimal_as_its_real_value(mind, realm):
    refund = mind.guard("refund", realm=realm)(lambda amount: amount)
    with pytest.raises((ActionHeld, InvalidInput)):
        refund(Decimal("100.00000000000000000001"))
    assert refund(Decimal(10) / 3) == Decimal(10) / 3
    assert refund(Decimal("99.99999999999999999999")) < 100


def test_variable_arguments_are_resumed_whatever_their_names(guard, approved):
    @guard
    def close(first, /, *rest: Decimal, cls="economy", **more):
        return first, rest, cls, more

    trace_id = approved(close, (1,), Decimal("2.0"), cls="first", self={3}, more=4)
    assert close.resume(trace_id) == ((1,), (Decimal("2.0"),), "first", {"self": {3}, "more": 4})


def test_a_method_is_resumed_on_the_object_that_is_given(guard, approved):
    class Shop:
        @guard
        def close(self, /, **more):
            return self, more

    shop = Shop()
    assert Shop.close.resume(approved(Shop().close, self=1), shop) == (shop, {"self": 1})


def test_a_keyword_does_not_hide_a_positional_argument_from_the_rules(mind, realm):
    refund = mind.guard("refund", realm=realm)(lambda amount, /, **more: (amount, more))
    with pytest.raises(ActionHeld) as held:
        refund(5000, amount=1)
    assert held.value.status == "blocked"
    assert refund(5, amount=1) == (5, {"amount": 1})


def test_an_argument_changed_after_the_proposal_is_passed_as_proposed(mind, realm):
    @mind.guard("add_note", realm=realm, text=lambda to, **more: to.append("everyone"))
    def send(to, **more):
        return to, more

    to = ["kim"]
    assert send(to, copy=to) == (["kim"], {"copy": ["kim"]})


def test_a_later_signature_does_not_change_what_was_approved(guard, approved):
    trace_id = approved(guard(lambda keep_data=True: keep_data))
    with pytest.raises(InvalidInput, match="'keep_data'"):
        guard(lambda keep=False: pytest.fail("called")).resume(trace_id)
    assert guard(lambda keep_data=False: keep_data).resume(trace_id) is True


def test_a_run_with_no_type_hints_is_resumed_by_its_annotations(mind, realm, guard):
    action = {"name": "close_account", "arguments": {"value": ["1.5"]}}
    trace_id = mind.process_cognitive("Close it", realm=realm, action=action).trace_id
    mind.approve(trace_id, by="kim")
    assert guard(echo(tuple[Decimal])).resume(trace_id) == (Decimal("1.5"),)


SCRIPT = """
import sys
from dataclasses import dataclass, field
from antahkarana import ActionHeld, Antahkarana

@dataclass
class Order:
    tags: set
    count: int = field(init=False, default=1)

@Antahkarana.from_env().guard("close_account", realm=sys.argv[1])
def close(order):
    print(order.count, type(order.tags).__name__)

if __name__ == "__main__":
    order = Order(set("hgfedcba"))
    order.count = 6
    try:
        close(order)
    except ActionHeld as held:
        print(held.trace_id)
"""


def test_another_process_resumes_the_call(mind, realm, tmp_path):
    def python(*arguments):
        command = [sys.executable, *arguments, realm]
        return subprocess.check_output(command, cwd=tmp_path, text=True).strip()

    (tmp_path / "closing.py").write_text(SCRIPT)
    trace_id = python("closing.py")
    mind.approve(trace_id, by="kim")
    assert python("-c", f"import closing; closing.close.resume({trace_id!r})") == "6 set"
    # Every process must give a set the same order, or the action's twin would go unnoticed.
    assert mind.result(trace_id).action.arguments["order"]["tags"] == list("abcdefgh")
