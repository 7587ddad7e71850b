"""Viveka applies the policy."""

from antahkarana.contracts.names import LayerID
from antahkarana.contracts.signals import strongest
from antahkarana.workers.decide.buddhi import is_trusted, supporting
from antahkarana.workers.layer import Layer, Nothing
from antahkarana.workers.run import Run, Verdict


class PolicyCheck(Verdict, frozen=True):
    artifact = "policy_check"

    status: str
    rule: str | None
    reason: str


class Viveka(Layer[Nothing, PolicyCheck]):
    """Discernment: the argument schema, then the rules, then the evidence. It fails closed."""

    id = LayerID.VIVEKA

    def decide(self, run: Run, inputs: Nothing) -> PolicyCheck:
        objections = (
            *run.rulebook.on_action(run.request),
            *run.rulebook.on_evidence(run.request, found=bool(evidence_of(run))),
        )
        if first := next(iter(strongest(objections)), None):
            status, rule, reason = first.hold.value, first.rule, first.reason
        elif run.request.action:
            status, rule, reason = "allow", None, "The action is declared, and every rule holds."
        else:
            status, rule, reason = "no_action", None, "No action was proposed."
        return PolicyCheck(
            outcome=status, objections=objections, status=status, rule=rule, reason=reason
        )


def evidence_of(run: Run) -> list[str]:
    return [hit.id for hit in supporting(run) if is_trusted(run, hit)]
