"""The days that memories tell of, and what was said in a period.

An event points at a sentence of its memory, holds no words, and leaves the index with that memory.
"""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from pydantic_core import to_json
from sqlalchemy import Connection, Index, Text, cast, delete, func, select
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.memory import Form, Kind, Origin
from antahkarana.models.db.base import Row, among, fetch_all
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.memory.memories import IS_PIECE, MemoryPosition, MemoryRow
from antahkarana.models.memory.memory_filters import IS_CURRENT

MAX_EVENTS = 2_000
MAX_TURNS = 5_000


class EventRow(Row):
    __tablename__ = "events"
    __table_args__ = (Index(None, "realm", "last"),)

    position: Mapped[MemoryPosition]
    phrase: Mapped[int] = mapped_column(primary_key=True, comment="Where its date starts.")
    start: Mapped[int]
    stop: Mapped[int]
    realm: Mapped[str]
    first: Mapped[date]
    last: Mapped[date]
    repeat: Mapped[str | None]


class NewEvent(NamedTuple):
    phrase: int
    start: int
    stop: int
    first: date
    last: date
    repeat: str | None


class StoredEvent(NamedTuple):
    memory_id: str
    start: int
    stop: int
    first: date
    last: date
    repeat: str | None
    text: str
    speaker: str | None
    provenance: str
    stated_at: datetime


class Turn(NamedTuple):
    memory_id: str
    occurred_at: datetime
    length: int
    speaker: str | None


_ADD = Write(
    new_events="""
        INSERT INTO antahkarana.events (position, realm, phrase, start, stop, first, last, repeat)
        SELECT :position, :realm, new.* FROM json_to_recordset(CAST(:events AS json))
        AS new (phrase int, start int, stop int, first date, last date, repeat text)
        ON CONFLICT DO NOTHING"""
)
_AROUND = Prepared("""
    SELECT found.* FROM unnest(CAST(:starts AS timestamptz[]), CAST(:stops AS timestamptz[]),
                               CAST(:firsts AS date[]), CAST(:lasts AS date[]))
                        period (start, stop, first, last),
    LATERAL ((SELECT position, false FROM antahkarana.memories
              WHERE realm = ANY(:realms) AND occurred_at BETWEEN period.start AND period.stop
              AND kind != 'document'
              ORDER BY occurred_at LIMIT :limit)
             UNION ALL
             (SELECT position, true FROM antahkarana.events e
              WHERE realm = ANY(:realms) AND e.last >= period.first AND e.first <= period.last
              AND e.last - e.first <= 31 + period.last - period.first
              ORDER BY e.last LIMIT :limit)) found
""")


def add(db: Connection, memory: MemoryRow, events: Sequence[NewEvent]) -> None:
    if events:
        rows = to_json([event._asdict() for event in events]).decode()
        _ADD.defer(db, {"position": memory.position, "realm": memory.realm, "events": rows})


def clear(db: Connection, positions: Sequence[int]) -> None:
    db.execute(delete(EventRow).where(among(EventRow.position, positions)))


def between(db: Connection, realms: Sequence[str], first: date, last: date) -> list[StoredEvent]:
    """Return the events of current memories that meet some days, or that repeat and so may. If
    there are too many, it is those that end last."""
    found = (
        select(
            cast(MemoryRow.id, Text),
            *(EventRow.start, EventRow.stop, EventRow.first, EventRow.last, EventRow.repeat),
            func.substr(MemoryRow.text, EventRow.start + 1, EventRow.stop - EventRow.start),
            *(MemoryRow.speaker, MemoryRow.provenance, MemoryRow.stated_at),
        )
        .join_from(EventRow, MemoryRow, MemoryRow.position == EventRow.position)
        .where(EventRow.realm.in_(realms), EventRow.first <= last, IS_CURRENT)
        .where((EventRow.last >= first) | EventRow.repeat.is_not(None))
    )
    return fetch_all(db, StoredEvent, found.order_by(EventRow.last.desc()).limit(MAX_EVENTS))


def said_between(
    db: Connection, realms: Sequence[str], start: datetime, stop: datetime
) -> list[Turn]:
    """Return the current memories of a stretch of time, in order, less the small talk."""
    said = select(
        cast(MemoryRow.id, Text),
        MemoryRow.occurred_at,
        func.octet_length(MemoryRow.text),
        MemoryRow.speaker,
    ).where(
        ~IS_PIECE,
        MemoryRow.realm.in_(realms),
        MemoryRow.occurred_at >= start,
        MemoryRow.occurred_at < stop,
    )
    told = said.where(
        IS_CURRENT,
        MemoryRow.form != Form.FILLER,
        MemoryRow.origin != Origin.CYCLE,
        MemoryRow.kind != Kind.SYMBOL,
    )
    ordered = told.order_by(MemoryRow.occurred_at, MemoryRow.position)
    return fetch_all(db, Turn, ordered.limit(MAX_TURNS))


def around(
    db: Connection,
    realms: Sequence[str],
    said: Sequence[tuple[datetime, datetime]],
    happening: Sequence[tuple[date, date]],
    limit: int,
) -> list[tuple[int, bool]]:
    """For each period, return some positions of what was said in it, and with True, of what
    happens in it."""
    starts, stops = map(list, zip(*said, strict=True))
    firsts, lasts = map(list, zip(*happening, strict=True))
    periods = {"starts": starts, "stops": stops, "firsts": firsts, "lasts": lasts}
    return _AROUND.run(db, periods | {"realms": list(realms), "limit": limit}).fetchall()


def still_ahead(db: Connection, positions: Sequence[int], today: date) -> set[int]:
    """Return those of these memories that tell of a day to come. A weekly habit may have ended."""
    ahead = select(EventRow.position).where(
        (EventRow.last >= today) | (EventRow.repeat == "yearly")
    )
    return set(db.scalars(ahead.where(among(EventRow.position, positions))))
