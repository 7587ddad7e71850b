"""The asks that wait for a person, and their answers."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from antahkarana.client.facet import cursor, limited, named, realm_or_all
from antahkarana.client.runs import Runs
from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.names import MOVING, Status
from antahkarana.contracts.request import DEFAULT, Action, Request
from antahkarana.contracts.result import Answer, Ask
from antahkarana.contracts.values import parse, parse_id
from antahkarana.models import asks, progress, runs
from antahkarana.models.base import Record
from antahkarana.tasks.loading import load_row
from antahkarana.workers.guard.approval import OPTIONS, question

GRACE_SECONDS = 900
"""An answered run has at least this long to make its next pass before it expires."""


class Approvals(Runs):
    def approvals(
        self, realm: str | None = None, *, limit: int = 100, after: str | None = None
    ) -> list[Ask]:
        """The asks that wait for a person, oldest first."""
        with self._runtime.database.begin() as db:
            rows = asks.waiting(db, limited(limit), cursor(after), realm=realm_or_all(realm))
        return [_as_ask(row) for row in rows]

    def approve(self, trace_id: str, by: str) -> Answer:
        """Say yes, and resume the run. A second answer changes nothing, and returns the first."""
        return self._answer(parse_id(trace_id, "run"), True, named(by, "by"))

    def reject(self, trace_id: str, by: str) -> Answer:
        """Say no, which blocks the run. A second answer changes nothing, and returns the first."""
        return self._answer(parse_id(trace_id, "run"), False, named(by, "by"))

    def record_answer(
        self, action: Mapping[str, Any] | Action, *, approved: bool, by: str, realm: str = DEFAULT
    ) -> Answer | None:
        """Pass on what a person decided in your own app about exactly this action.

        It answers the oldest such ask that waits. If none does, it answers the next one, within
        the action's `valid_for`, and None is returned.
        """
        proposed, yes = parse(Action, action, "action"), parse(bool, approved, "approved")
        which = {"realm": named(realm, "realm"), "fingerprint": proposed.fingerprint}
        with self._runtime.database.begin() as db:
            if not (waiting := asks.waiting(db, 1, **which)):  # type: ignore[arg-type]
                policy = self._runtime.catalog.current(db).rulebook.policy
                seconds = policy.action(proposed.name).valid_for
                if same := asks.lately_answered(db, seconds, approved=yes, **which):
                    return _as_answer(same, first=False)  # a retry, and no yes to another action
                asks.add_early_answer(
                    db, seconds, approved=yes, answered_by=named(by, "by"), **which
                )
                return None
        return self._answer(waiting[0].run_id, yes, named(by, "by"))

    def _answer(self, run_id: UUID, approved: bool, by: str) -> Answer:
        with self._runtime.database.begin() as db:
            runs.get(db, run_id, lock=True)
            row, ask = load_row(db, run_id), asks.get(db, run_id)
            if ask and ask.approved is not None:
                return _as_answer(ask, first=False)
            if row.status not in MOVING:
                _check_answerable(row, ask)
                answer = asks.answer(db, run_id, approved, by)
                tickets = progress.resume(db, [run_id], grace=GRACE_SECONDS)
        if row.status in MOVING:  # it may be about to ask
            self.result(str(run_id))
            return self._answer(run_id, approved, by)
        self._loop.carry_on(tickets)
        return _as_answer(answer, first=True)


def _check_answerable(run: Record, ask: Record | None) -> None:
    if ask and ask.reasons and run.wake_at and run.expires_at > run.now:
        return
    status = Status.EXPIRED if run.wake_at and run.expires_at <= run.now else run.status
    raise Conflict(f"The run waits for no person: it is {status}. {run.reason or ''}".strip())


def _as_answer(ask: Record, *, first: bool) -> Answer:
    said = {"approved": ask.approved, "by": ask.answered_by, "at": ask.answered_at}
    return Answer(trace_id=str(ask.run_id), first=first, **said)


def _as_ask(row: Record) -> Ask:
    request = Request.model_validate(row.request | {"text": row.text})
    return Ask(
        trace_id=str(row.run_id),
        realm=row.realm,
        agent=row.agent,
        text=row.text,
        action=row.request["action"],
        evidence_ids=request.source.evidence_ids,
        question=question(request),
        reasons=row.reasons,
        options=OPTIONS,
        recommended=row.recommended,
        admitted=row.status == Status.AWAITING_APPROVAL,
        asked_at=row.asked_at,
        expires_at=row.expires_at,
    )
