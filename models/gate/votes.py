"""What each person said to a run's ask."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy import Connection, ForeignKey, Identity, any_, delete, false, insert, select, update
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.result import GivenAnswer
from antahkarana.models.db.base import BigInt, CreatedAt, Row, among, fetch_all, fetch_one, id_array
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.runs.runs import RunRow


class VoteRow(Row):
    __tablename__ = "votes"

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    run_id: Mapped[UUID] = mapped_column(ForeignKey(RunRow.id, ondelete="CASCADE"), index=True)
    answered_by: Mapped[str]
    approved: Mapped[bool]
    reason: Mapped[str | None]
    covers: Mapped[list[str]] = mapped_column(comment="Keys of the objections that it answers.")
    edited: Mapped[bool]
    void: Mapped[bool] = mapped_column(server_default=false())
    answered_at: Mapped[CreatedAt]
    via: Mapped[str | None] = mapped_column(comment="The key that answered for them.")
    standing_id: Mapped[UUID | None]
    escalated: Mapped[list[str]] = mapped_column(
        server_default="{}", comment="The groups to which the ask had been escalated by then."
    )


_ADD = Prepared(insert(VoteRow).returning(VoteRow))
_OF_RUNS = Prepared(
    select(VoteRow).where(VoteRow.run_id == any_(id_array("runs"))).order_by(VoteRow.id)
)


def add(
    db: Connection,
    run_id: UUID,
    by: str,
    *,
    approved: bool,
    reason: str | None,
    covers: Sequence[str],
    edited: bool = False,
    via: str | None = None,
    standing_id: UUID | None = None,
    escalated: Sequence[str] = (),
) -> VoteRow:
    """Store a vote. One with an edit voids the votes before it."""
    if edited:
        db.execute(update(VoteRow).filter_by(run_id=run_id).values(void=True))
    vote = {"answered_by": by, "approved": approved, "reason": reason, "edited": edited}
    how = {"via": via, "standing_id": standing_id, "escalated": list(escalated)}
    return fetch_one(db, VoteRow, _ADD, vote | how | {"run_id": run_id, "covers": list(covers)})


def of_runs(db: Connection, run_ids: Sequence[UUID]) -> list[VoteRow]:
    """Return the votes on these runs, oldest first."""
    return fetch_all(db, VoteRow, _OF_RUNS, {"runs": run_ids})


def set_covers(db: Connection, vote_id: int, covers: Sequence[str]) -> None:
    db.execute(update(VoteRow).filter_by(id=vote_id).values(covers=list(covers)))


def blank(db: Connection, run_ids: Sequence[UUID]) -> None:
    db.execute(update(VoteRow).where(among(VoteRow.run_id, run_ids)).values(reason=None))


def erase(db: Connection, run_ids: Sequence[UUID]) -> None:
    db.execute(delete(VoteRow).where(among(VoteRow.run_id, run_ids)))


def as_given(row: VoteRow) -> GivenAnswer:
    fields = vars(row) | {"by": row.answered_by, "at": row.answered_at}
    fields["standing_approval_id"] = row.standing_id and str(row.standing_id)
    return GivenAnswer.model_validate(fields, extra="ignore")
