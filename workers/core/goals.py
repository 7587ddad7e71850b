"""How near a run is to its realm's goals. Manas and Sankalpa both read this."""

from collections.abc import Iterable

from sqlalchemy import Connection

from antahkarana.contracts.values import Frozen
from antahkarana.workers.core.run import Run


class NearGoal(Frozen, frozen=True):
    id: str
    similarity: float | None


def nearest_goals(db: Connection, run: Run) -> tuple[NearGoal, ...]:
    """The goals that are nearest to the run's message."""
    return nearest(
        NearGoal(
            id=str(goal.id), similarity=run.embedding and run.embedding.similarity(goal.embedding)
        )
        for goal in run.goals(db)
    )


def nearest(measured: Iterable[NearGoal]) -> tuple[NearGoal, ...]:
    return tuple(sorted(measured, key=lambda goal: -(goal.similarity or -1))[:3])
