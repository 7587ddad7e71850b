"""A type checker sees each call as plain on one client and awaitable on the other."""

import inspect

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
"""


def test_every_call_has_a_docstring_and_an_async_form():
    calls = {name for name in dir(Antahkarana) if not name.startswith("_")}
    assert [name for name in calls if not getattr(Antahkarana, name).__doc__] == []
    plain = {
        name
        for name in calls
        if not inspect.iscoroutinefunction(getattr(AsyncAntahkarana, name, None))
    }
    assert plain == {"audit_export", "from_env", "local", "guard", "export"}


def test_mypy_catches_a_misspelt_argument_or_column_and_a_missing_await(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    report, _, status = api.run(["--strict", str(tmp_path / "program.py")])
    assert status == 0, report
