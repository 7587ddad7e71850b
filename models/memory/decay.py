"""How a memory that is not used loses strength, from 1 down to 0."""

import math
from datetime import datetime
from types import SimpleNamespace
from typing import Any

from sqlalchemy import ColumnElement, case, func

from antahkarana.contracts.memory import Kind, Origin, Visibility
from antahkarana.models.memory.memories import MemoryRow

DEFAULT_RATE = 0.02
RATES = {
    Kind.WISDOM: 0.005,
    Kind.CORRECTION: 0.005,
    Kind.PREFERENCE: 0.01,
    Kind.EPISODE: 0.03,
}
"""Per day."""

_PYTHON = SimpleNamespace(exp=math.exp, ln=math.log, greatest=max)


def strength(memory: MemoryRow, now: datetime) -> float:
    """Only what was overheard decays. What the app stored on purpose, a lasting fact, and what is
    pinned or other realms rely on stay at 1."""
    on_purpose = memory.key or (memory.origin == Origin.APP and memory.kind != Kind.EPISODE)
    if on_purpose or memory.lasting or memory.pinned or memory.visibility != Visibility.PRIVATE:
        return 1.0
    if (unused_days := (now - memory.used_at).days) <= 0:
        return 1.0
    return float(_formula(_PYTHON, memory, RATES.get(Kind(memory.kind), DEFAULT_RATE), unused_days))


_DECAYS = (
    MemoryRow.key.is_(None)
    & ((MemoryRow.origin != Origin.APP) | (MemoryRow.kind == Kind.EPISODE))
    & ~MemoryRow.lasting
    & ~MemoryRow.pinned
    & (MemoryRow.visibility == Visibility.PRIVATE)
)


def strength_in_sql(now: datetime) -> ColumnElement[float]:
    rate = case(
        {str(kind): rate for kind, rate in RATES.items()}, value=MemoryRow.kind, else_=DEFAULT_RATE
    )
    unused_days = func.date_part("epoch", now - MemoryRow.used_at) / 86_400
    return case((_DECAYS, _formula(func, MemoryRow, rate, unused_days)), else_=1.0)


def _formula(fn: Any, memory: MemoryRow | type[MemoryRow], rate: Any, unused_days: Any) -> Any:
    """What was confirmed decays more slowly, and what was refuted faster.

    `fn` holds either Python's functions or Postgres's, so that both compute the same.
    """
    stability = (1 + fn.ln(fn.greatest(1, memory.observations))) / (
        1 + fn.ln(1 + memory.refutations)
    )
    return fn.exp(fn.greatest(-50, -rate * fn.greatest(0, unused_days) / stability))
