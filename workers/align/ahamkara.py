"""Ahamkara binds a run to a role."""

from antahkarana.contracts.names import LayerID
from antahkarana.contracts.policy import Policy
from antahkarana.workers.layer import Layer, Nothing
from antahkarana.workers.run import Run, Verdict


class Identity(Verdict, frozen=True):
    artifact = "identity_frame"

    acting_as: str
    role: str | None
    constraints: tuple[str, ...]
    delegated: bool


class Ahamkara(Layer[Nothing, Identity]):
    """Identity: which actions this agent may take, its constraints, and who may delegate to it."""

    id = LayerID.AHAMKARA

    def decide(self, run: Run, inputs: Nothing) -> Identity:
        objections = tuple(run.rulebook.on_role(run.request))
        return Identity(
            outcome="outside_role" if objections else "in_role",
            objections=objections,
            acting_as=run.request.agent,
            role=run.agent.role,
            constraints=run.agent.constraints,
            delegated=run.request.on_behalf_of in run.agent.delegators,
        )


def actions_of(policy: Policy, agent: str) -> tuple[str, ...]:
    listed = policy.agent(agent).actions
    return tuple(policy.actions) if listed is None else listed
