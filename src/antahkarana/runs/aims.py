"""A realm's goals, and its focus lock."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.names import LayerID
from antahkarana.contracts.result import Focus, Goal
from antahkarana.models.aims import focuses, goals
from antahkarana.models.aims.focuses import FocusRow
from antahkarana.models.aims.goals import GoalRow
from antahkarana.models.db.base import lock
from antahkarana.models.runs import progress
from antahkarana.models.runs.progress import QueuedRun
from antahkarana.reading.words import opening
from antahkarana.runs.service import RunService
from antahkarana.tasks.runtime import Runtime
from antahkarana.utils.parsing import not_found
from antahkarana.utils.plugins import redact

MAX_GOALS = 200


@dataclass(frozen=True)
class GoalService:
    runtime: Runtime

    def add_goal(self, realm: str, text: str) -> Goal:
        embedding = self._embed(text := redact(text))
        with self.runtime.database.begin() as db:
            lock(db, f"goals:{realm}")
            active = {goal.text: goal for goal in goals.active(db, realm)}
            if text not in active and len(active) >= MAX_GOALS:
                raise InvalidInput(
                    f"A realm may have {MAX_GOALS} active goals. Complete or drop one."
                )
            return _as_goal(active.get(text) or goals.add(db, realm, text, embedding))

    def goals(self, realm: str, limit: int, offset: int, *, closed: bool) -> list[Goal]:
        with self.runtime.database.begin() as db:
            if closed:
                return [_as_goal(row) for row in goals.newest(db, realm, limit, offset)]
            return [_as_goal(row) for row in goals.active(db, realm)[offset : offset + limit]]

    def close_goal(self, goal_id: UUID, status: str, realm: str | None) -> Goal:
        with self.runtime.database.begin() as db:
            if (closed := goals.close(db, goal_id, status, realm)) is None:
                raise not_found("goal", goal_id)
        return _as_goal(closed)

    def start_focus(self, realm: str, topic: str, minutes: float) -> Focus:
        embedding = self._embed(topic := redact(topic))
        with self.runtime.database.begin() as db:
            resumed = _end_focus(db, realm)
            started = focuses.start(db, realm, topic, embedding, minutes)
        RunService(self.runtime).resume_runs(resumed)
        return _as_focus(started)

    def end_focus(self, realm: str) -> int:
        with self.runtime.database.begin() as db:
            resumed = _end_focus(db, realm)
        RunService(self.runtime).resume_runs(resumed)
        return len(resumed)

    def focus_history(self, realm: str, limit: int, offset: int) -> list[Focus]:
        with self.runtime.database.begin() as db:
            return [_as_focus(row) for row in focuses.newest(db, realm, limit, offset)]

    def _embed(self, text: str) -> bytes | None:
        [embedding] = self.runtime.encoder.embed_or_none([opening(text)])
        return embedding.to_bytes() if embedding else None


def _end_focus(db: Connection, realm: str) -> list[QueuedRun]:
    """Returns the runs that the focus held, queued again."""
    lock(db, f"goals:{realm}")
    focuses.end(db, realm)
    return progress.resume(db, progress.waiting_on(db, realm, LayerID.DHARANA))


def _as_goal(row: GoalRow) -> Goal:
    return Goal(
        id=str(row.id), realm=row.realm, text=row.text, status=row.status, created_at=row.created_at
    )


def _as_focus(row: FocusRow) -> Focus:
    return Focus(
        id=str(row.id), realm=row.realm, topic=row.text, started_at=row.created_at, until=row.until
    )
