"""The gate: the policy, claims and reports, and a person's answers."""

from collections.abc import Mapping
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.client.facet import limited, named, realm_or_all
from antahkarana.client.runs import Runs
from antahkarana.contracts.documents import Written, read_document
from antahkarana.contracts.errors import Conflict
from antahkarana.contracts.names import MOVING, LayerID, Outcome, Status
from antahkarana.contracts.request import DEFAULT, Action, Request
from antahkarana.contracts.result import Answer, Ask, LedgerEntry
from antahkarana.contracts.tuning import Tuning
from antahkarana.contracts.values import Json, Text, not_found, parse, parse_id
from antahkarana.models import asks, ledger, progress, runs, versions
from antahkarana.models.base import Record
from antahkarana.policy.loading import load_policy
from antahkarana.tasks.loading import as_run, load_row
from antahkarana.workers.guard.approval import OPTIONS, question
from antahkarana.workers.learn import claims

GRACE_SECONDS = 900
"""An answered run has at least this long to make its next pass before it expires."""


class Actions(Runs):
    def apply_policy(self, path_or_dict: Written) -> str:
        """Check a policy, store it, and make it current for every worker. Returns its version."""
        policy = load_policy(path_or_dict).policy
        with self._runtime.database.begin() as db:
            versions.add(db, versions.policies, policy.model_dump(mode="json", exclude_unset=True))
        return policy.version

    def apply_tuning(self, path_or_dict: Written) -> None:
        """Make these changes to the default tuning current. An empty mapping restores it."""
        document = read_document(path_or_dict, "tuning")
        if LayerID.VIVEKA in document.parse(Tuning).disabled:
            raise document.mistake(
                ["disabled"], "viveka enforces the policy, and can't be switched off."
            )
        with self._runtime.database.begin() as db:
            versions.add(db, versions.tunings, document.content)

    def claim(self, trace_id: str, facts: Mapping[str, Any] | None = None) -> bool:
        """True exactly once, for an action that is allowed and that today's policy still allows."""
        run_id = parse_id(trace_id, "run")
        fresh = None if facts is None else parse(Json, facts, "facts")
        with self._runtime.database.begin() as db:
            runs.get(db, run_id, lock=True)
            row, catalog = load_row(db, run_id), self._runtime.catalog
            latest = row.fresh_facts if fresh is None else fresh
            return row.status == Status.COMPLETED and claims.claim(
                db, as_run(db, catalog, row), catalog.current(db).rulebook, latest
            )

    def report(
        self,
        trace_id: str,
        outcome: Literal["success", "failure"],
        *,
        regret: bool = False,
        lesson: str | None = None,
    ) -> LedgerEntry:
        """Say how a claimed action went. A regret opens a rollback task and leaves a lesson."""
        ending = Outcome(parse(Literal["success", "failure"], outcome, "outcome"))  # type: ignore[arg-type]
        regret, lesson = (
            parse(bool, regret, "regret"),
            parse(Text, lesson, "lesson") if lesson else None,
        )
        with self._runtime.database.begin() as db:
            entry = claims.report(db, _entry(db, trace_id), ending, regret, lesson)
            if ending is Outcome.SUCCESS and not entry.regret:  # the agent may have recovered
                progress.wake_soon(db, entry.realm, entry.agent, LayerID.BHAVA)
        return ledger.as_entry(entry)

    def karma(
        self,
        *,
        realm: str | None = None,
        rollbacks: bool = False,
        limit: int = 50,
        before: str | None = None,
    ) -> list[LedgerEntry]:
        """The ledger's latest actions, or with `rollbacks` those that are still to be undone."""
        wanted = {"realm": realm_or_all(realm), "rollback": "open" if rollbacks else None}
        with self._runtime.database.begin() as db:
            entries = ledger.recent(db, limited(limit), _cursor(before), **wanted)
        return [ledger.as_entry(entry) for entry in entries]

    def complete_rollback(self, trace_id: str) -> LedgerEntry:
        """Close a rollback task, once the app has undone the action."""
        with self._runtime.database.begin() as db:
            entry = _entry(db, trace_id)
            if entry.rollback is None:
                raise Conflict(
                    "This action has no rollback task. Report it with regret=True first."
                )
            return ledger.as_entry(ledger.change(db, entry.run_id, rollback="done"))

    def approvals(
        self, realm: str | None = None, *, limit: int = 100, after: str | None = None
    ) -> list[Ask]:
        """The asks that wait for a person, oldest first."""
        with self._runtime.database.begin() as db:
            rows = asks.waiting(db, limited(limit), _cursor(after), realm=realm_or_all(realm))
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


def _entry(db: Connection, trace_id: str) -> Record:
    run_id = parse_id(trace_id, "run")
    if (run := runs.get(db, run_id, lock=True)) is None:
        raise not_found("run", trace_id)
    if (entry := ledger.get(db, run_id)) is None:
        state = "erased" if run.erased_at else run.status
        raise Conflict(f"The run is {state}, and has no entry in the ledger.")
    return entry


def _cursor(trace_id: str | None) -> UUID | None:
    return None if trace_id is None else parse_id(trace_id, "run")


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
