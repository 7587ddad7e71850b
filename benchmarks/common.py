"""What the benchmarks share."""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from unittest.mock import patch

import psutil
from sqlalchemy import text

from antahkarana import Antahkarana
from antahkarana.local import control
from antahkarana.local.home import SUPERVISOR, Home
from antahkarana.utils import settings

T = TypeVar("T")
Row = dict[str, Any]


@contextmanager
def fresh_stack() -> Iterator[tuple[Antahkarana, Home]]:
    """A local stack that is thrown away afterwards. It never touches the user's own servers."""
    for name in (settings.DATABASE_URL, settings.REDIS_URL):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory(prefix="antahkarana-") as folder:
        home = Home(Path(folder))
        try:
            with (
                patch.dict(os.environ, {settings.HOME: folder}),
                Antahkarana(**vars(control.up(home).servers)) as mind,
            ):
                yield mind, home
        finally:
            control.down(home)


def read_lines(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def one_chat(folder: Path, chat: str = "conv-41") -> tuple[list[Row], list[str]]:
    """The turns of a LoCoMo chat of a little over 600, and the questions about it."""
    turns, asked = (
        [row for row in read_lines(folder / f"locomo-dev.{part}.jsonl") if row["realm"] == chat]
        for part in ("memories", "questions")
    )
    return turns, [row["question"] for row in asked]


def as_note(turn: Row, realm: str | None = None) -> Row:
    """A turn of a recall data set, as `remember` takes it."""
    fields = {name: turn[name] for name in ("text", "speaker", "session", "occurred_at")}
    return fields | {
        "realm": realm or turn["realm"],
        "kind": "episode",
        "metadata": {"id": turn["id"]},
    }


def timed(call: Callable[[T], object], inputs: Iterable[T]) -> list[float]:
    """Each call's milliseconds."""
    times = []
    for item in inputs:
        began = time.perf_counter()
        call(item)
        times.append((time.perf_counter() - began) * 1000)
    return times


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def spread(values: Sequence[float], digits: int = 2) -> str:
    """The median of some rounds, with the least and the most."""
    low = min(values)
    middle = statistics.median(values)
    high = max(values)
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def megabytes_by_process(home: Home) -> dict[str, float]:
    """The proportional set size of each process of a stack, with its children."""
    sizes = {}
    for name, head in home.read().living().items():
        sizes[name] = 0.0
        for process in [head] if name == SUPERVISOR else [head, *head.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                sizes[name] += process.memory_full_info().pss / 2**20
    return sizes


def stack_megabytes(home: Home, without: str | None = None) -> float:
    return sum(size for name, size in megabytes_by_process(home).items() if name != without)


def stored_bytes(mind: Antahkarana, prefix: str = "") -> int:
    """Our tables on disk, with their indexes and whatever vacuum has yet to reclaim. With `prefix`,
    only those whose names start with it."""
    sizes = text("""
        SELECT sum(pg_total_relation_size(oid)) FROM pg_class
        WHERE relnamespace = 'antahkarana'::regnamespace AND relkind = 'r'
        AND starts_with(relname, :prefix)
    """)
    with mind._runtime.database.begin() as db:
        return int(db.scalar(sizes, {"prefix": prefix}))
