"""Listing and revoking standing approvals, and ending those that have lapsed."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.config.cache import PolicyCache
from antahkarana.contracts.result import Ask
from antahkarana.contracts.standing import StandingApproval
from antahkarana.contracts.tenants import first_part
from antahkarana.gate import standing
from antahkarana.gate.quorum import rule_of
from antahkarana.models.db.database import Database
from antahkarana.models.gate import standing_approvals
from antahkarana.models.gate.standing_approvals import StandingRow
from antahkarana.utils.parsing import not_found

LATELY_DAYS = 7


@dataclass(frozen=True)
class StandingService:
    database: Database
    policy_cache: PolicyCache

    def listed(
        self, realm: str | None, limit: int, offset: int, *, ended: bool
    ) -> list[StandingApproval]:
        with self.database.begin() as db:
            rows = standing_approvals.listed(db, realm, ended=ended, limit=limit, offset=offset)
            return [_as_approval(db, row) for row in rows]

    def revoke(self, standing_id: UUID, by: str) -> StandingApproval:
        """When this returns, no claim that rests on it can succeed."""
        with self.database.begin() as db:
            if (row := standing_approvals.get(db, standing_id)) is None:
                raise not_found("standing approval", standing_id)
            standing_approvals.lock(db, [row.realm])
            standing_approvals.end(db, [standing_id], by=by)
            return _as_approval(db, standing_approvals.get(db, standing_id) or row)

    def lately_approved(self, ask: Ask, by: str) -> list[dict[str, object]]:
        """The arguments with which a person has approved this action in the last week."""
        with self.database.begin() as db:
            found = standing_approvals.lately_approved(
                db, ask.realm, ask.action.name, by, LATELY_DAYS
            )
        return [arguments for arguments in found if arguments]

    def end_lapsed(self, tenant: str | None = None) -> None:
        """Record the lapses that a change of the policy or of a tenant has caused.

        Each use checks for itself. This keeps one from standing again if the change is undone.
        """
        with self.database.begin() as db:
            rows = standing_approvals.listed(db, tenant, ended=False, limit=None)
            parts = {first_part(row.realm) for row in rows}
            rulebooks = {part: self.policy_cache.for_realm(db, part) for part in parts}
        lapsed = [(row, standing.why_lapsed(rulebooks[first_part(row.realm)], row)) for row in rows]
        for because in {because for _, because in lapsed if because}:
            with self.database.begin() as db:
                ids = [row.id for row, own in lapsed if own == because]
                standing_approvals.end(db, ids, because=because)


def _as_approval(db: Connection, row: StandingRow) -> StandingApproval:
    amount, times = (
        standing.used(db, row.id, what, row.id) for what in (standing.AMOUNT, standing.USES)
    )
    fields = {
        "id": str(row.id),
        "rules": list(map(rule_of, row.rules)),
        "by": row.granted_by,
        "trace_id": str(row.granted_on),
        "used": amount if row.terms["sum"] else 0,
        "times_used": times,
    }
    return StandingApproval.model_validate(vars(row) | row.terms | fields, extra="ignore")
