"""A type checker sees each call as plain on one client and awaitable on the other."""

import inspect
from typing import get_args, get_type_hints

from mypy import api

from antahkarana import Antahkarana, AsyncAntahkarana

PROGRAM = """
from antahkarana import Antahkarana, AsyncAntahkarana
from antahkarana.models.memory.memories import MemoryRow

async def use(plain: Antahkarana, awaitable: AsyncAntahkarana, row: MemoryRow) -> None:
    claimed: bool = plain.claim("id")
    text: str = (await awaitable.recall("bees", realm="kim"))[0].text
    await awaitable.recall("bees", relm="kim")  # type: ignore[call-arg]
    claimed = awaitable.claim("id")  # type: ignore[assignment]
    row.txet  # type: ignore[attr-defined]
    awaitable.local()  # type: ignore[attr-defined]
    with awaitable:  # type: ignore[attr-defined]
        pass
    (await awaitable.receipt("id"))["staus"]  # type: ignore[misc]
    revision: int = (await awaitable.documents.list("shop"))[0].revision
    revision = plain.documents.get("returns").revision
    healthy: bool = plain.status()["healthy"]
"""


def test_every_call_has_a_docstring_and_an_async_form():
    calls = {name for name in dir(Antahkarana) if not name.startswith("_")}
    assert [name for name in calls if not getattr(Antahkarana, name).__doc__] == []
    plain = {
        name
        for name in calls
        if not inspect.iscoroutinefunction(getattr(AsyncAntahkarana, name, None))
    }
    assert plain == {
        "audit_export",
        "calls",
        "documents",
        "export",
        "from_env",
        "guard",
        "local",
        "standing_approvals",
        "store",
        "tenants",
    }


def test_mypy_catches_a_misspelt_argument_or_column_and_a_missing_await(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    report, _, status = api.run(["--strict", str(tmp_path / "program.py")])
    assert status == 0, report


def test_each_dict_has_exactly_the_keys_of_its_type(mind, realm):
    mind.remember("I keep bees.", realm=realm)
    trace_id = mind.process_cognitive("What do I keep?", realm=realm, inline=True).trace_id
    given = {
        "receipt": mind.receipt(trace_id),
        "trace": mind.trace(trace_id),
        "status": mind.status(),
        "runs": mind.runs(realm=realm)[0],
        "cognitive_layers": mind.cognitive_layers(realm=realm)[0],
        "cognitive_layer_state": mind.cognitive_layer_state("manas", realm=realm),
        "cognitive_stack_state": mind.cognitive_stack_state(realm=realm),
        "identity": mind.identity(realm=realm),
        "pressure": mind.pressure(realm=realm),
        "salience": mind.salience("Bees", realm=realm),
        "cycles": mind.cycles(realm=realm)[0],
        "introspect": mind.introspect(realm),
        "export": next(mind.export(realm)),
    }
    for call, value in given.items():
        returned = get_type_hints(getattr(Antahkarana, call))["return"]
        [shape] = get_args(returned) or [returned]
        assert (type(value), set(value)) == (dict, set(shape.__annotations__)), call
