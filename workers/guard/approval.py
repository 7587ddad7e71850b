"""Viveka's second turn: every ask, whichever layer raised it, goes through the controller."""

from collections.abc import Sequence
from datetime import UTC, date

from sqlalchemy import Connection

from antahkarana.contracts.audit import EntryKind
from antahkarana.contracts.names import Hold, LayerID, Mode
from antahkarana.contracts.policy import Allocation
from antahkarana.contracts.request import Action
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.controller import (
    Budget,
    Disposition,
)
from antahkarana.controller.budget import chain, scope_of
from antahkarana.controller.decisions import ask_confidence
from antahkarana.gate import ask_life, standing
from antahkarana.gate import verdict as gate_verdict
from antahkarana.gate.asks import APPROVE, REJECT, recommendation, yeses_among
from antahkarana.gate.quorum import Quorums, Yes
from antahkarana.gate.verdict import refuse_unresumable
from antahkarana.models.audit import audit
from antahkarana.models.db.base import Values, lock
from antahkarana.models.gate import (
    ask_timers,
    asks,
    early_answers,
    reservations,
    standing_approvals,
    votes,
)
from antahkarana.models.gate.asks import AskRow
from antahkarana.models.gate.early_answers import AnswerRow
from antahkarana.models.gate.votes import VoteRow
from antahkarana.models.runs import runs
from antahkarana.workers.core.layer import Layer
from antahkarana.workers.core.outcome import verdict_of
from antahkarana.workers.core.records import ApprovalRecord
from antahkarana.workers.core.run import Run


class ApprovalInputs(Frozen, frozen=True):
    """Where the ask stands: the day's spending, and any answer that a person has given."""

    today: date
    spent: tuple[int, ...] = (0, 0, 0)
    """The asks spent today at the root, by the agent, in the tenant if any, and in the realm."""
    paid_on: date | None = None
    approved: bool | None = None
    by: str | None = None
    reason: str | None = None
    yeses: tuple[Yes, ...] = ()
    out_of_band: bool = False
    """The answer was recorded in the app, and not given to this ask."""
    recommended: str | None = None


class Approval(Layer[ApprovalInputs, ApprovalRecord]):
    id = LayerID.VIVEKA
    is_main = False

    def lock_batch(self, db: Connection, runs: Sequence[Run]) -> None:
        """Lock each action, for Sabha too, so that the batch waits for none after the budget."""
        requests = (run.request for run in runs)
        reservations.lock_all(db, ((r.realm, r.action.likeness) for r in requests if r.action))
        standing_approvals.lock(db, (run.request.realm for run in runs if _may_stand(run)))

    def gather(self, db: Connection, run: Run) -> ApprovalInputs | None:
        request = run.request
        if request.action is None:
            return None
        if keys := _keys(run):
            run.read(reservations.lock, db, request.realm, request.action.likeness)
            if _may_stand(run):
                standing_approvals.lock(db, [request.realm])
            if run.policy.budget:
                lock(db, "budget")
        elif run.pass_no == 1 and not _may_be_answered(run):
            return None
        earlier, cast = run.read(asks.state, db, run.id)[:2] if run.pass_no > 1 else (None, [])
        yeses = yeses_among(cast)
        last: VoteRow | AnswerRow | None = cast[-1] if cast else None
        recorded = _recorded_answers(db, run, keys)
        is_approved = len(_quorums(run).approved(keys, yeses)) == len(keys)
        if (
            recorded
            and (last is None or last.approved)
            and not (is_approved and recorded[-1].approved)
        ):
            last = recorded[-1]
            yeses += [
                Yes(by=each.answered_by, covers=_covered_in_advance(keys)) for each in recorded
            ]
        refused = (last and not last.approved) or refuse_unresumable(request, run.objections)
        if not keys and not refused:
            return None
        today = run.now.astimezone(UTC).date()
        is_unasked = keys and not (earlier or last) and _may_stand(run)
        if uses := is_unasked and standing.answering(db, run.rulebook, request, run.id, keys):
            run.prepared[self] = uses
            by = uses[-1].row.granted_by
            return ApprovalInputs(
                today=today, approved=True, by=by, yeses=[use.yes for use in uses]
            )
        return ApprovalInputs(
            today=today,
            spent=_spent(db, run, today) if run.policy.budget else (0, 0, 0),
            paid_on=earlier and earlier.admitted_on,
            approved=last and last.approved,
            by=last and last.answered_by,
            reason=last and last.reason,
            yeses=yeses,
            out_of_band=isinstance(last, AnswerRow),
            recommended=earlier.recommended
            if earlier and earlier.objections == keys
            else recommendation(db, request.realm, request.action.name, keys),
        )

    def decide(self, run: Run, inputs: ApprovalInputs) -> ApprovalRecord:
        objections = gate_verdict.asks(run.objections)
        answer = _answer(run, inputs)
        confidence = ask_confidence(run.stakes, doubt=1.0)
        if answer:
            status = "approved" if answer == APPROVE else "rejected"
        else:
            status = "waiting" if _is_admitted(run, inputs, confidence) else "over_budget"
        # A rejection is held by the layer that asked, so that `held_by` doesn't change with it.
        refusal = Objection(
            layer=objections[0].layer if objections else self.id,
            hold=Hold.DENY,
            rule=status,
            reason=gate_verdict.rejection(inputs.by or "", inputs.reason),
            mode=Mode.ENFORCE,
        )
        if not answer and (unresumable := refuse_unresumable(run.request, run.objections)):
            status = "invalid"
            refusal = unresumable
        out_of_band = bool(answer) and inputs.out_of_band
        standing_ids = [str(yes.standing_id) for yes in inputs.yeses if answer and yes.standing_id]
        return ApprovalRecord(
            outcome=status,
            objections=(refusal,) if status in ("rejected", "invalid") else (),
            status=status,
            disposition=_disposition(status, out_of_band or bool(standing_ids)),
            reasons=tuple(objection.reason for objection in objections),
            recommended=inputs.recommended,
            ask_confidence=confidence,
            admitted_on=inputs.paid_on or (inputs.today if status == "waiting" else None),
            by=inputs.by if answer else None,
            out_of_band=out_of_band,
            standing_approval_ids=standing_ids,
        )

    def apply(
        self, db: Connection, run: Run, inputs: ApprovalInputs, record: ApprovalRecord
    ) -> None:
        request = run.request
        if request.action and record.standing_approval_ids:
            return _use_standing(db, run, request.action, run.prepared[self])
        if request.action is None or (record.by and not record.out_of_band):
            return None
        keys = _keys(run)
        for each in _recorded_answers(db, run, keys) if inputs.out_of_band else ():
            covers = _covered_in_advance(keys)
            votes.add(
                db,
                run.id,
                each.answered_by,
                approved=each.approved,
                reason=each.reason,
                covers=covers,
            )
        # An approval that was recorded in advance is used up by one ask.
        if keys and record.status != "rejected":
            early_answers.end_active(db, request.realm, request.action)
        ask: Values = {
            AskRow.realm: request.realm,
            AskRow.agent: request.agent,
            AskRow.fingerprint: request.action.fingerprint,
            AskRow.reasons: list(record.reasons),
            AskRow.objections: keys,
            AskRow.recommended: record.recommended,
            AskRow.admitted_on: record.admitted_on,
            AskRow.approved: record.status == "approved" if record.by else None,
            AskRow.answered_by: record.by,
            AskRow.answered_at: run.now if record.by else None,
        }
        asks.put(db, run.id, ask, again=bool(inputs.approved and not record.by))
        if record.status in ("waiting", "over_budget"):
            _start_life(db, run, keys)
        return None

    def settle(self, db: Connection, run: Run) -> None:
        """Close an ask that this pass no longer makes, and narrow an editor's yes to what their
        edit has set off."""
        if run.request.action is None or run.pass_no == 1:
            return
        if run.record(ApprovalRecord) is None:
            asks.withdraw(db, run.id)
        cast = run.read(asks.state, db, run.id).votes
        keys = _keys(run)
        for vote in (vote for vote in cast if vote.edited and not vote.void):
            votes.set_covers(db, vote.id, _quorums(run).covered(keys, *yeses_among([vote])))
            if verdict_of(run).hold is Hold.WAIT:  # whether it needs a person shows only later
                asks.reopen(db, run.id)
                asks.withdraw(db, run.id)

    def regather(self, run: Run, recorded: ApprovalInputs, original: Run) -> ApprovalInputs | None:
        """Skip the turn if the replay's policy asks nothing, unless the action was refused."""
        record = original.record(ApprovalRecord)
        was_refused = record and record.status in ("rejected", "invalid")
        return recorded if was_refused or _keys(run) else None


def _may_be_answered(run: Run) -> bool:
    """The snapshot is older than any lock of this step, and a read has no claim to look again."""
    has_locks = run.high_stakes or run.policy.limits
    return bool(run.snapshot.has_early_answers or has_locks or run.read_only)


def _may_stand(run: Run) -> bool:
    return bool(run.request.action and standing.may_apply(run.policy, run.request.action.name))


def _use_standing(db: Connection, run: Run, action: Action, uses: Sequence[standing.Use]) -> None:
    """Cast each standing approval's yes, and reserve its room. Nobody is asked."""
    for use in uses:
        yes = use.yes
        votes.add(
            db,
            run.id,
            yes.by,
            approved=True,
            reason=None,
            covers=yes.covers,
            standing_id=yes.standing_id,
        )
        facts = {"action": action.name, "approved": True, "edited": False}
        audit.add(
            db,
            EntryKind.ANSWER,
            realm=run.request.realm,
            run_id=run.id,
            facts=facts | {"standing_approval_id": yes.standing_id},
            details={"by": yes.by, "reason": None, "arguments": action.arguments},
        )
    if run.has(LayerID.KARMA):
        standing.reserve(db, run.id, uses, at_once=run.read_only)


def _start_life(db: Connection, run: Run, keys: Sequence[str]) -> None:
    """Start an ask's timers, and give a new ask its expiry."""
    sources = list(filter(None, map(_quorums(run).source, keys)))
    ask_timers.add(db, ask_life.timers(run.id, sources))
    life = ask_life.life(run.request, sources)
    if life and not (run.pass_no > 1 and run.read(asks.state, db, run.id).ask):
        run.expires_at = run.now + life
        runs.expire_at(db, run.id, run.expires_at)


def _spent(db: Connection, run: Run, today: date) -> tuple[int, ...]:
    total, of_agent, in_tenant, in_realm = asks.spent(
        db, today, run.request.agent, run.request.realm
    )
    if run.rulebook.tenant is None:
        return total, of_agent, in_realm
    return (total, of_agent, in_tenant, in_realm)[: len(chain(_scope(run)))]


def _scope(run: Run) -> str:
    """The run's place in the budget's tree. A tenant's realm stands under the tenant."""
    realm = run.request.realm
    return scope_of(run.request.agent, *(realm.split("/", 1) if run.rulebook.tenant else [realm]))


def _keys(run: Run) -> list[str]:
    return [objection.key for objection in gate_verdict.asks(run.objections)]


def _quorums(run: Run) -> Quorums:
    return Quorums(run.policy, run.request.on_behalf_of)


def _recorded_answers(db: Connection, run: Run, keys: Sequence[str]) -> list[AnswerRow]:
    """The first no that stands from someone who may answer, or else all such yeses."""
    action = run.request.action
    standing = early_answers.active(db, run.request.realm, action) if action else []
    counted = [each for each in standing if _quorums(run).may_answer(keys, each.answered_by)]
    return [each for each in counted if not each.approved][:1] or counted


def _covered_in_advance(keys: Sequence[str]) -> list[str]:
    """Return the keys that an early yes covers. It may have meant the first of two duplicates."""
    return [key for key in keys if not key.startswith(gate_verdict.DUPLICATE)]


def _answer(run: Run, inputs: ApprovalInputs) -> str | None:
    """Return the ask's answer. A no is final, and a yes needs every objection's quorum."""
    if inputs.approved is None:
        return None
    if not inputs.approved:
        return REJECT
    keys = _keys(run)
    return APPROVE if keys and _quorums(run).approved(keys, inputs.yeses) == keys else None


def _disposition(status: str, out_of_band: bool) -> Disposition:
    """Map a status to the controller's terms. An ask answered in our inbox was escalated."""
    if out_of_band:
        return Disposition.RESOLVED_OOB
    unasked = {"over_budget": Disposition.DENIED, "invalid": Disposition.INVALID_ASK}
    return unasked.get(status, Disposition.ESCALATED)


def _is_admitted(run: Run, inputs: ApprovalInputs, confidence: float) -> bool:
    """Whether the controller's budget admits the ask, with the day's spending in Postgres."""
    if (settings := run.policy.budget) is None:
        return True
    scope = _scope(run)
    scopes = dict(settings.scopes)
    if settings.per_tenant and run.rulebook.tenant:
        scopes.setdefault(chain(scope)[2], Allocation(ceiling=settings.per_tenant))
    if settings.per_realm and run.request.realm != (
        run.rulebook.tenant and run.rulebook.tenant.name
    ):
        scopes.setdefault(scope, Allocation(ceiling=settings.per_realm))
    budget = Budget(root=settings.asks_per_day, scopes=scopes)
    spent = dict(zip(chain(scope), inputs.spent, strict=True))
    has_room = bool(inputs.paid_on) or budget.admits(scope, spent, confidence, run.stakes)
    return has_room and run.request.source.provenance not in settings.exclude
