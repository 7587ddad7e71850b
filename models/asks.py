"""Questions for a person, their answers, and the day's spending of attention."""

from collections.abc import Sequence
from datetime import date, timedelta
from uuid import UUID

from sqlalchemy import (
    ARRAY,
    Boolean,
    Column,
    Connection,
    Date,
    ForeignKey,
    Index,
    LargeBinary,
    Table,
    Text,
    bindparam,
    delete,
    func,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import insert

from antahkarana.models import runs
from antahkarana.models.base import Record, metadata, moment, stamp

table = Table(
    "asks",
    metadata,
    Column("run_id", ForeignKey(runs.table.c.id, ondelete="CASCADE"), primary_key=True),
    Column("realm", Text, nullable=False),
    Column("agent", Text, nullable=False),
    Column("fingerprint", LargeBinary),
    Column("reasons", ARRAY(Text), nullable=False),
    Column("objections", ARRAY(Text), nullable=False, comment="Keys of all that a yes lifts."),
    Column("recommended", Text, nullable=False),
    Column("admitted_on", Date, index=True, comment="The UTC day whose budget it spent."),
    stamp("asked_at"),
    Column("approved", Boolean),
    Column("answered_by", Text),
    moment("answered_at"),
    Index(None, "realm", "fingerprint"),
)

early_answers = Table(
    "early_answers",
    metadata,
    Column("realm", Text, primary_key=True),
    Column("fingerprint", LargeBinary, primary_key=True),
    Column("approved", Boolean, nullable=False),
    Column("answered_by", Text, nullable=False),
    moment("until", nullable=False),
    comment="Given in the app itself, before we asked. A yes answers one ask, and a no all.",
)

_ANSWERABLE = (
    table.c.approved.is_(None),
    func.cardinality(table.c.reasons) > 0,
    runs.table.c.wake_at.is_not(None),
    runs.table.c.expires_at > func.now(),
)
_EARLY_ANSWER = (
    select(early_answers)
    .filter_by(realm=bindparam("realm"), fingerprint=bindparam("fingerprint"))
    .where(early_answers.c.until > func.now())
)


def get(db: Connection, run_id: UUID) -> Record | None:
    return db.execute(select(table).filter_by(run_id=run_id)).first()


def put(db: Connection, run_id: UUID, **ask: object) -> None:
    added = insert(table).values(run_id=run_id, **ask)
    db.execute(added.on_conflict_do_update(index_elements=["run_id"], set_=ask))


def answer(db: Connection, run_id: UUID, approved: bool, by: str) -> Record:
    given = {"approved": approved, "answered_by": by, "answered_at": func.now()}
    return db.execute(update(table).filter_by(run_id=run_id).values(given).returning(table)).one()


def withdraw(db: Connection, run_id: UUID) -> None:
    """Leave an unanswered ask with nothing to approve, since the run no longer waits for it."""
    unanswered = update(table).filter_by(run_id=run_id, approved=None)
    db.execute(unanswered.values(reasons=[], objections=[]))


def spent(db: Connection, day: date, agent: str | None = None, realm: str | None = None) -> Record:
    """The day's admitted asks: in all, of an agent, and of that agent in a realm."""
    of_agent = table.c.agent == agent
    counts = select(
        func.count(),
        func.count().filter(of_agent),
        func.count().filter(of_agent, table.c.realm == realm),
    )
    return db.execute(counts.where(table.c.admitted_on == day)).one()


def waiting(db: Connection, limit: int, after: UUID | None = None, **equal: object) -> list[Record]:
    """The asks that can be answered, oldest first, each with its run's words."""
    run, content = runs.table.c, runs.contents.c
    found = (
        select(table, run.expires_at, run.status, content.text, content.request)
        .where(*(table.c[name] == value for name, value in equal.items() if value is not None))
        .join(runs.table, run.id == table.c.run_id)
        .join(runs.contents, content.run_id == run.id)
        .where(*_ANSWERABLE)
    )
    if after:
        found = found.where(table.c.run_id > after)
    return list(db.execute(found.order_by(table.c.run_id).limit(limit)))


def count_waiting(db: Connection) -> int:
    return db.execute(
        select(func.count()).select_from(table.join(runs.table)).where(*_ANSWERABLE)
    ).scalar_one()


def add_early_answer(db: Connection, seconds: float, **answer: object) -> None:
    until = func.now() + timedelta(seconds=seconds)
    db.execute(delete(early_answers).where(early_answers.c.until < func.now()))
    given = insert(early_answers).values(until=until, **answer)
    key = ["realm", "fingerprint"]
    db.execute(given.on_conflict_do_update(index_elements=key, set_=answer | {"until": until}))


def lately_answered(db: Connection, seconds: float, **equal: object) -> Record | None:
    recent = table.c.answered_at > func.now() - timedelta(seconds=seconds)
    return db.execute(select(table).filter_by(**equal).where(recent).limit(1)).first()


def early_answer(db: Connection, realm: str, fingerprint: bytes, *, use: bool) -> Record | None:
    """With `use`, a yes is used up."""
    key = {"realm": realm, "fingerprint": fingerprint}
    found = db.execute(_EARLY_ANSWER, key).first()
    if (
        found
        and found.approved
        and use
        and not db.execute(delete(early_answers).filter_by(**key)).rowcount
    ):
        return None  # a twin has just used it
    return found


def blank(db: Connection, run_ids: Sequence[UUID]) -> None:
    db.execute(update(table).where(table.c.run_id.in_(run_ids)).values(fingerprint=None))


def erase(db: Connection, realm: str) -> None:
    """The rows stay, without the realm's name, so that erasing refunds no budget."""
    db.execute(update(table).filter_by(realm=realm).values(realm="", answered_by=""))
    db.execute(delete(early_answers).filter_by(realm=realm))
