"""Karma's ledger: what each run proposed, its verdict, its one claim and its outcome."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from sqlalchemy import (
    Boolean,
    CheckConstraint,
    Connection,
    ForeignKey,
    Index,
    Uuid,
    bindparam,
    case,
    delete,
    false,
    func,
    select,
    text,
    update,
)
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.names import Outcome
from antahkarana.contracts.result import LedgerEntry
from antahkarana.models.admin import tenants, versions
from antahkarana.models.audit import audit
from antahkarana.models.db.base import (
    SCHEMA,
    CreatedAt,
    Id,
    Row,
    Values,
    among,
    as_parameters,
    equal_to,
    fetch_all,
    fetch_first,
    fetch_one,
    lock,
    lock_id,
)
from antahkarana.models.db.prepared import Prepared, Write
from antahkarana.models.gate import halts
from antahkarana.models.runs.runs import RunRow


class LedgerRow(Row):
    __tablename__ = "ledger"
    __table_args__ = (
        CheckConstraint(
            "claimed_at IS NULL OR claimable_until IS NOT NULL", "ledger_claim_allowed"
        ),
        CheckConstraint("outcome IS NULL OR claimed_at IS NOT NULL", "ledger_outcome_claimed"),
        Index(
            "ledger_actions", "realm", "action", "id", postgresql_where=text("action IS NOT NULL")
        ),
        Index("ledger_latest", "realm", "id", postgresql_where=text("action IS NOT NULL")),
        Index(
            "ledger_of_tenant",
            text(tenants.FIRST_PART),
            "run_id",
            postgresql_where=text("action IS NOT NULL"),
        ),
        Index("ledger_twins", "realm", "likeness", postgresql_where=text("action IS NOT NULL")),
        Index(
            "ledger_lessons", "realm", "action", "id", postgresql_where=text("lesson IS NOT NULL")
        ),
        Index(
            "ledger_done",
            "realm",
            "claimed_at",
            "run_id",
            postgresql_where=text("claimed_at IS NOT NULL"),
        ),
        Index("ledger_rollbacks", "id", postgresql_where=text("rollback = 'open'")),
        Index(
            "ledger_unreported",
            "claimed_at",
            postgresql_where=text("claimed_at IS NOT NULL AND outcome IS NULL"),
        ),
        Index(
            "ledger_troubles",
            "agent",
            "reported_at",
            postgresql_where=text("regret OR outcome = 'failure'"),
        ),
        Index(
            "ledger_reports",
            "agent",
            "reported_at",
            postgresql_where=text("reported_at IS NOT NULL"),
        ),
    )

    run_id: Mapped[UUID] = mapped_column(
        ForeignKey(RunRow.id, ondelete="CASCADE"), primary_key=True
    )
    id: Mapped[Id]
    realm: Mapped[str]
    agent: Mapped[str]
    action: Mapped[str | None]
    fingerprint: Mapped[bytes | None]
    verdict: Mapped[str]
    created_at: Mapped[CreatedAt]
    claimable_until: Mapped[datetime | None]
    claimed_at: Mapped[datetime | None]
    refusal: Mapped[str | None]
    outcome: Mapped[str | None]
    reported_at: Mapped[datetime | None]
    regret: Mapped[bool] = mapped_column(server_default=false())
    lesson: Mapped[str | None]
    rollback: Mapped[str | None]
    likeness: Mapped[bytes | None] = mapped_column(comment="Of the arguments in normal form.")


class NewEntry(NamedTuple):
    run_id: UUID
    realm: str
    agent: str
    action: str | None
    verdict: str
    fingerprint: bytes | None = None
    claimable_until: datetime | None = None
    likeness: bytes | None = None
    entry_id: UUID | None = None


class ClaimState(NamedTuple):
    """All that a claim is decided on. The request is missing only if the run isn't `unclaimed`."""

    unclaimed: bool
    text: str
    request: dict[str, Any]
    fresh_facts: dict[str, Any] | None
    policy_id: int | None
    tuning_id: int | None
    tenant_id: int | None
    also_realms: list[str] | None
    yeses: list[dict[str, Any]] | None
    """The approvals, each with the fields of a `Yes`."""
    rejected_by: list[str]
    any_halt: bool
    """Whether a halt stands against anything at all."""
    allowed_under: list[int | None]
    """The policy and the tenant's settings that allowed the action."""
    claimable_until: datetime | None
    now: datetime

    def is_same(self, other: "ClaimState | None") -> bool:
        return other is not None and self == other._replace(now=self.now)


class EarlierActions(NamedTuple):
    went_well: list[bool]
    pending: list[str]
    lessons: list[str]


class Names(NamedTuple):
    agent: str
    action: str


class RealmReports(NamedTuple):
    here: bool
    owner: str
    reports: int
    bad: int
    first_bad: datetime | None


_new = insert(LedgerRow).values(
    id=func.coalesce(bindparam("entry_id", type_=Uuid), func.antahkarana.new_id())
)
_RECORD = Write(
    "charges",
    ledger_entry=_new.on_conflict_do_update(
        index_elements=["run_id"],
        set_={
            "verdict": _new.excluded.verdict,
            "claimable_until": _new.excluded.claimable_until,
            "fingerprint": func.coalesce(_new.excluded.fingerprint, LedgerRow.fingerprint),
            "likeness": func.coalesce(_new.excluded.likeness, LedgerRow.likeness),
        },
    ),
)
_PRECEDENTS = Prepared("""
    WITH alike AS (
        SELECT id, run_id, verdict, claimable_until, claimed_at, outcome, reported_at, regret
        FROM antahkarana.ledger
        WHERE realm = :realm AND action = :action AND run_id != :run ORDER BY id DESC LIMIT 200
    )
    SELECT
        ARRAY(SELECT NOT regret AND outcome = 'success' FROM alike
              WHERE (regret OR outcome != 'unknown') AND reported_at > now() - interval '30 days'
              ORDER BY reported_at DESC LIMIT 10) AS went_well,
        ARRAY(SELECT run_id::text FROM alike WHERE outcome IS NULL AND (claimed_at IS NOT NULL
              OR claimable_until > now() OR verdict = 'awaiting_approval')
              ORDER BY id DESC LIMIT 5) AS pending,
        ARRAY(SELECT run_id::text FROM antahkarana.ledger
              WHERE realm = :realm AND action = :action AND lesson IS NOT NULL
              ORDER BY id DESC LIMIT 3) AS lessons
""")
_CLAIM_STATE = Prepared(f"""
    SELECT r.status = 'completed' AND r.erased_at IS NULL AND l.claimed_at IS NULL
           AND l.claimable_until IS NOT NULL AS unclaimed,
        c.text, c.request, c.fresh_facts,
        {versions.POLICY_ID} AS policy_id, {versions.TUNING_ID} AS tuning_id,
        {tenants.settings_id("r.realm")} AS tenant_id, r.also_realms,
        (SELECT json_agg(json_build_object('by', answered_by, 'covers', covers,
            'escalated', escalated, 'standing_id', standing_id) ORDER BY id)
         FROM antahkarana.votes WHERE run_id = r.id AND approved AND NOT void) AS yeses,
        ARRAY(SELECT answered_by FROM antahkarana.early_answers
         WHERE realm = l.realm AND (likeness = l.likeness OR fingerprint = l.fingerprint)
         AND NOT approved AND until > r.created_at ORDER BY id) AS rejected_by,
        {halts.ANY_STANDING} AS any_halt,
        ARRAY[r.policy_id, r.tenant_id] AS allowed_under, l.claimable_until,
        clock_timestamp() AS now
    FROM antahkarana.runs r LEFT JOIN antahkarana.contents c ON c.run_id = r.id
    LEFT JOIN antahkarana.ledger l ON l.run_id = r.id WHERE r.id = :run
""")
_CLAIM = Write(
    "charges",
    claimed="""
        UPDATE antahkarana.ledger SET claimed_at = clock_timestamp(), refusal = NULL
        WHERE run_id = :run""",
)
_GET = Prepared(select(LedgerRow).where(LedgerRow.run_id == bindparam("run")))
_GET_LOCKED = Prepared(
    select(LedgerRow)
    .join_from(RunRow, LedgerRow)
    .where(RunRow.id == bindparam("run"))
    .with_for_update(of=[RunRow, LedgerRow])
)
_REPORT = Prepared(
    update(LedgerRow)
    .where(LedgerRow.run_id == bindparam("run"))
    .values(
        claimed_at=func.coalesce(LedgerRow.claimed_at, func.now()),
        reported_at=case(
            (bindparam("is_news", type_=Boolean), func.now()), else_=LedgerRow.reported_at
        ),
    )
    .returning(LedgerRow),
    carries=True,
)
_CLAIMS_LOCK = "claims"
_LOCK_FOR_CLAIM = Prepared(f"""
    SELECT pg_advisory_xact_lock_shared(hashtextextended('{SCHEMA}:{_CLAIMS_LOCK}', 0)),
        pg_advisory_xact_lock_shared(
            hashtextextended('{SCHEMA}:{_CLAIMS_LOCK}:' || split_part(realm, '/', 1), 0))
    FROM antahkarana.runs WHERE id = :run FOR UPDATE
""")
_RECENT_REPORTS = Prepared(f"""
    SELECT realm = :realm AS here, {tenants.owner_of("realm")} AS owner,
           count(*) AS reports, count(*) FILTER (WHERE bad) AS bad,
           min(reported_at) FILTER (WHERE bad) AS first_bad
    FROM (SELECT realm, reported_at, regret OR outcome = 'failure' AS bad FROM antahkarana.ledger
          WHERE agent = :agent AND reported_at > now() - :window) recent
    WHERE EXISTS (SELECT FROM antahkarana.ledger WHERE agent = :agent
                  AND reported_at > now() - :window AND (regret OR outcome = 'failure'))
    GROUP BY realm
""")


def record(db: Connection, entry: NewEntry) -> None:
    """Write a run's entry, or give it the verdict and the edited action of a new pass."""
    _RECORD.defer(db, entry._asdict())


def get(db: Connection, run_id: UUID) -> LedgerRow | None:
    return fetch_first(db, LedgerRow, _GET, {"run": run_id})


def get_locked(db: Connection, run_id: UUID) -> LedgerRow | None:
    """Lock a run and then its entry, if it has one."""
    return fetch_first(db, LedgerRow, _GET_LOCKED, {"run": run_id})


def change(db: Connection, run_id: UUID, values: Values) -> LedgerRow:
    changed = update(LedgerRow).filter_by(run_id=run_id).values(as_parameters(values))
    return fetch_one(db, LedgerRow, changed.returning(LedgerRow))


def report(db: Connection, run_id: UUID, changes: dict[str, Any], *, is_news: bool) -> LedgerRow:
    """Store an outcome. An unclaimed action counts as claimed now, and news as reported now."""
    parameters = changes | {"run": run_id, "is_news": is_news}
    return fetch_one(db, LedgerRow, _REPORT, parameters)


def claim_state(db: Connection, run_id: UUID) -> ClaimState | None:
    """Read what a claim is decided on. A no counts if it stood at any time since the proposal."""
    return fetch_first(db, ClaimState, _CLAIM_STATE, {"run": run_id})


def lock_for_claim(db: Connection, run_id: UUID) -> None:
    """Lock the run, and keep `pause_claims` waiting until this transaction ends."""
    _LOCK_FOR_CLAIM.run(db, {"run": run_id})


def pause_claims_of(db: Connection, tenant: str) -> None:
    """As `pause_claims`, for one tenant alone. The policy too stays as it is meanwhile."""
    db.execute(select(func.pg_advisory_xact_lock_shared(lock_id(_CLAIMS_LOCK))))
    lock(db, f"{_CLAIMS_LOCK}:{tenant}")


def pause_claims(db: Connection) -> None:
    """Wait for the claims under way, and hold new ones back until this transaction ends."""
    lock(db, _CLAIMS_LOCK)


def withdraw(db: Connection, run_ids: Sequence[UUID], refusal: str) -> int:
    """End the time in which these runs' actions can be claimed. Returns how many could be."""
    unclaimed = (
        among(LedgerRow.run_id, run_ids)
        & LedgerRow.claimed_at.is_(None)
        & (LedgerRow.claimable_until > func.now())
    )
    ended = update(LedgerRow).where(unclaimed).values(claimable_until=func.now(), refusal=refusal)
    return db.execute(ended).rowcount


def claim(db: Connection, run_id: UUID) -> None:
    """Store the claim of an action that was found claimable under `lock_for_claim`."""
    _CLAIM.defer(db, {"run": run_id})


def precedents(db: Connection, run_id: UUID, realm: str, action: str) -> EarlierActions:
    """How this action lately ended in the realm, which are under way, and which left a lesson."""
    parameters = {"run": run_id, "realm": realm, "action": action}
    return fetch_one(db, EarlierActions, _PRECEDENTS, parameters)


def recent_reports(db: Connection, agent: str, realm: str, seconds: float) -> list[RealmReports]:
    """An agent's latest reports by realm, if any of them was a failure or a regret."""
    parameters = {"agent": agent, "realm": realm, "window": timedelta(seconds=seconds)}
    return fetch_all(db, RealmReports, _RECENT_REPORTS, parameters)


def recent_names(db: Connection, realm: str | None) -> list[Names]:
    """The agents and actions of the latest proposals."""
    latest = select(LedgerRow.agent, LedgerRow.action).where(
        LedgerRow.action.is_not(None), *tenants.within(db, LedgerRow.realm, realm)
    )
    rows = latest.order_by(LedgerRow.run_id.desc()).limit(10_000).subquery()
    return fetch_all(db, Names, select(rows).distinct())


def lessons(db: Connection, run_ids: Sequence[str]) -> list[str]:
    rows = select(LedgerRow.lesson).where(among(LedgerRow.run_id, map(UUID, run_ids)))
    return [lesson for lesson in db.scalars(rows.order_by(LedgerRow.id.desc())) if lesson]


def mark_unreported(db: Connection, seconds: float) -> int:
    late = LedgerRow.outcome.is_(None) & (
        LedgerRow.claimed_at < func.now() - timedelta(seconds=seconds)
    )
    marked = update(LedgerRow).where(late).values(outcome=Outcome.UNKNOWN)
    entries = fetch_all(db, LedgerRow, marked.returning(LedgerRow))
    for entry in entries:
        facts = {"outcome": Outcome.UNKNOWN, "regret": entry.regret, "reported": False}
        add_to_audit_log(db, EntryKind.OUTCOME, entry, facts)
    return len(entries)


def add_to_audit_log(
    db: Connection,
    kind: EntryKind,
    entry: LedgerRow,
    facts: dict[str, object] | None = None,
    details: dict[str, object] | None = None,
) -> None:
    facts = {"agent": entry.agent, "action": entry.action} | (facts or {})
    audit.add(db, kind, realm=entry.realm, run_id=entry.run_id, facts=facts, details=details)


def recent(
    db: Connection, realm: str | None, limit: int, before: UUID | None, filters: Values
) -> list[LedgerRow]:
    """The newest entries that have an action."""
    actions = select(LedgerRow).where(LedgerRow.action.is_not(None), *equal_to(filters))
    actions = actions.where(*tenants.within(db, LedgerRow.realm, realm))
    if before:
        actions = actions.where(LedgerRow.run_id < before)
    return fetch_all(db, LedgerRow, actions.order_by(LedgerRow.run_id.desc()).limit(limit))


def blank(db: Connection, run_ids: Sequence[UUID]) -> None:
    """Drop the app's own words: the lessons, and the reasons for withdrawals."""
    refusal = func.regexp_replace(LedgerRow.refusal, "^(It was withdrawn): .*", r"\1.")
    rows = update(LedgerRow).where(LedgerRow.run_id.in_(run_ids))
    db.execute(rows.values(lesson=None, refusal=refusal))


def erase(db: Connection, run_ids: Sequence[UUID]) -> None:
    db.execute(delete(LedgerRow).where(among(LedgerRow.run_id, run_ids)))


def as_entry(row: LedgerRow) -> LedgerEntry:
    fields = vars(row) | {"id": str(row.id), "trace_id": str(row.run_id)}
    return LedgerEntry.model_validate(fields, extra="ignore")
