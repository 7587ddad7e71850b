"""Ahamkara binds a run to a role."""

from antahkarana.contracts.names import LayerID
from antahkarana.workers.core.layer import Layer, Nothing
from antahkarana.workers.core.records import Identity
from antahkarana.workers.core.run import Run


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
