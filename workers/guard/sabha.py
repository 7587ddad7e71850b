"""Sabha, the council: five votes on a high-stakes action, each from evidence of its own."""

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID
from antahkarana.contracts.request import Action
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.gate.evidence import as_uuids
from antahkarana.gate.verdict import is_stopped
from antahkarana.memory.context.quoting import reference
from antahkarana.models.gate import reservations
from antahkarana.workers.core.layer import Layer
from antahkarana.workers.core.records import Calibration, Deliberation, Judgment, Vote
from antahkarana.workers.core.run import Run
from antahkarana.workers.guard.replaced_values import Replacement, find_corrected, find_outdated

MAJORITY = 3


class CouncilInputs(Frozen, frozen=True):
    twin: str | None = None
    """The run that has reserved or done the same action."""
    corrected: Replacement | None = None
    superseded: Replacement | None = None


APPROVE = Vote(vote="approve")
ABSTAIN = Vote(vote="abstain")


class Sabha(Layer[CouncilInputs, Deliberation]):
    """Council: for high stakes, five votes. One objection asks a person, and a majority blocks."""

    id = LayerID.SABHA

    def gather(self, db: Connection, run: Run) -> CouncilInputs:
        request = run.request
        if request.action is None or not run.high_stakes:
            return CouncilInputs()
        duplicate = None
        if action := _reservable(run):
            run.read(reservations.lock, db, request.realm, action.likeness)
            duplicate = reservations.find_duplicate(db, run.id, request.realm, action.likeness)
        cited = map(str, as_uuids(request.source.evidence_ids).values())
        used = sorted({*cited, *(hit.id for hit in run.supporting())})
        rows = run.memories(db, used)
        own = [rows[each] for each in used if each in rows and rows[each].realm == request.realm]
        partition = next((p for p in run.snapshot.partitions if p.realm == request.realm), None)
        corrected = find_corrected(db, partition, request.action, own) if partition else None
        superseded = find_outdated(db, request.action, own, run.now)
        if corrected and superseded and corrected.old == superseded.old:
            superseded = None  # one piece of evidence casts one vote
        return CouncilInputs(
            twin=duplicate and str(duplicate),
            corrected=corrected,
            superseded=superseded,
        )

    def decide(self, run: Run, inputs: CouncilInputs) -> Deliberation:
        if not run.high_stakes:
            return Deliberation(outcome="not_convened", votes={})
        votes = {
            role.__name__: role(run, inputs)
            for role in (planner, critic, guardian, historian, curator)
        }
        against = {role: vote.reason for role, vote in votes.items() if vote.reason}
        hold = Hold.DENY if len(against) >= MAJORITY else Hold.ASK
        # Each becomes part of its approval key, so a yes covers only the case that was shown.
        bases = {
            "planner": inputs.twin or "",
            "critic": inputs.corrected.old if inputs.corrected else "",
        }
        cast = sum(vote != ABSTAIN for vote in votes.values())
        return Deliberation(
            outcome=hold if against else "allow",
            certainty=max(len(against), cast - len(against)) / cast,
            objections=tuple(
                Objection(
                    layer=self.id, hold=hold, rule=role, reason=reason, basis=bases.get(role, "")
                )
                for role, reason in against.items()
            ),
            votes=votes,
        )

    def apply(self, db: Connection, run: Run, inputs: CouncilInputs, record: Deliberation) -> None:
        if action := _reservable(run):
            until = run.now + reservations.DUPLICATE_WINDOW
            reservations.reserve(db, run.id, run.request.realm, action.likeness, until)


def planner(run: Run, inputs: CouncilInputs) -> Vote:
    if inputs.twin:
        return _object(
            "The same action with the same arguments was done or reserved in the last day, "
            f"by the run {inputs.twin}."
        )
    return APPROVE


def critic(run: Run, inputs: CouncilInputs) -> Vote:
    judgment = run.record(Judgment)
    if inputs.corrected:
        return _uses_replaced(inputs.corrected, "corrected")
    return APPROVE if judgment and judgment.evidence_ids else ABSTAIN


def guardian(run: Run, inputs: CouncilInputs) -> Vote:
    trusts = {hit.id: run.policy.trust_by_hash(hit.provenance) for hit in run.supporting()}
    if not trusts:
        return ABSTAIN
    weakest = min(trusts, key=lambda memory: trusts[memory])
    if run.stakes * (1 - trusts[weakest]) > run.tuning.max_exposure:
        return _object(
            f"Its stakes are {run.stakes:g}, and it rests on the memory {weakest}, "
            f"whose source has a trust of only {trusts[weakest]:g}."
        )
    return APPROVE


def historian(run: Run, inputs: CouncilInputs) -> Vote:
    latest = run.precedents().went_well[:5]
    if not latest:
        return ABSTAIN
    bad = latest.count(False)
    if bad >= 2 and 2 * bad >= len(latest):
        return _object(f"Of the last {len(latest)} like it here, {bad} failed or were regretted.")
    return APPROVE


def curator(run: Run, inputs: CouncilInputs) -> Vote:
    calibration = run.record(Calibration)
    judgment = run.record(Judgment)
    if inputs.superseded:
        return _uses_replaced(inputs.superseded, "replaced")
    if judgment and judgment.evidence_ids and calibration and calibration.overclaimed:
        return _object(
            f"It claims a confidence of {calibration.claimed:.2f}, "
            f"and the evidence carries {calibration.evidenced:.2f}."
        )
    return APPROVE if run.supporting() else ABSTAIN


def _reservable(run: Run) -> Action | None:
    """Return the action to reserve. A stopped one is not, or it would hold up a sound repeat."""
    may_repeat = run.read_only or not run.high_stakes
    return None if may_repeat or is_stopped(run.objections) else run.request.action


def _object(reason: str) -> Vote:
    return Vote(vote="object", reason=reason)


def _uses_replaced(replacement: Replacement, how: str) -> Vote:
    successor = reference(replacement.new) if replacement.new else "a later memory"
    return _object(
        f"It uses a value from {reference(replacement.old)}, which was {how} by {successor}."
    )
