"""Sankalpa holds an action against the realm's goals."""

from functools import partial

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID
from antahkarana.contracts.request import Action
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.models.aims import goals
from antahkarana.models.gate import ledger
from antahkarana.reading.reader import is_plainly_foreign
from antahkarana.workers.align.action_text import action_text
from antahkarana.workers.align.nearness import EmbeddedAction
from antahkarana.workers.core.goals import NearGoal, nearest, nearest_goals
from antahkarana.workers.core.layer import Layer, SlowWork
from antahkarana.workers.core.records import Alignment, Precedents
from antahkarana.workers.core.run import Run


class GoalInputs(Frozen, frozen=True):
    goals: tuple[NearGoal, ...] = ()
    precedents: Precedents = Precedents()
    foreign: bool = False
    """Whether a goal, or the action's name and description, is not in English."""


class Sankalpa(Layer[GoalInputs, Alignment]):
    """Intent: how near an action is to the active goals, and what happens to one that drifts."""

    id = LayerID.SANKALPA

    def prepare(self, run: Run) -> SlowWork | None:
        action = run.request.action
        return partial(self._nearest, run, action) if action and run.snapshot.has_goals else None

    def _nearest(self, run: Run, action: Action) -> tuple[NearGoal, ...]:
        """The goals that are nearest to the action. The message that came with it plays no part."""
        with self.memory.database.begin() as db:
            active = goals.active(db, run.request.realm)
        text = action_text(action, run.policy.action(action.name).description)
        embedded = EmbeddedAction.of(text, self.memory.encoder)
        return nearest(
            NearGoal(id=str(goal.id), similarity=embedded and embedded.nearness(goal.embedding))
            for goal in active
        )

    def gather(self, db: Connection, run: Run) -> GoalInputs:
        known = {}
        if (action := run.request.action) and run.has(LayerID.KARMA):
            known = ledger.precedents(db, run.id, run.request.realm, action.name)._asdict()
        near = run.prepared.get(self, ()) if action else nearest_goals(db, run)
        return GoalInputs(
            goals=near,
            precedents=Precedents(**known),
            foreign=_is_foreign(db, run),
        )

    def decide(self, run: Run, inputs: GoalInputs) -> Alignment:
        measured = [
            max(0.0, goal.similarity) for goal in inputs.goals if goal.similarity is not None
        ]
        score = min(1.0, max(measured)) if measured else None
        objection = None
        if not inputs.goals:
            outcome = "no_goals"
        elif not run.request.action:
            outcome = "no_action"
        elif inputs.foreign:
            outcome = "other_language"
        elif score is None:
            outcome = "unmeasured"
            objection = Hold.ASK, "The embedder is down, so nothing shows that this serves a goal."
        elif score < run.tuning.on_goal:
            outcome = "drift"
            hold = Hold.DENY if run.agent.on_drift == "deny" else Hold.ASK
            objection = (
                hold,
                (
                    f"It serves none of the realm's goals (alignment {score:.2f}). "
                    "Return to a goal, or add one that covers it."
                ),
            )
        else:
            outcome = "aligned"
        objections = []
        if objection and run.agent.on_drift != "note":
            hold, reason = objection
            objections = [Objection(layer=self.id, hold=hold, rule="drift", reason=reason)]
        return Alignment(
            outcome=outcome,
            objections=tuple(objections),
            goal_alignment_score=score,
            goal_ids=tuple(goal.id for goal in inputs.goals),
            precedents=inputs.precedents,
        )


def _is_foreign(db: Connection, run: Run) -> bool:
    """Whether the action or any one goal is not in English. The action may serve that goal."""
    action = run.request.action
    if not (action and (active := run.goals(db))):
        return False
    texts = [run.policy.action(action.name).description or "", *(goal.text for goal in active)]
    return any(is_plainly_foreign(text) for text in texts)
