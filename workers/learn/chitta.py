"""Chitta decides what a run adds to memory."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.memory import Form, Kind, Note, Origin
from antahkarana.contracts.names import Hold, LayerID, Mode
from antahkarana.contracts.request import CALL
from antahkarana.contracts.values import Frozen
from antahkarana.gate.verdict import by_mode
from antahkarana.memory import lifecycle
from antahkarana.memory.person import setting_aside
from antahkarana.memory.person.choosing import whose
from antahkarana.memory.person.labelling import Labels, label
from antahkarana.memory.person.setting_aside import Plan
from antahkarana.memory.write.drafts import Draft, embedded, embedded_ends
from antahkarana.memory.write.resending import is_forgotten_resend
from antahkarana.memory.write.sifting import echoed_memory
from antahkarana.memory.write.writing import Writer
from antahkarana.models.db.base import Values
from antahkarana.models.memory import memories
from antahkarana.models.memory.memories import MemoryRow, PendingJob
from antahkarana.models.runs import runs
from antahkarana.models.runs.runs import ContentRow
from antahkarana.reading.shorthand import is_faithful
from antahkarana.workers.core.layer import Layer, SlowWork
from antahkarana.workers.core.records import Envelope, Judgment, Promotion
from antahkarana.workers.core.run import Run

COMPARED_CHARACTERS = 10_000
MOMENT = timedelta(minutes=1)
"""A memory that occurred this near to its writing was given no time of its own."""


class DuplicateCheck(Frozen, frozen=True):
    promoted_before: bool = False
    repeats: str | None = None
    """The memory with the same words."""
    echoes: str | None = None
    """The recalled memory that an assistant is only saying again."""
    resent: bool = False
    """Whether this is the very message of `repeats`, and not a second statement of it."""
    to_forget: tuple[str, ...] = ()
    """The memories that the message asks to have forgotten."""
    only_asks_to_forget: bool = False


class Chitta(Layer[DuplicateCheck, Promotion]):
    """Memory: what a run leaves behind. One case is a private episode, and never a rule."""

    id = LayerID.CHITTA

    def needs_advice(self, run: Run) -> bool:
        return not (run.memory_id or unfit_to_remember(run)) and _form(run) is Form.STATEMENT

    def prepare(self, run: Run) -> SlowWork | None:
        return None if run.memory_id or unfit_to_remember(run) else partial(self._draft, run)

    def _draft(self, run: Run) -> Draft:
        """The memory that the run may become, indexed before the transaction opens."""
        fields = run.request.model_dump(
            include={"realm", "speaker", "session", "source", "occurred_at", "metadata"}
        )
        envelope = run.record(Envelope)
        pinned = bool(envelope and envelope.pinned)
        note = Note(text=run.text, kind=Kind.EPISODE, pinned=pinned, **fields)
        origin = Origin.PROPOSAL if run.request.action else Origin.RUN
        first = None if envelope and envelope.reworded else run.embedding
        embeddings = embedded_ends(self.memory.encoder, run.text, first) if run.embedding else []
        draft = Draft(note, embeddings, origin, _form(run) or Form.STATEMENT)
        if note.occurred_at is None and draft.depends_on_its_day:
            draft = replace(draft, repeat=draft.said_at.toordinal())
        labels: Labels | None = Labels()
        if not run.by_assistant:
            whole = {run.text: embeddings[0]} if len(embeddings) == 1 else {}
            labels = label(self.memory.encoder, note, draft.candidates, whole)
        draft = replace(draft, labels=labels)
        if labels and labels.to_forget and run.may_direct:
            return self._without_what_it_forgets(run, draft, labels)
        return draft.indexed()

    def _without_what_it_forgets(self, run: Run, draft: Draft, labels: Labels) -> Draft:
        """Plan what a message has set aside. It may repeat those words, so they are cut from it."""
        person = whose(run.request, run.snapshot.partitions) or ""
        request = setting_aside.Request(
            draft.note, person, run.id, run.said_at, bool(run.request.action)
        )
        plan = run.prepared[Plan] = setting_aside.plan(self.memory, request, labels.to_forget)
        note = draft.note.model_copy(update={"text": plan.own_remainder or draft.note.text})
        return embedded(self.memory.encoder, [replace(draft, note=note)])[0]

    def gather(self, db: Connection, run: Run) -> DuplicateCheck:
        if run.memory_id or unfit_to_remember(run):
            return DuplicateCheck(promoted_before=run.memory_id is not None)
        draft = run.prepared[self]
        # The writer's lock lets equal messages see each other.
        run.prepared[Writer] = self.memory.writer(db, [draft], run.policy)
        check = self._check(db, run, draft)
        if plan := run.prepared.get(Plan):
            request = {"to_forget": plan.ids, "only_asks_to_forget": not plan.own_remainder}
            return check.model_copy(update=request)
        return check

    def _check(self, db: Connection, run: Run, draft: Draft) -> DuplicateCheck:
        note = draft.note
        same = memories.with_wording(db, note.realm, draft.wording, note.session)
        same = [memory for memory in same if not memory.expires_at]
        if draft.form is Form.FILLER:  # each session needs its own, beside the reply to it
            same = [memory for memory in same if memory.session == note.session]
        if run.by_assistant:
            same = [memory for memory in same if not memory.faded_at]
            echoed = (
                str(same[0].id) if same else echoed_memory(db, run.reading, run.recalled().hits)
            )
            return DuplicateCheck(echoes=echoed)
        for memory in (memory for memory in same if memory.speaker == note.speaker):
            if _is_resent(memory, draft):
                return DuplicateCheck(repeats=str(memory.id), resent=True)
            if _is_restated(memory, draft) and not lifecycle.is_superseded(memory, run.now):
                return DuplicateCheck(repeats=str(memory.id))
        return DuplicateCheck(resent=is_forgotten_resend(db, draft))

    def decide(self, run: Run, inputs: DuplicateCheck) -> Promotion:
        status = "not_promoted"
        kind = None
        if inputs.promoted_before:
            reason = "An earlier pass of this run has dealt with it."
        elif unfit := unfit_to_remember(run):
            reason = unfit
        elif inputs.only_asks_to_forget:
            reason = "It only asks to have something forgotten."
        elif inputs.echoes:
            reason = "It echoes what was recalled."
        elif inputs.resent:
            reason = "This message has been stored before."
        elif inputs.repeats:
            status = "confirmed"
            reason = "A memory has the same words."
        else:
            status = "promoted"
            kind = Kind.EPISODE
            reason = "It is one case, so it stays an episode."
        repeats = inputs.echoes or inputs.repeats
        if inputs.to_forget:
            reason += f" Memories set aside: {len(inputs.to_forget)}."
        return Promotion(
            outcome=status,
            status=status,
            reason=reason,
            kind=kind,
            repeats=repeats,
            set_aside=inputs.to_forget,
        )

    def apply(self, db: Connection, run: Run, inputs: DuplicateCheck, record: Promotion) -> None:
        request = run.request
        memory_id = record.repeats
        if record.set_aside:
            rows = memories.by_id(db, record.set_aside)
            lifecycle.set_aside(db, list(rows.values()), run.now)
            if len(rows) == len(record.set_aside):  # `forget` may have taken one since the plan
                run.prepared[Writer].write_all(run.prepared[Plan].remainders)
        if record.kind:
            draft = run.prepared[self]
            memory_id = str(run.prepared[Writer].write_all([draft])[0].id)
            if (gist := run.advice.get("chitta.extraction")) and is_faithful(
                gist, run.text[:COMPARED_CHARACTERS]
            ):
                memories.change(db, UUID(memory_id), {MemoryRow.short_form: gist})
        elif inputs.repeats and (memory := memories.get(db, inputs.repeats)):
            draft = run.prepared[self]
            if memory.faded_at:
                memory = run.prepared[Writer].unfade(memory, draft)
            if record.status == "confirmed":
                trust = run.policy.trust(request.source.provenance)
                memory = lifecycle.confirm(db, memory, trust, stated_at=run.now, used_at=run.now)
            else:
                memory = lifecycle.refresh(db, memory, run.now, _said_alone(memory, draft))
            if draft.note.pinned and not memory.pinned:
                lifecycle.pin(db, memory, run.now)
        if memory_id:
            run.memory_id = UUID(memory_id)
            runs.change_content(db, run.id, {ContentRow.memory_id: run.memory_id})


def unfit_to_remember(run: Run) -> str | None:
    """Why a message is not stored. What became of its action doesn't make its words less true."""
    request = run.request
    if _is_discarded(run):
        return "The policy discards it."
    is_trusted = run.policy.is_trusted(request.source.provenance, request.agent)
    if run.has(LayerID.INDRIYA) and not is_trusted:
        return "Its source is not trusted enough."
    if run.request.source.kind == CALL:
        return "It is a function's call, and nobody's words."
    if _form(run) is None:
        return "It is a question." if run.is_question() else "It tells nothing."
    return None


def _is_discarded(run: Run) -> bool:
    """Whether the policy discards the run. It is read here, as an expired run skips Buddhi."""
    if run.has(LayerID.BUDDHI) and run.record(Judgment) is None:
        return bool(by_mode(run.policy, run.discard_objections)[Mode.ENFORCE])
    return any(objection.hold is Hold.DISCARD for objection in run.objections)


def _form(run: Run) -> Form | None:
    """Return the form in which to keep the message. Without Indriya's record, all that isn't bare
    or a pure question is a statement."""
    if envelope := run.record(Envelope):
        return envelope.kept_as
    return None if run.reading.only_asks or run.reading.is_bare else Form.STATEMENT


def _is_resent(memory: MemoryRow, draft: Draft) -> bool:
    """Whether this is the same message again, as an app sends it with each of its actions."""
    note = draft.note
    same_session = memory.session == note.session
    if draft.origin is Origin.PROPOSAL:
        return same_session or not memory.superseded_at
    same_time = note.occurred_at == memory.occurred_at
    if memory.origin != Origin.PROPOSAL:
        return same_time and note.metadata == memory.user_metadata
    undated = note.occurred_at is None or abs(memory.occurred_at - memory.created_at) < MOMENT
    same_metadata = not note.metadata or memory.user_metadata in ({}, note.metadata)
    return same_session and not memory.superseded_at and (same_time or undated) and same_metadata


def _is_restated(memory: MemoryRow, draft: Draft) -> bool:
    """Whether the words only restate a memory. Their own time or metadata makes a new one, and so
    does a "tomorrow" that means another day."""
    note = draft.note
    if draft.depends_on_its_day and memory.said_at.date() != draft.said_at.date():
        return False
    return note.occurred_at is None and note.metadata == memory.user_metadata


def _said_alone(memory: MemoryRow, draft: Draft) -> Values:
    """The changes that make a message first sent with an action as if it had first come alone."""
    if memory.origin != Origin.PROPOSAL or draft.origin is Origin.PROPOSAL:
        return {}
    note = draft.note
    return {
        MemoryRow.origin: Origin.RUN,
        MemoryRow.pending_jobs: memory.pending_jobs | PendingJob.PATTERN,
        MemoryRow.occurred_at: note.occurred_at or memory.occurred_at,
        MemoryRow.stated_at: note.occurred_at or memory.stated_at,
        MemoryRow.user_metadata: note.metadata or memory.user_metadata,
    }
