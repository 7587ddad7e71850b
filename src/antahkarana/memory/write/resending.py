"""Which of a chat's messages are new, when an app may send all of it, its end or one turn.

A message with a time is known by that time. One without is known by its words, unless it comes
after the last message that we have: then the same words have been said again.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import Enum, auto

from sqlalchemy import Connection

from antahkarana.contracts.memory import Form, Origin
from antahkarana.memory import lifecycle
from antahkarana.memory.speakers import is_assistant
from antahkarana.memory.write.drafts import Draft
from antahkarana.models.memory import contradictions, memories, tombstones
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.tombstones import CLOCK_SKEW, TombstoneRow


class Standing(Enum):
    NEW = auto()
    RESTATED = auto()
    """It is new, and a memory may have its words already."""
    STORED = auto()
    FORGOTTEN = auto()


def tell_old_from_new(db: Connection, drafts: Sequence[Draft]) -> list[Standing]:
    """Give each message of one call its standing."""
    note = drafts[0].note
    known = [stored_as(db, draft) for draft in drafts]
    # A chat that is sent under a new session's name is still known by its other messages.
    sessions = {note.session, *(row.session for row in known if row and row.form != Form.FILLER)}
    forgotten: dict[bytes, list[TombstoneRow]] = defaultdict(list)
    for tombstone in tombstones.find(db, [note.realm], [draft.wording for draft in drafts]):
        forgotten[tombstone.wording].append(tombstone)

    users = [draft for draft in drafts if not is_assistant(draft.note.speaker)]

    def is_forgotten(draft: Draft) -> bool:
        """One turn in another session is new. Several are a chat that is being sent again."""
        said_at = draft.note.occurred_at
        return any(
            tombstone.covers(said_at)
            if said_at
            else note.session is None or len(users) > 1 or tombstone.session in sessions
            for tombstone in forgotten[draft.wording]
        )

    latest = memories.last_said_by_user(db, note.realm, note.session)
    end = _end_of_known(drafts, latest, forgotten)
    is_one_turn = len(users) == 1 and (
        latest.wording != users[0].wording
        if latest
        else _is_disputed(db, known[drafts.index(users[0])])
    )
    starts_session = latest is None and not any(known)

    def standing(place: int, draft: Draft) -> Standing:
        may_restate = not (draft.note.occurred_at or is_assistant(draft.note.speaker))
        if may_restate and end is not None and place > end:
            return Standing.RESTATED
        tombstones_of = forgotten[draft.wording]
        has_moved_on = latest and all(row.stated_at < latest.stated_at for row in tombstones_of)
        is_said_anew = may_restate and is_one_turn and has_moved_on
        if known[place] is None and is_forgotten(draft) and not is_said_anew:
            return Standing.FORGOTTEN
        if may_restate and (is_one_turn or starts_session):
            return Standing.RESTATED
        return Standing.STORED if known[place] else Standing.NEW

    return [standing(place, draft) for place, draft in enumerate(drafts)]


def is_forgotten_resend(db: Connection, draft: Draft) -> bool:
    """Whether a run's message is a forgotten one, known by its time, or sent with a new action."""
    note = draft.note
    if not (note.occurred_at or (note.session and draft.origin is Origin.PROPOSAL)):
        return False
    return any(
        row.covers(note.occurred_at) if note.occurred_at else row.session == note.session
        for row in tombstones.find(db, [note.realm], [draft.wording])
    )


def stored_as(db: Connection, draft: Draft) -> MemoryRow | None:
    """The memory that has a message's words. The loop may have stored it, perhaps with no speaker,
    session or time."""
    note = draft.note

    def is_same(row: MemoryRow) -> bool:
        if is_assistant(note.speaker) and row.form != Form.FILLER:
            return True
        if row.speaker not in (note.speaker, "user", None):
            return False
        in_session = row.session in (note.session, None) or note.session is None
        if note.occurred_at is None:
            return in_session or (row.form != Form.FILLER and lifecycle.is_in_recall(row))
        had_no_time = abs(row.occurred_at - row.created_at) < CLOCK_SKEW
        was_heard_since = had_no_time and note.occurred_at <= row.stated_at + CLOCK_SKEW
        return row.occurred_at == note.occurred_at or (in_session and was_heard_since)

    rows = memories.with_wording(db, note.realm, draft.wording, note.session)
    return next(filter(is_same, rows), None)


def _is_disputed(db: Connection, memory: MemoryRow | None) -> bool:
    """Whether a later statement contradicts it, so that saying it again is news."""
    pairs = contradictions.involving(db, [memory.position] if memory else [])
    ordered = (lifecycle.older_and_newer(db, pair) for pair in pairs)
    return any(rows and memory and rows[0].id == memory.id for rows in ordered)


def _end_of_known(
    drafts: Sequence[Draft],
    latest: MemoryRow | None,
    forgotten: Mapping[bytes, Sequence[TombstoneRow]],
) -> int | None:
    """The place of the session's last message, stored or forgotten, if the call has it."""
    session = drafts[0].note.session
    heard = [row for rows in forgotten.values() for row in rows if row.session == session]
    candidates: list[MemoryRow | TombstoneRow] = [*heard, latest] if latest else [*heard]
    if (last := max(candidates, key=lambda row: row.stated_at, default=None)) is None:
        return None
    places = [place for place, draft in enumerate(drafts) if draft.wording == last.wording]
    times = max(1, last.observations)
    return places[times - 1] if len(places) >= times else None
