"""Asks that wait for a person, and their answers. A yes is used once, and a no stops the action."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.errors import AntahkaranaError, Conflict, NotAnApprover
from antahkarana.contracts.policy import Policy
from antahkarana.contracts.request import Action, Request
from antahkarana.contracts.result import Answer, AnswerOutcome, Ask
from antahkarana.contracts.tenants import first_part
from antahkarana.gate import obstacles, voting
from antahkarana.gate.asks import as_asks, as_request
from antahkarana.gate.obstacles import Candidate, Obstacles
from antahkarana.gate.quorum import Quorums
from antahkarana.gate.verdict import DUPLICATE, rejection
from antahkarana.gate.voting import NotExamined, Reply
from antahkarana.models.audit import audit
from antahkarana.models.db.base import clock
from antahkarana.models.gate import asks, early_answers, ledger, reservations, votes
from antahkarana.models.gate.asks import AskRow, WaitingAsk
from antahkarana.models.runs import runs
from antahkarana.policy.rulebook import Rulebook
from antahkarana.runs.service import RunService, Wait
from antahkarana.tasks.loop.preview import preview
from antahkarana.tasks.runtime import Runtime

WAIT_SECONDS = 30.0
"""How long an answer waits for a run that is in progress."""


class Approvals:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._database = runtime.database
        self._policies = runtime.policy_cache
        self._runs = RunService(runtime)

    def waiting(self, realm: str | None, limit: int, after: UUID | None) -> list[Ask]:
        with self._database.begin() as db:
            rows = asks.waiting(db, realm, limit, after)
        return self._shown(rows)

    def asks(self, run_ids: Sequence[UUID | str]) -> list[Ask]:
        """Those of these runs' asks that still wait, in the same order."""
        with self._database.begin() as db:
            rows = asks.waiting_among(db, [UUID(str(run_id)) for run_id in run_ids])
        return self._shown(rows)

    def answer(self, run_id: UUID, reply: Reply) -> Answer:
        examined = None
        while True:
            try:
                with self._database.begin() as db:
                    taken = voting.take(
                        db, self._policies.for_run(db, run_id), run_id, reply, examined
                    )
            except NotExamined as pending:
                examined = self._examine(pending.candidate)
                continue
            except Conflict:
                if answer := self._answer_after_standing(run_id, reply):
                    return answer
                raise
            if taken.answer:
                self._runs.resume_runs(taken.resumed)
                return taken.answer
            if reply.version is None:  # an edit that comes while this waits was not seen
                reply = replace(reply, version=taken.version)
            self._runs.result(run_id, Wait(WAIT_SECONDS))

    def _answer_after_standing(self, run_id: UUID, reply: Reply) -> Answer | None:
        """Answer a run that standing approvals have allowed. A no stops it until it is claimed."""
        with self._database.begin() as db:
            entry = ledger.get_locked(db, run_id)
            _, cast, content, *_ = asks.state(db, run_id)
            if not (entry and content and any(vote.standing_id for vote in cast)):
                return None
            request = Request.model_validate(content.request | {"text": content.text})
            policy = self._policies.for_realm(db, entry.realm).policy
            keys = [key for vote in cast for key in vote.covers]
            Quorums(policy, request.on_behalf_of).check_may_answer(keys, reply.by)
            last = cast[-1]
            if is_new := bool(last.approved and not reply.approved and not entry.claimed_at):
                last = votes.add(
                    db,
                    run_id,
                    reply.by,
                    approved=False,
                    reason=reply.reason,
                    covers=keys,
                    via=reply.via,
                )
                action = Action.model_validate(content.request["action"])
                _record(db, policy, action, entry.realm, reply, waiting=[], run_id=run_id)
                ledger.withdraw(db, [run_id], rejection(reply.by, None))
                reservations.release(db, run_id)
        return voting.as_answer(last, 0, first=is_new)

    def record_yes(self, action: Action, realm: str, reply: Reply) -> Answer | None:
        """It answers the action's oldest ask, or else the next one. A repeat answers nothing.

        It never answers an ask about a duplicate: whoever said yes may have meant the first.
        """
        examined = None
        while True:
            try:
                return self._record_yes(action, realm, reply, examined)
            except NotExamined as pending:
                examined = self._examine(pending.candidate)

    def _record_yes(
        self, action: Action, realm: str, reply: Reply, examined: Obstacles | None
    ) -> Answer | None:
        fingerprint = action.fingerprint
        while True:
            with self._database.begin() as db:
                if examined:  # in the order in which the gate's step takes these locks
                    runs.get(db, examined.candidate.run_id, lock=True)
                    examined.lock(db)
                reservations.lock(db, realm, action.likeness)
                rulebook = self._policies.for_realm(db, realm)
                policy = rulebook.policy
                oldest = next(
                    filter(_is_first_proposal, asks.open_for(db, realm, fingerprint)), None
                )
                since = clock(db) - timedelta(seconds=policy.action(action.name).valid_for)
                if oldest:  # a retry by the same person must not approve a second run
                    since = min(since, oldest.asked_at)
                whose = reply.by if oldest else None
                if earlier := asks.answered_since(
                    db, realm, fingerprint, since, approved=True, by=whose
                ):
                    return _standing(db, earlier)
                if early_answers.said_yes_since(db, realm, fingerprint, reply.by, since):
                    return None
                if oldest is None:
                    rejected = asks.answered_since(db, realm, fingerprint, since, approved=False)
                    if rejected and rejected.answered_by != reply.by:  # this yes came too late
                        return _standing(db, rejected)
                    _record(db, policy, action, realm, reply, waiting=[])
                    return None
                runs.get(db, oldest.run_id, lock=True)
                if oldest not in asks.open_for(db, realm, fingerprint):
                    continue  # it was answered or edited before the lock was ours
                taken = voting.take(db, rulebook, oldest.run_id, reply, examined)
                if taken.answer:
                    _record(db, policy, action, realm, reply, waiting=[oldest])
            if taken.answer:
                self._runs.resume_runs(taken.resumed)
                return taken.answer
            self._runs.result(oldest.run_id, Wait(WAIT_SECONDS))

    def record_no(self, action: Action, realm: str, reply: Reply) -> Answer | None:
        """It rejects all of the action's asks, and stops what is allowed and not yet claimed."""
        fingerprint = action.fingerprint
        with self._database.begin() as db:
            reservations.lock(db, realm, action.likeness)
            policy = self._policies.for_realm(db, realm).policy
            open_asks = asks.open_for(db, realm, fingerprint, action.likeness)
            _record(db, policy, action, realm, reply, waiting=open_asks)
            since = clock(db) - timedelta(seconds=policy.action(action.name).valid_for)
            earlier = asks.answered_since(db, realm, fingerprint, since, approved=False)
            standing = _standing(db, earlier) if earlier else None
        rejections = []
        refusals = []
        for ask in open_asks:
            try:
                with suppress(Conflict):  # it has ended meanwhile
                    rejections.append(self.answer(ask.run_id, reply))
            except NotAnApprover as error:
                refusals.append(error)
        if refusals and not rejections:
            raise refusals[0]
        return rejections[0] if rejections else standing

    def count_waiting(self) -> int:
        with self._database.begin() as db:
            return asks.count_waiting(db)

    def budget_today(self) -> tuple[int, int] | None:
        """How many asks have been admitted today, and the policy's ceiling."""
        with self._database.begin() as db:
            budget = self._policies.current(db).rulebook.policy.budget
            return (asks.spent(db, clock(db).date()).total, budget.asks_per_day) if budget else None

    def _shown(self, rows: Sequence[WaitingAsk]) -> list[Ask]:
        """The asks, each with what would refuse a yes to it right now."""
        if not rows:
            return []
        with self._database.begin() as db:
            by_part = {first_part(row.realm): row.realm for row in rows}
            of_part = {part: self._policies.for_realm(db, realm) for part, realm in by_part.items()}
        rulebooks = {row.realm: of_part[first_part(row.realm)] for row in rows}
        examined = [self._examine(_as_candidate(row, rulebooks[row.realm])) for row in rows]
        with self._database.begin() as db:
            return [
                ask.model_copy(
                    update={
                        "obstacles": (*ask.obstacles, *(found.reason for found in each.find(db)))
                    }
                )
                for ask, each in zip(as_asks(db, rows, rulebooks), examined, strict=True)
            ]

    def _examine(self, candidate: Candidate) -> Obstacles:
        """Evaluate the policy, and for an edit that may be denied for drift, the earlier layers."""
        request = candidate.request
        may_drift = candidate.rulebook.policy.agent(request.agent).on_drift == "deny"
        is_previewed = candidate.is_edited and may_drift
        earlier = preview(self._runtime, request).objections if is_previewed else None
        return obstacles.examine(self._database, candidate, earlier)


def outcomes(trace_ids: Iterable[str], answer: Callable[[str], Answer]) -> list[AnswerOutcome]:
    """Answer each in its own transaction, so that one refusal stops no other."""
    found = []
    for trace_id in dict.fromkeys(trace_ids):
        try:
            found.append(AnswerOutcome(trace_id=trace_id, answer=answer(trace_id)))
        except AntahkaranaError as error:
            found.append(AnswerOutcome(trace_id=trace_id, error=str(error)))
    return found


def _as_candidate(row: WaitingAsk, rulebook: Rulebook) -> Candidate:
    return Candidate(row.run_id, rulebook, rulebook.with_reach(as_request(row), row.also_realms))


def _is_first_proposal(ask: AskRow) -> bool:
    return not any(key.startswith(DUPLICATE) for key in ask.objections)


def _record(
    db: Connection,
    policy: Policy,
    action: Action,
    realm: str,
    reply: Reply,
    *,
    waiting: Sequence[AskRow],
    run_id: UUID | None = None,
) -> None:
    """Store an answer from the app. A yes that a waiting ask has taken stands no longer."""
    escalated = {group for ask in waiting for group in asks.state(db, ask.run_id).escalated}
    quorums = Quorums(policy, None, escalated)
    possible = quorums.keys_for(action.name)
    is_restricted = list(map(quorums.restriction, possible))
    if waiting and not any(quorums.may_answer(ask.objections, reply.by) for ask in waiting):
        quorums.check_may_answer(waiting[0].objections, reply.by)
    elif reply.approved and all(is_restricted):
        quorums.check_may_answer(possible, reply.by)
    audit.add(
        db,
        EntryKind.ANSWER,
        realm=realm,
        run_id=waiting[0].run_id if waiting else run_id,
        facts={"action": action.name, "approved": reply.approved, "edited": False},
        details=reply.details(action),
    )
    early_answers.add(
        db,
        realm,
        action,
        approved=reply.approved,
        by=reply.by,
        reason=reply.reason,
        seconds=0 if waiting and reply.approved else policy.action(action.name).valid_for,
        overrules=not any(is_restricted),  # in a group, one member's yes can't undo another's no
    )


def _standing(db: Connection, ask: AskRow) -> Answer:
    return voting.settled_answer(ask, votes.of_runs(db, [ask.run_id]))
