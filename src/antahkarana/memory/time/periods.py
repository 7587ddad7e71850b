"""Chooses the quotes for a question about a period as a whole: spread over it, and in order."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import groupby
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection

from antahkarana.memory.speakers import is_assistant
from antahkarana.memory.time.timeline import occurrences
from antahkarana.models.memory import events
from antahkarana.models.memory.events import Turn
from antahkarana.reading.days import Days, Period
from antahkarana.reading.sentences import Span

QUOTE = 150
LINE = 35
"""About what a line takes besides its quote."""
SUBSTANTIAL = 60
"""Where there is a choice, a shorter turn is left out, as is the assistant's."""
T = TypeVar("T")


class Pick(NamedTuple):
    day: date
    memory_id: str
    size: int
    span: Span | None = None
    """The sentence of an event. Without one, the memory was said in the period."""


class Picks(NamedTuple):
    days: Days
    picks: Sequence[Pick]
    """In the order of their days."""


def choose(
    db: Connection, realms: Sequence[str], period: Period, now: datetime, room: int
) -> Picks:
    """Of a period's readings, take the first in which there is anything."""
    for days in period.readings:
        happening = _happening(db, realms, days) if period.of_events else []
        picks = _spread(happening, room)
        if period.of_talk:
            known = {pick.memory_id for pick in picks}
            turns = events.said_between(db, realms, *days.moments(now.tzinfo))
            left = room - sum(pick.size for pick in picks)
            picks += _said([turn for turn in turns if turn.memory_id not in known], now, left)
        if picks:
            return Picks(days, sorted(picks, key=lambda pick: pick.day))
    return Picks(period.readings[0], [])


def _happening(db: Connection, realms: Sequence[str], days: Days) -> list[Pick]:
    """An event that is far vaguer than the period, as "next year" is for a week, is not of it."""
    longest = 7 * (days.last - days.first).days + 14
    picks: dict[tuple[str, int], Pick] = {}
    for event, own in occurrences(events.between(db, realms, days.first, days.last), days):
        if (own.last - own.first).days <= longest:
            pick = Pick(
                own.first, event.memory_id, len(event.text) + 2 * LINE, (event.start, event.stop)
            )
            picks.setdefault((event.memory_id, event.start), pick)
    return list(picks.values())


def _said(turns: Sequence[Turn], now: datetime, room: int) -> list[Pick]:
    """Give each day about the same room, so that one long conversation can't take it all."""
    picks = [
        Pick(
            turn.occurred_at.astimezone(now.tzinfo).date(),
            turn.memory_id,
            LINE + min(turn.length, QUOTE),
        )
        for turn in turns
    ]
    minor = {
        turn.memory_id for turn in turns if turn.length < SUBSTANTIAL or is_assistant(turn.speaker)
    }
    by_day = [list(day) for _, day in groupby(picks, lambda pick: pick.day)]
    queues = [
        sorted(_interleaved(day), key=lambda pick: pick.memory_id in minor)
        for day in _interleaved(by_day)
    ]
    rounds = range(max(map(len, queues), default=0))
    chosen = set(_within([queue[n] for n in rounds for queue in queues if queue[n : n + 1]], room))
    return [pick for pick in picks if pick in chosen]


def _spread(picks: Sequence[Pick], room: int) -> list[Pick]:
    chosen = set(_within(_interleaved(picks), room))
    return [pick for pick in picks if pick in chosen]


def _within(picks: Sequence[Pick], room: int) -> list[Pick]:
    return [pick for pick in picks if (room := room - pick.size) >= 0]


def _interleaved(items: Sequence[T]) -> list[T]:
    """Order items so that any first few are spread evenly: by their places' bits, reversed."""
    return [items[n] for n in sorted(range(len(items)), key=lambda n: f"{n:016b}"[::-1])]
