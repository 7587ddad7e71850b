"""Indriya reads what came in. It is the one layer that embeds."""

import logging
from dataclasses import dataclass, field
from functools import partial

from sqlalchemy import Connection

from antahkarana.contracts.errors import Unavailable
from antahkarana.contracts.memory import Form
from antahkarana.contracts.names import LayerID
from antahkarana.contracts.request import CALL
from antahkarana.contracts.values import Frozen
from antahkarana.gate.checks import may_weigh_evidence
from antahkarana.memory.documents.searching import EARLIER_TURNS, may_follow_up, with_earlier_turns
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.person.needs import Situations, situations_of
from antahkarana.memory.write.sifting import Sifted, sift
from antahkarana.models.memory import documents
from antahkarana.reading import reader
from antahkarana.reading.masking.secrets import masked_kinds
from antahkarana.reading.words import opening
from antahkarana.workers.core.layer import Layer, SlowWork
from antahkarana.workers.core.records import Envelope, Speech
from antahkarana.workers.core.run import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Perception:
    embedding: Embedding | None
    sifted: Sifted
    reworded: bool
    needs_recall: bool = True
    situations: Situations = field(default_factory=dict)
    in_context: Embedding | None = None


class PerceptionInputs(Frozen, frozen=True):
    embedded: bool
    sifted: Sifted
    reworded: bool = False
    needs_recall: bool = True
    situations: dict[str, float] = {}


class Indriya(Layer[PerceptionInputs, Envelope]):
    """Perception: what the message does, its source's trust, and the secrets that were masked."""

    id = LayerID.INDRIYA

    def prepare(self, run: Run) -> SlowWork:
        text = opening(run.text)
        if run.reading.only_asks:  # only a pure question is reworded, to suit the search
            text = self.memory.text_to_embed(run.text, run.snapshot.partitions)
        return partial(self._perceive, run, text, _is_plain_call(run))

    def _perceive(self, run: Run, text: str, is_plain_call: bool) -> Perception:
        if is_plain_call and not may_weigh_evidence(run.rulebook, run.request, run.now):
            return Perception(None, Sifted(form=Form.STATEMENT), reworded=False, needs_recall=False)
        encoder = self.memory.encoder
        try:
            embedding = run.embedding or encoder.embed([text])[0]
        except Unavailable as error:
            log.warning("Going on by keywords: %s", error, extra={"trace_id": run.id})
            embedding = None
        sifted = sift(
            encoder,
            run.reading,
            embedding,
            in_session=run.request.session is not None,
            by_assistant=run.by_assistant,
        )
        situations = situations_of(encoder, run.reading, embedding)
        reworded = text != opening(run.text)
        if embedding and encoder.embeds_queries_apart and run.reading.only_asks:
            [embedding] = encoder.embed_or_none([text], query=True)
            reworded = True  # so that it is not stored as a passage
        in_context = embedding and self._in_context(run, embedding)
        return Perception(embedding, sifted, reworded, situations=situations, in_context=in_context)

    def _in_context(self, run: Run, embedding: Embedding) -> Embedding | None:
        """Return the vector by which a follow-up, such as "And for sofas?", searches documents."""
        request = run.request
        if not (run.snapshot.document_partitions and request.session and may_follow_up(run.text)):
            return None
        with self.memory.database.begin() as db:
            turns = documents.earlier_turns(
                db, request.realm, request.session, request.text, run.queued_at, EARLIER_TURNS
            )
        return with_earlier_turns(self.memory.encoder, run.text, embedding, turns)

    def gather(self, db: Connection, run: Run) -> PerceptionInputs:
        perception: Perception = run.prepared[self]
        embedding = perception.embedding
        usable = embedding and embedding.model == self.memory.encoder.follow(run.snapshot.model)
        # Rounded as it will be stored, so that both runners go on from the same numbers.
        run.embedding = Embedding.from_bytes(embedding.to_bytes() if embedding and usable else None)
        in_context = perception.in_context
        run.in_context = Embedding.from_bytes(
            in_context.to_bytes() if in_context and usable else None
        )
        return PerceptionInputs(
            embedded=bool(run.embedding),
            sifted=perception.sifted,
            reworded=perception.reworded,
            needs_recall=perception.needs_recall,
            situations=perception.situations,
        )

    def decide(self, run: Run, inputs: PerceptionInputs) -> Envelope:
        trust = run.policy.trust(run.request.source.provenance)
        trusted = run.policy.is_trusted(run.request.source.provenance, run.request.agent)
        secrets = masked_kinds(run.text)
        sifted = inputs.sifted
        return Envelope(
            outcome="trusted" if trusted else "untrusted",
            certainty=1 - sifted.doubt,
            objections=tuple(run.rulebook.on_source(run.request)),
            trust=trust,
            trusted=trusted,
            sensitivity="secret" if secrets else "none",
            secrets=secrets,
            speech=_speech(sifted),
            characters=len(run.text),
            embedded=inputs.embedded,
            kept_as=sifted.form,
            pinned=sifted.pinned and trusted and run.may_direct,
            reworded=inputs.reworded,
            reader=reader.VERSION,
            needs_recall=inputs.needs_recall,
            situations=inputs.situations,
        )


def _is_plain_call(run: Run) -> bool:
    """Whether this is a function's call whose meaning no layer but the policy could want: there is
    no council, goal, focus or advice, and no model reads a context for it."""
    request = run.request
    if request.source.kind != CALL or request.action is None or run.pass_no > 1:
        return False
    if run.high_stakes or request.advise or request.confidence is not None:
        return False
    return not (run.snapshot.has_focus or run.snapshot.has_goals)


def _speech(sifted: Sifted) -> Speech:
    if sifted.asks:
        return "question"
    return "statement" if sifted.form is Form.STATEMENT else "pleasantry"
