"""Prints the commands' results as text, tables or JSON. Rich is imported on first use."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

T = TypeVar("T")
Rows = Iterable[Sequence[object]]

_CONTROL_CHARACTERS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]"
)


def console() -> "Console":
    from rich.console import Console

    width = None if sys.stdout.isatty() else 160
    return Console(markup=False, emoji=False, highlight=False, width=width)


def plain(value: object, style: str = "") -> "Text":
    """Format a value as literal text, with no Rich markup and no terminal control characters."""
    from rich.text import Text

    if isinstance(value, datetime):
        value = f"{value:%Y-%m-%d %H:%M}"
    elif isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    return Text(_CONTROL_CHARACTERS.sub("\ufffd", "" if value is None else str(value)), style)


def say(line: object, style: str = "") -> None:
    console().print(plain(line, style), soft_wrap=True)


def show(value: T, as_json: bool, display: str | Callable[[T], object]) -> None:
    """Print `value` as JSON if asked to. Otherwise `display` is a line, or draws the value."""
    if as_json:
        print_json(value)
    elif isinstance(display, str):
        say(display)
    else:
        display(value)


def show_table(
    value: object, as_json: bool, columns: Sequence[str], rows: Rows, empty: str = ""
) -> None:
    """Print `value` as JSON if asked to, and otherwise its rows as a table."""
    show(value, as_json, lambda _: table(columns, rows, empty))


def print_json(value: object) -> None:
    from pydantic_core import to_jsonable_python

    print(json.dumps(to_jsonable_python(value), indent=2))


def table(columns: Sequence[str], rows: Rows, empty: str = "") -> None:
    """Print a table, or the line `empty` if there are no rows."""
    from rich.table import Table

    output = Table(box=None, header_style="bold", pad_edge=False)
    for column in columns:
        min_width = 36 if column in ("id", "trace id") else None  # a UUID is never wrapped
        output.add_column(column, overflow="fold", min_width=min_width)
    for row in rows:
        output.add_row(*map(plain, row))
    console().print(output if output.row_count else plain(empty))


def fields(values: Mapping[str, Any]) -> None:
    """Print each name and value on a line, with the values aligned."""
    width = max(map(len, values), default=0)
    for name, value in values.items():
        if isinstance(value, dict):
            value = [f"{key} {item}" for key, item in value.items()]
        # Indent further lines, so that a value's text can't be mistaken for another field.
        indented = plain(value).plain.replace("\n", "\n  " + " " * width)
        say(f"{name.replace('_', ' '):{width}}  {indented or '-'}")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a function `advance(done, total)` that moves a progress bar on standard error."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
