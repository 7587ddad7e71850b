"""Dharana keeps a focus."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.names import Hold, LayerID, Mode
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.models.aims import focuses
from antahkarana.reading.reader import read
from antahkarana.workers.core.layer import Layer
from antahkarana.workers.core.records import Attention
from antahkarana.workers.core.run import Run


class FocusInputs(Frozen, frozen=True):
    focus_id: str | None = None
    until: datetime | None = None
    similarity: float | None = None


class Dharana(Layer[FocusInputs, Attention]):
    """Focus: under a lock, off-topic input that isn't urgent waits until the lock ends."""

    id = LayerID.DHARANA

    def gather(self, db: Connection, run: Run) -> FocusInputs:
        focus = run.read(focuses.current, db, run.request.realm) if run.snapshot.has_focus else None
        if focus is None:
            return FocusInputs()
        similarity = run.embedding.similarity(focus.embedding) if run.embedding else None
        reads_any_language = run.embedding and run.embedding.scale.multilingual
        if not reads_any_language and not (
            run.reading.is_understood and read(focus.text).is_understood
        ):
            similarity = None
        return FocusInputs(focus_id=str(focus.id), until=focus.until, similarity=similarity)

    def decide(self, run: Run, inputs: FocusInputs) -> Attention:
        if inputs.focus_id is None:
            outcome = "no_focus"
        elif inputs.similarity is None:
            outcome = "unmeasured"
        elif inputs.similarity >= run.tuning.on_topic:
            outcome = "on_topic"
        elif run.request.priority >= run.tuning.urgent_priority:
            outcome = "urgent"
        else:
            outcome = "buffered"
        reason = "It is off the realm's focus and not urgent. It runs when the focus ends."
        wait = Objection(
            layer=self.id,
            hold=Hold.WAIT,
            rule="focus",
            reason=reason,
            until=inputs.until,
            mode=Mode.ENFORCE,
        )
        return Attention(
            outcome=outcome,
            objections=(wait,) if outcome == "buffered" else (),
            focus_id=inputs.focus_id,
            similarity=inputs.similarity,
        )

    def still_holds(self, db: Connection, run: Run) -> bool:
        """Check the focus again: `end_focus` wakes only the runs that are already held."""
        attention = run.record(Attention)
        return bool(
            attention
            and attention.focus_id
            and focuses.lock_if_current(db, UUID(attention.focus_id))
        )
