"""The app's word on whether an answer was right."""

from sqlalchemy import Connection

from antahkarana.memory import writing
from antahkarana.models import memories, runs
from antahkarana.workers.decide.buddhi import Decision
from antahkarana.workers.run import Run


def take_feedback(db: Connection, run: Run, earlier: bool | None, correct: bool) -> None:
    """Saying the same twice counts once. One realm's word doesn't move another realm's memory."""
    if earlier is correct:
        return
    runs.change(db, run.id, correct=correct)
    decision = run.verdict(Decision)
    for memory in memories.by_id(
        db, [decision.answer_id] if decision and decision.answer_id else []
    ).values():
        if memory.realm == run.request.realm:
            writing.confirm(db, memory, float(correct))
