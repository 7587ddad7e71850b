"""Viveka's second turn: every ask, whichever layer raised it, goes through the controller."""

from collections.abc import Sequence
from datetime import UTC, date

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID, Mode
from antahkarana.contracts.policy import Allocation
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.controller import (
    Budget,
    Disposition,
)
from antahkarana.controller.budget import chain, scope_of
from antahkarana.controller.decisions import ask_confidence
from antahkarana.gate import verdict as gate_verdict
from antahkarana.gate.asks import APPROVE, REJECT, recommendation, yeses_among
from antahkarana.gate.quorum import Quorums, Yes
from antahkarana.gate.verdict import refuse_unresumable
from antahkarana.models.db.base import Values, lock
from antahkarana.models.gate import asks, early_answers, reservations, votes
from antahkarana.models.gate.asks import AskRow
from antahkarana.models.gate.early_answers import AnswerRow
from antahkarana.models.gate.votes import VoteRow
from antahkarana.workers.core.layer import Layer
from antahkarana.workers.core.outcome import verdict_of
from antahkarana.workers.core.records import ApprovalRecord
from antahkarana.workers.core.run import Run


class ApprovalInputs(Frozen, frozen=True):
    """Where the ask stands: the day's spending, and any answer that a person has given."""

    today: date
    spent: tuple[int, ...] = (0, 0, 0)
    """The asks spent today at the root, by the agent, and in the realm."""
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

    def gather(self, db: Connection, run: Run) -> ApprovalInputs | None:
        request = run.request
        if request.action is None:
            return None
        if keys := _keys(run):
            run.read(reservations.lock, db, request.realm, request.action.likeness)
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
        return ApprovalInputs(
            today=today,
            spent=asks.spent(db, today, request.agent, request.realm)
            if run.policy.budget
            else (0, 0, 0),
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
        return ApprovalRecord(
            outcome=status,
            objections=(refusal,) if status in ("rejected", "invalid") else (),
            status=status,
            disposition=_disposition(status, out_of_band),
            reasons=tuple(objection.reason for objection in objections),
            recommended=inputs.recommended,
            ask_confidence=confidence,
            admitted_on=inputs.paid_on or (inputs.today if status == "waiting" else None),
            by=inputs.by if answer else None,
            out_of_band=out_of_band,
        )

    def apply(
        self, db: Connection, run: Run, inputs: ApprovalInputs, record: ApprovalRecord
    ) -> None:
        request = run.request
        if request.action is None or (record.by and not record.out_of_band):
            return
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
    scope = scope_of(run.request.agent, run.request.realm)
    scopes = dict(settings.scopes)
    if settings.per_realm:
        scopes.setdefault(scope, Allocation(ceiling=settings.per_realm))
    budget = Budget(root=settings.asks_per_day, scopes=scopes)
    spent = dict(zip(chain(scope), inputs.spent, strict=True))
    has_room = bool(inputs.paid_on) or budget.admits(scope, spent, confidence, run.stakes)
    return has_room and run.request.source.provenance not in settings.exclude
