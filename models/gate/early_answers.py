"""What people said of an action in the app itself, which `record_answer` passes on.

Take the action's `reservations.lock` before recording an answer, using one or asking for one.

An answer stands until its `until`. Its row stays after that: a yes so that a second delivery of it
is known for one, and a no so that what was proposed before it can't be claimed.
"""

from datetime import datetime, timedelta

from sqlalchemy import (
    Connection,
    Identity,
    Index,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.request import Action
from antahkarana.models.db.base import BigInt, CreatedAt, Row, fetch_all
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.runs.runs import RunRow


class AnswerRow(Row):
    __tablename__ = "early_answers"
    __table_args__ = (
        Index(None, "realm", "fingerprint"),
        {"comment": "What people said of an action in the app itself."},
    )

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    realm: Mapped[str]
    fingerprint: Mapped[bytes]
    approved: Mapped[bool]
    answered_by: Mapped[str]
    answered_at: Mapped[CreatedAt]
    until: Mapped[datetime]
    reason: Mapped[str | None]
    likeness: Mapped[bytes | None]


_IS_ACTIVE = AnswerRow.until > func.clock_timestamp()
# A yes is for exactly one action. A no is also for every other spelling of it.
_APPLIES = (AnswerRow.realm == bindparam("in_realm")) & (
    (AnswerRow.fingerprint == bindparam("exact"))
    | (~AnswerRow.approved & (AnswerRow.likeness == bindparam("alike")))
)
_ENDING = (
    update(AnswerRow)
    .filter_by(realm=bindparam("in_realm"), fingerprint=bindparam("exact"))
    .where(_IS_ACTIVE)
    .values(until=func.clock_timestamp())
)
_END = Write(used_up=_ENDING)
_STANDING = Prepared(select(AnswerRow).where(_APPLIES, _IS_ACTIVE).order_by(AnswerRow.id))


def add(
    db: Connection,
    realm: str,
    action: Action,
    *,
    approved: bool,
    by: str,
    reason: str | None,
    seconds: float,
    overrules: bool,
) -> None:
    """Store an answer for `seconds`, in place of the same person's earlier one. If it `overrules`,
    other people's opposite answers end too."""
    replaced = AnswerRow.answered_by == by
    ended = replaced | (AnswerRow.approved != approved) if overrules else replaced
    db.execute(_ENDING.where(ended), {"in_realm": realm, "exact": action.fingerprint})
    until = func.clock_timestamp() + timedelta(seconds=seconds)
    answer = {"approved": approved, "answered_by": by, "reason": reason, "until": until}
    about = {"realm": realm, "fingerprint": action.fingerprint, "likeness": action.likeness}
    db.execute(insert(AnswerRow).values(**about, **answer))


def active(db: Connection, realm: str, action: Action) -> list[AnswerRow]:
    """Return the answers to an action that still stand, oldest first."""
    about = {"in_realm": realm, "exact": action.fingerprint, "alike": action.likeness}
    return fetch_all(db, AnswerRow, _STANDING, about)


def end_active(db: Connection, realm: str, action: Action) -> None:
    """End the answers to exactly this action. A no to another spelling of it stands."""
    _END.defer(db, {"in_realm": realm, "exact": action.fingerprint})


def said_yes_since(
    db: Connection, realm: str, fingerprint: bytes, by: str, since: datetime
) -> bool:
    yes = select(AnswerRow.id).filter_by(
        realm=realm, fingerprint=fingerprint, answered_by=by, approved=True
    )
    return bool(db.scalar(select(yes.where(AnswerRow.answered_at >= since).exists())))


def drop_before(db: Connection, cutoff: datetime) -> None:
    """Delete old answers, except those that could apply to a run that is still kept."""
    earlier_runs = select(RunRow.id).where(
        RunRow.realm == AnswerRow.realm, RunRow.created_at < AnswerRow.until
    )
    db.execute(delete(AnswerRow).where(AnswerRow.until < cutoff, ~earlier_runs.exists()))
