"""A memory's dates, as events to store and as remarks on a quote."""

from collections.abc import Sequence
from datetime import date

from antahkarana.memory.context.outlines import outline_of
from antahkarana.models.memory.events import NewEvent
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.base import Reading
from antahkarana.reading.days import Dated, Days, Repeat
from antahkarana.reading.sentences import Span
from antahkarana.reading.words import PASSAGE

MAX_REMARKS = 3


def events_of(reading: Reading, dates: Sequence[Dated]) -> list[NewEvent]:
    """A question that only names a day, as "What did I do last week?" does, is no event."""
    return [
        NewEvent(each.span[0], start, start + len(sentence.text[:PASSAGE]), *each.days)
        for sentence in (reading.sentences if dates else ())
        for each in dates
        if sentence.span[0] <= each.span[0] < sentence.span[1]
        and (sentence.tells or not type(reading)(sentence.text).question.looks_up)
        and (start := reading.text.index(sentence.text, sentence.span[0])) >= 0
    ]


def remarks(
    memory: MemoryRow, spans: Sequence[Span], today: date, *, only_relative: bool = False
) -> list[str]:
    """Return the days that some parts of a memory name, each with where it stands today."""
    found = [
        Days(date.fromordinal(first), date.fromordinal(last), Repeat(repeat) if repeat else None)
        for at, first, last, repeat, is_relative in outline_of(memory).dates
        for start, stop in spans
        if start <= at < stop and (is_relative or not only_relative)
    ]
    return [_described(days, today) for days in dict.fromkeys(found)][:MAX_REMARKS]


def _described(days: Days, today: date) -> str:
    first, last, repeat = days.next_from(today)
    if repeat:
        return f"{repeat}, next {first}"
    if first == last:
        name = str(first)
    elif (first, last) == Days.year_of(first)[:2]:
        name = str(first.year)
    elif (first, last) == Days.month_of(first)[:2]:
        name = str(first)[:7]
    else:
        name = f"{first} to {last}"
    now = "today" if first == last else "now"
    return f"{name}, {'past' if last < today else 'to come' if first > today else now}"
