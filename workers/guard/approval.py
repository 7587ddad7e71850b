"""Viveka's second turn: every ask, whichever layer raised it, goes through the controller."""

from collections.abc import Sequence
from datetime import UTC, date

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID, Mode
from antahkarana.contracts.policy import Allocation, AskBudget
from antahkarana.contracts.signals import Impression, Objection
from antahkarana.contracts.values import Frozen
from antahkarana.controller import (
    Budget,
    Decision,
    Disposition,
    Item,
    Question,
)
from antahkarana.controller.budget import chain, scope_of
from antahkarana.controller.closure import evaluate_ask
from antahkarana.controller.naive import MemoryStore
from antahkarana.gate import verdict as gate_verdict
from antahkarana.gate.asks import APPROVE, OPTIONS, REJECT, question, recommendation, yeses_among
from antahkarana.gate.quorum import Quorums, Yes
from antahkarana.gate.verdict import refuse_unresumable
from antahkarana.models import answers, asks, votes
from antahkarana.models.answers import AnswerRow
from antahkarana.models.asks import AskRow
from antahkarana.models.base import Values, lock
from antahkarana.models.votes import VoteRow
from antahkarana.workers.layer import Layer
from antahkarana.workers.outcome import verdict_of
from antahkarana.workers.records import ApprovalRecord
from antahkarana.workers.run import Run


class ApprovalInputs(Frozen, frozen=True):
    """Where the ask stands: the day's spending, and any answer that a person has given."""

    today: date
    spent: tuple[int, ...] = (0, 0, 0)
    """Along the ask's chain of scopes: the root, the agent, the realm."""
    paid_on: date | None = None
    approved: bool | None = None
    by: str | None = None
    reason: str | None = None
    yeses: tuple[Yes, ...] = ()
    covers: tuple[str, ...] = ()
    """What `by` approved, in a run that was recorded without `yeses`."""
    out_of_band: bool = False
    """The answer was recorded in the app, and not given to this ask."""
    recommended: str | None = None


class Approval(Layer[ApprovalInputs, ApprovalRecord]):
    id = LayerID.VIVEKA
    is_main = False

    def lock(self, db: Connection, run: Run) -> None:
        if run.request.action and gate_verdict.asks(run.objections):
            answers.lock(db, run.request.realm, run.request.action)
            if run.policy.budget:
                lock(db, "budget")

    def gather(self, db: Connection, run: Run) -> ApprovalInputs | None:
        request = run.request
        if request.action is None:
            return None
        keys = [objection.key for objection in gate_verdict.asks(run.objections)]
        earlier = asks.get(db, run.id) if run.pass_no > 1 else None
        cast = votes.of_runs(db, [run.id]) if earlier else []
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
        decision = _ask_controller(run, inputs, answer)
        status = {
            Disposition.RESOLVED_OOB: "approved" if answer == APPROVE else "rejected",
            Disposition.ESCALATED: "waiting",
            Disposition.DENIED: "over_budget",
        }.get(decision.disposition, "invalid")
        # A rejection is held by the layer that asked, so that `held_by` doesn't change with it.
        refusal = Objection(
            layer=objections[0].layer if objections else self.id,
            hold=Hold.DENY,
            rule=status,
            reason=gate_verdict.rejection(inputs.by or "", inputs.reason)
            if answer
            else "The ask is malformed.",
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
            ask_confidence=decision.ask_confidence,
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
        keys = [objection.key for objection in gate_verdict.asks(run.objections)]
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
            answers.end_active(db, request.realm, request.action)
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
        asks_again = inputs.approved and not record.by
        asks.put(db, run.id, {**ask, AskRow.asked_at: run.now} if asks_again else ask)

    def apply_skip(self, db: Connection, run: Run) -> None:
        if run.request.action and run.pass_no > 1:
            asks.withdraw(db, run.id)

    def apply_verdict(self, db: Connection, run: Run) -> None:
        """From here on, an editor's yes covers only what their edit has set off in this pass."""
        cast = votes.of_runs(db, [run.id]) if run.pass_no > 1 else []
        keys = [objection.key for objection in gate_verdict.asks(run.objections)]
        for vote in (vote for vote in cast if vote.edited and not vote.void):
            votes.set_covers(db, vote.id, _quorums(run).covered(keys, *yeses_among([vote])))
            if verdict_of(run).hold is Hold.WAIT:  # whether it needs a person shows only later
                asks.reopen(db, run.id)
                asks.withdraw(db, run.id)

    def inputs_for_replay(
        self, run: Run, recorded: ApprovalInputs, original: Run
    ) -> ApprovalInputs:
        """An earlier release recorded the recommendation only with the decision."""
        record = original.record(ApprovalRecord)
        return recorded.model_copy(update={"recommended": record and record.recommended})

    def takes_turn_in_replay(self, run: Run, recorded: Impression) -> bool:
        return bool(gate_verdict.asks(run.objections)) or recorded.outcome in (
            "rejected",
            "invalid",
        )


def _quorums(run: Run) -> Quorums:
    return Quorums(run.policy, run.request.on_behalf_of)


def _recorded_answers(db: Connection, run: Run, keys: Sequence[str]) -> list[AnswerRow]:
    """The first no that stands from someone who may answer, or else all such yeses."""
    action = run.request.action
    standing = answers.active(db, run.request.realm, action) if action else []
    counted = [each for each in standing if _quorums(run).may_answer(keys, each.answered_by)]
    return [each for each in counted if not each.approved][:1] or counted


def _covered_in_advance(keys: Sequence[str]) -> list[str]:
    """Whoever said yes before a duplicate was found may have meant the first action."""
    return [key for key in keys if not key.startswith(gate_verdict.DUPLICATE)]


def _answer(run: Run, inputs: ApprovalInputs) -> str | None:
    """A rejection is final. An approval holds only if every current objection has its quorum."""
    if inputs.approved is None:
        return None
    if not inputs.approved:
        return REJECT
    keys = [objection.key for objection in gate_verdict.asks(run.objections)]
    yeses = inputs.yeses or [Yes(by=inputs.by or "", covers=inputs.covers)]
    return APPROVE if keys and _quorums(run).approved(keys, yeses) == keys else None


def _disposition(status: str, out_of_band: bool) -> Disposition:
    """An ask that a person has answered in our own inbox was escalated, like one that waits."""
    if out_of_band:
        return Disposition.RESOLVED_OOB
    unasked = {"over_budget": Disposition.DENIED, "invalid": Disposition.INVALID_ASK}
    return unasked.get(status, Disposition.ESCALATED)


def _ask_controller(run: Run, inputs: ApprovalInputs, answer: str | None) -> Decision:
    """Put the ask to the controller, with the day's spending as Postgres has it.

    The controller takes no question without a default. Ours is no, as for an ask that expires.
    """
    item = Item(
        id=str(run.id),
        scope=scope_of(run.request.agent, run.request.realm),
        source=run.request.source.provenance,
        stakes=run.stakes,
        question=Question(question(run.request), OPTIONS, inputs.recommended or REJECT),
        needs_person=True,
    )
    settings = run.policy.budget
    store = MemoryStore(
        spent=dict(zip(chain(item.scope), inputs.spent, strict=True)),
        excluded=settings.exclude if settings else (),
        paid=[item] if inputs.paid_on else (),
    )
    budget = _budget(settings, item.scope) if settings else None
    return evaluate_ask(item, budget, store, lambda _: answer)


def _budget(settings: AskBudget, scope: str) -> Budget:
    """The policy's budget, with its ceiling for each realm put on this scope."""
    scopes = dict(settings.scopes)
    if settings.per_realm:
        scopes.setdefault(scope, Allocation(ceiling=settings.per_realm))
    return Budget(root=settings.asks_per_day, scopes=scopes)
