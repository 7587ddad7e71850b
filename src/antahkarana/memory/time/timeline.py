"""A realm's events, in the order in which they happen."""

from collections.abc import Sequence
from datetime import date

import numpy as np
from pgvector import HalfVector

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.memory import Event
from antahkarana.contracts.person import Subject
from antahkarana.memory.person.changes import Changes
from antahkarana.memory.service import MemoryService
from antahkarana.models.db.base import clock
from antahkarana.models.memory import events, sentences
from antahkarana.models.memory.events import StoredEvent
from antahkarana.reading.days import Days, Repeat

MAX_CHANGES = 300
MAX_LISTED = 5_000
MAX_YEARS = 10
"""Over a longer range, an event that repeats is listed only once."""
_ALWAYS = Days(date(2, 1, 1), date(9990, 1, 1))


def timeline(
    memory: MemoryService, realm: str, since: date | None, until: date | None
) -> list[Event]:
    period = Days(since or _ALWAYS.first, min(until or date.max, _ALWAYS.last))
    if since and until and since > until:
        raise InvalidInput("since is after until.")
    with memory.database.begin() as db:
        today = clock(db).date()
        stored = events.between(db, [realm], period.first, period.last)
        ids = {event.memory_id for event in stored}
        needs = HalfVector(np.zeros(len(Subject)))
        told = sentences.matching(
            db, realm, None, needs=needs, changes=MAX_CHANGES, of_memories=ids
        )
    if not stored:
        return []
    changes = Changes(told, memory.encoder.scale_if_up())
    return [
        Event(
            text=event.text,
            memory_id=event.memory_id,
            speaker=event.speaker,
            source=event.provenance,
            said_at=event.stated_at,
            first=days.first,
            last=days.last,
            repeats=event.repeat,
            changed_by=next(
                (
                    each.memory_id
                    for each in changes.after(event.memory_id, [(event.start, event.stop)])
                ),
                None,
            ),
        )
        for event, days in occurrences(stored, period, since or min(today, period.last))[
            :MAX_LISTED
        ]
    ]


def occurrences(
    stored: Sequence[StoredEvent], period: Days, next_from: date | None = None
) -> list[tuple[StoredEvent, Days]]:
    """Return each time that an event meets a period, in order. In a period without an end, one
    that repeats has only its next time."""
    is_open = (period.last - period.first).days > 366 * MAX_YEARS
    found = []
    for event in stored:
        days = Days(event.first, event.last, Repeat(event.repeat) if event.repeat else None)
        if is_open:
            times = [days.next_from(next_from or period.first)]
            times = times if times[0].meets(period) else [days]
        else:
            times = days.times_in(period)
        found += [(event, each) for each in times if each.meets(period)]
    return sorted(found, key=lambda pair: (*pair[1][:2], pair[0].stated_at, pair[0].start))
