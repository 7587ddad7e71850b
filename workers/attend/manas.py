"""Manas fills the working memory."""

from collections.abc import Sequence
from functools import partial

from sqlalchemy import Connection

from antahkarana.contracts.names import LayerID
from antahkarana.memory.context.message import Message
from antahkarana.memory.context.selection import (
    Selection,
    select_for_context,
    select_for_period,
    worth_loading,
)
from antahkarana.memory.documents import citing
from antahkarana.memory.documents.searching import Ranked, search_documents
from antahkarana.memory.lifecycle import faded_at, is_superseded
from antahkarana.memory.person import choosing
from antahkarana.memory.person.choosing import Known
from antahkarana.memory.recall.hits import Hit, SearchResult, Section, by_score
from antahkarana.memory.recall.query import named_speakers
from antahkarana.memory.rows import with_rows
from antahkarana.memory.time import periods
from antahkarana.models.runs import impressions
from antahkarana.reading.words import terms
from antahkarana.workers.core.goals import nearest_goals
from antahkarana.workers.core.layer import Layer
from antahkarana.workers.core.records import (
    ApprovalRecord,
    Envelope,
    Promotion,
    RecallInputs,
    WorkingMemory,
)
from antahkarana.workers.core.run import MAX_RECALLED, Run
from antahkarana.workers.core.stored import load_impression

MAX_NUDGE = 0.15
PERIOD_SHARE = 0.9
"""The rest is for the instructions, the questions that were asked, and later changes."""
_SALIENCE = {"priority": 0.4, "novelty": 0.2, "relevance": 0.2, "goal": 0.2}


class Manas(Layer[RecallInputs, WorkingMemory]):
    """Attention: salience, and the memories that the context shows, within its budget."""

    id = LayerID.MANAS

    def gather(self, db: Connection, run: Run) -> RecallInputs:
        if not run.needs_recall:
            return RecallInputs(found=SearchResult())
        if earlier := run.inputs_of(WorkingMemory, RecallInputs):
            result = self._second_search(db, run)
            goal = earlier.goal
        else:
            result = _search_before_ask(db, run) or run.search(db, self.memory)
            goal = max((goal.similarity or 0.0 for goal in nearest_goals(db, run)), default=0.0)
        pieces = _search_documents(db, run)
        reserved = citing.room_to_reserve(pieces, run.tuning.context_chars)
        shown, rows, room = _select(db, run, result.hits, reserved)
        run.rows |= rows
        quoted = {hit.id for hit in shown if hit.section is not Section.INSTRUCTIONS}
        # Of what the context leaves out, the record keeps only what a later layer may read.
        left_out = [
            hit.changed(hidden=True)
            for rank, hit in enumerate(result.hits)
            if hit.id not in quoted
            and (
                rank == 0
                or hit.answer_chance
                or (rank < MAX_RECALLED and hit.relevance >= run.tuning.relevance_floor)
            )
        ]
        # What a later statement may change is no answer.
        kept = [
            hit.changed(answer_chance=0.0) if hit.answer_chance and hit.may_have_changed else hit
            for hit in shown
        ]
        return RecallInputs(
            found=result.with_hits([*kept, *left_out]),
            goal=goal,
            additions=run.snapshot.additions if run.request.action else None,
            documents=citing.choose(pieces, room) if pieces else (),
        )

    def decide(self, run: Run, inputs: RecallInputs) -> WorkingMemory:
        hits = inputs.found.hits
        earlier = run.record(WorkingMemory)
        kept = [hit for hit in hits if not hit.hidden]
        parts = {
            "priority": run.request.priority,
            "novelty": round(1 - min(1.0, max([0.0, *[hit.similarity for hit in hits]])), 3),
            "relevance": max([hit.relevance for hit in hits], default=0.0),
            "goal": min(1.0, max(0.0, inputs.goal)),
        }
        nudge = MAX_NUDGE * (run.advice_on("manas.attention").delta or 0)
        salience = sum(_SALIENCE[name] * part for name, part in parts.items()) + nudge
        return WorkingMemory(
            outcome="widened"
            if earlier
            else "recalled"
            if kept or inputs.documents
            else "nothing_relevant",
            certainty=inputs.found.confidence if run.wants_answer() else parts["relevance"],
            salience=round(min(1.0, max(0.0, salience)), 3),
            salience_map=parts,
            memory_ids=list({hit.id: None for hit in kept}),
            characters=sum(
                [
                    stop - start
                    for hit in kept
                    for start, stop in hit.spans or [(hit.start, hit.stop)]
                ]
            ),
            left_out=len(hits) - len(kept),
            new=len({hit.id for hit in kept} - set(earlier.memory_ids if earlier else ())),
            keywords_only=inputs.found.keywords_only,
            documents=len(inputs.documents),
        )

    def apply(self, db: Connection, run: Run, inputs: RecallInputs, record: WorkingMemory) -> None:
        if record.outcome != "widened":
            self.memory.record_use(db, run.request.realm, run.request.session, inputs.found)

    def _second_search(self, db: Connection, run: Run) -> SearchResult:
        """Search again, with the words of the last two hits that aren't in the message."""
        first = run.found().with_hits(by_score(hit for hit in run.found().hits if hit.why))
        leads = run.recalled().hits[-2:]
        rows = run.memories(db, [lead.id for lead in leads])
        text = " ".join(rows[hit.id].text[hit.start : hit.stop] for hit in leads if hit.id in rows)
        asked = set(terms(run.text[:2_000]))
        new_words = " ".join(word for word in text.split() if not asked.issuperset(terms(word)))
        if not new_words:
            return first
        known = {
            hit.id
            for hit in first.hits
            if not hit.hidden or hit.relevance >= run.tuning.relevance_floor
        }
        second_hop = {"score": leads[-1].score, "similarity": 0.0, "answer_chance": None}
        added = {
            hit.id: hit.changed(**second_hop, relevance=min(hit.relevance, leads[0].relevance))
            for hit in run.search(db, self.memory, keywords=new_words).hits[:4]
            if hit.id not in known and hit.relevance >= run.tuning.relevance_floor
        }
        return first.with_hits(
            [*(hit for hit in first.hits if hit.id not in added), *added.values()]
        )


def _search_documents(db: Connection, run: Run) -> list[Ranked]:
    envelope = run.record(Envelope)
    is_pleasantry = envelope and envelope.speech == "pleasantry"
    if is_pleasantry or not (partitions := run.snapshot.document_partitions):
        return []
    return citing.bearing(search_documents(db, partitions, run.text, run.embedding, run.in_context))


def _select(db: Connection, run: Run, hits: Sequence[Hit], reserved: int) -> Selection:
    """Choose what the context quotes. A pleasantry gets only what is in every block."""
    envelope = run.record(Envelope)
    says_something = envelope is None or envelope.speech != "pleasantry"
    situations = envelope.situations if envelope else {}
    partitions = run.snapshot.partitions
    is_about_a_speaker = run.reading.only_asks and bool(named_speakers(run.text, partitions))
    has_action = run.request.action is not None
    today = run.said_at.date()
    message = Message(
        run.query(), run.reading, situations, today, has_action, is_about_a_speaker, reserved
    )
    wanted = worth_loading(message, hits, run.tuning) if says_something else []
    picks: Sequence[periods.Pick] = ()
    if run.period:
        room = int(run.tuning.context_chars * PERIOD_SHARE)
        picks = periods.choose(db, message.query.realms, run.period, run.said_at, room).picks
    known = Known()
    if partitions:
        known = choosing.choose(
            db,
            run.request,
            choosing.whose(run.request, partitions),
            run.reading,
            run.embedding,
            situations,
            run.policy,
            [hit.id for hit in wanted] + [pick.memory_id for pick in picks],
            with_facts=says_something and message.needs_facts and not run.period,
            today=today,
        )
    if run.period:
        return select_for_period(db, message, picks, known, run.tuning)
    has_pinned = run.snapshot.has_pinned
    return select_for_context(db, message, hits, wanted, known, run.tuning, has_pinned=has_pinned)


def _search_before_ask(db: Connection, run: Run) -> SearchResult | None:
    """The search of a pass that asked a person, unless memory has changed since."""
    stored = impressions.of_run(db, run.id) if run.pass_no > 1 else []
    before = {
        each.impression["impulse"]["kind"]: each
        for each in stored
        if each.pass_no == run.pass_no - 1
    }
    if not before.keys() >= {ApprovalRecord.artifact, WorkingMemory.artifact, Promotion.artifact}:
        return None
    search = before[WorkingMemory.artifact]
    payload = load_impression(search.impression).impulse.payload
    inputs = RecallInputs.model_validate(payload, extra="ignore")
    own_additions = before[Promotion.artifact].impression["outcome"] == "promoted"
    if inputs.additions != run.snapshot.additions - own_additions or inputs.found.keywords_only:
        return None
    hits = by_score(hit for hit in inputs.found.hits if hit.why)
    pairs = with_rows(partial(run.memories, db), hits, search.created_at)
    unchanged = [
        row for row, _ in pairs if not (faded_at(row, run.now) or is_superseded(row, run.now))
    ]
    return inputs.found.with_hits(hits) if len(unchanged) == len(hits) else None
