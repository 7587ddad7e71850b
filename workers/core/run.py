"""One pass of a run, as the layers see it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar, cast
from uuid import UUID

from sqlalchemy import Connection

from antahkarana.contracts.memory import Query
from antahkarana.contracts.names import Hold, LayerID
from antahkarana.contracts.policy import HIGH_STAKES, Agent, Policy
from antahkarana.contracts.request import AGENT_NOTE, CALL, DEFAULT, Request
from antahkarana.contracts.signals import Impression, Objection
from antahkarana.contracts.tuning import Tuning
from antahkarana.contracts.values import Frozen
from antahkarana.controller import Effort
from antahkarana.llm.client import Advice
from antahkarana.llm.prompts import Reply
from antahkarana.memory.documents.citing import Cited
from antahkarana.memory.embedding.vectors import Embedding
from antahkarana.memory.recall.hits import Hit, SearchResult, by_score
from antahkarana.memory.service import MemoryService
from antahkarana.memory.speakers import is_by_assistant
from antahkarana.models.aims import goals
from antahkarana.models.aims.goals import GoalRow
from antahkarana.models.memory import memories
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.runs.snapshot import Snapshot
from antahkarana.policy.rulebook import Rulebook
from antahkarana.reading.days import Period
from antahkarana.reading.reader import Reading, read
from antahkarana.reading.words import has_question_mark
from antahkarana.utils.lazy import cached_property
from antahkarana.utils.visible import visible_text
from antahkarana.workers.core.records import (
    AdviceRecord,
    Alignment,
    ApprovalRecord,
    DecisionInputs,
    Envelope,
    Judgment,
    LayerRecord,
    Precedents,
    Promotion,
    RecallInputs,
    WorkingMemory,
)

MAX_RECALLED = 8
MAX_PERIOD_QUESTION = 200
T = TypeVar("T")
Inputs = TypeVar("Inputs", bound=Frozen)
Output = TypeVar("Output", bound=LayerRecord)


@dataclass
class Run:
    id: UUID
    pass_no: int
    request: Request
    rulebook: Rulebook
    tuning: Tuning
    now: datetime
    queued_at: datetime
    expires_at: datetime
    embedding: Embedding | None = None
    in_context: Embedding | None = None
    """For a follow-up, its embedding blended with those of the turns before it."""
    memory_id: UUID | None = None
    traceparent: str | None = None
    advice: dict[str, str] = field(default_factory=dict)
    """A model's words, by prompt."""
    impressions: list[Impression] = field(default_factory=list)
    prepared: dict[object, Any] = field(default_factory=dict)
    """The result of each layer's slow work."""
    policy_id: int | None = None
    karma_id: UUID | None = None
    snapshot: Snapshot = field(default_factory=Snapshot)
    """Its realm, as the latest transaction found it."""
    reads: dict[tuple[Any, ...], Any] = field(default_factory=dict)
    rows: dict[str, MemoryRow] = field(default_factory=dict)
    """The memories that this transaction has loaded for it."""
    _places: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list), init=False)
    """Where the impressions of each kind stand."""
    _parsed: dict[tuple[int, type], Any] = field(default_factory=dict, init=False)
    """Each impression's inputs and record, by its place in `impressions` and their type."""

    def __post_init__(self) -> None:
        self.loaded_at = self.now
        self.stored_embedding = self.embedding
        self.objections = [objection for each in self.impressions for objection in each.objections]
        for place, impression in enumerate(self.impressions):
            self._places[impression.impulse.kind].append(place)

    @cached_property
    def text(self) -> str:
        """The message, normalised."""
        return visible_text(self.request.text)

    @cached_property
    def reading(self) -> Reading:
        return read(self.text)

    @cached_property
    def discard_objections(self) -> list[Objection]:
        return self.rulebook.on_discard(self.request)

    @cached_property
    def said_at(self) -> datetime:
        """The moment from which the message's dates count, by the speaker's clock."""
        return self.request.occurred_at or self.queued_at

    @cached_property
    def period(self) -> Period | None:
        """The days that the message asks about as a whole, as "What's coming up?" does."""
        is_short = not (self.request.action or self.text[MAX_PERIOD_QUESTION:])
        period = self.reading.period(self.said_at.date()) if is_short else None
        return period if period and period.is_all else None

    @property
    def policy(self) -> Policy:
        return self.rulebook.policy

    @property
    def agent(self) -> Agent:
        return self.policy.agent(self.request.agent)

    @property
    def by_assistant(self) -> bool:
        return is_by_assistant(self.request)

    @property
    def may_direct(self) -> bool:
        """Whether a user is speaking: no agent, and no source trusted less than the chat itself."""
        source = self.request.source
        by_agent = source.kind in (AGENT_NOTE, CALL)
        return not by_agent and self.policy.trust(source.provenance) >= self.policy.trust(DEFAULT)

    @property
    def stakes(self) -> float:
        return self.policy.action(self.request.action.name).stakes if self.request.action else 0.0

    @property
    def read_only(self) -> bool:
        return bool(self.request.action and self.policy.action(self.request.action.name).read_only)

    @property
    def high_stakes(self) -> bool:
        return self.stakes >= HIGH_STAKES

    @property
    def has_expired(self) -> bool:
        return bool(self.objections) and any(each.hold is Hold.EXPIRE for each in self.objections)

    @property
    def max_effort(self) -> Effort:
        return list(Effort)[self.tuning.max_effort]

    @property
    def may_have_answers(self) -> bool:
        return self.pass_no > 1 or self.record(ApprovalRecord) is not None

    @property
    def shadow_objections(self) -> list[Objection]:
        return [objection for each in self.impressions for objection in each.shadow]

    def read(self, query: Callable[..., T], db: Connection, *arguments: Hashable) -> T:
        """Cache a query for the batch. Use it only for data that this step doesn't change."""
        if (key := (query, *arguments)) not in self.reads:
            self.reads[key] = query(db, *arguments)
        return cast(T, self.reads[key])

    def memories(self, db: Connection, ids: Sequence[str]) -> dict[str, MemoryRow]:
        """Return at least these memories, loading each once. Use it where they aren't changed."""
        self.rows |= memories.by_id(db, [each for each in ids if each not in self.rows])
        return self.rows

    def goals(self, db: Connection) -> list[GoalRow]:
        return self.read(goals.active, db, self.request.realm) if self.snapshot.has_goals else []

    def has(self, layer: LayerID) -> bool:
        return layer not in self.tuning.disabled

    def add(self, impression: Impression, inputs: Frozen, record: LayerRecord) -> None:
        place = len(self.impressions)
        self._parsed |= {(place, type(inputs)): inputs, (place, type(record)): record}
        self._places[record.artifact] += [place]
        self.impressions.append(impression)
        self.objections = [*self.objections, *impression.objections]

    def records(self, record_type: type[Output]) -> list[Output]:
        """Every record of a type so far. A layer that is switched off or idle leaves none."""
        return [self.parse(place, record_type) for place in self._places[record_type.artifact]]

    def record(self, record_type: type[Output]) -> Output | None:
        """The latest record of a type."""
        places = self._places[record_type.artifact]
        return self.parse(places[-1], record_type) if places else None

    def inputs_of(self, record_type: type[LayerRecord], inputs_type: type[Inputs]) -> Inputs | None:
        """What the latest record of a type was decided from."""
        places = self._places[record_type.artifact]
        return self.parse(places[-1], inputs_type) if places else None

    def query(self, keywords: str = "") -> Query:
        """The search for the message, or one for `keywords` alone."""
        session = None if keywords else self.request.session
        return Query.model_construct(
            query=keywords or self.text,
            realm=self.request.realm,
            also_realms=self.request.also_realms,
            session=session,
            now=self.request.occurred_at,
        )

    def search(self, db: Connection, memory: MemoryService, keywords: str = "") -> SearchResult:
        """Search the realm, less the memory that an earlier pass of this run stored."""
        if not self.needs_recall or (self.period and self.has(LayerID.MANAS)):
            return SearchResult()
        query = self.query(keywords)
        partitions = self.snapshot.partitions
        embedding = None if keywords else self.embedding
        count = self.tuning.context_memories + MAX_RECALLED
        result = memory.search(
            db,
            query,
            embedding,
            partitions,
            self.said_at,
            count,
            answering=self.wants_answer(),
            any_refuted=self.snapshot.has_refuted_answers,
        )
        own = str(self.memory_id)
        return result.with_hits([hit for hit in result.hits if hit.id != own])

    @property
    def needs_recall(self) -> bool:
        envelope = self.record(Envelope)
        return envelope is None or envelope.needs_recall

    def is_question(self) -> bool:
        envelope = self.record(Envelope)
        return envelope.speech == "question" if envelope else has_question_mark(self.text)

    def wants_answer(self) -> bool:
        """Whether the run is a question with no action. With one, it gets a verdict instead."""
        return self.request.action is None and self.is_question()

    def found(self) -> SearchResult:
        """What Manas recorded of the latest search. With Manas off, Buddhi records it unsifted."""
        inputs = self.inputs_of(WorkingMemory, RecallInputs) or self.inputs_of(
            Judgment, DecisionInputs
        )
        return (inputs and inputs.found) or SearchResult()

    def cited(self) -> tuple[Cited, ...]:
        """What the context quotes of documents."""
        inputs = self.inputs_of(WorkingMemory, RecallInputs)
        return inputs.documents if inputs else ()

    def recalled(self) -> SearchResult:
        """The few most relevant memories, best first, whether or not the context shows them."""
        floor = self.tuning.relevance_floor if self.has(LayerID.MANAS) else 0
        ranked = by_score((found := self.found()).hits)[:MAX_RECALLED]
        return found.with_hits([hit for hit in ranked if hit.relevance >= floor])

    def supporting(self) -> list[Hit]:
        """The memories that the action rests on."""
        judgment = self.record(Judgment)
        if not (judgment and judgment.support_ids):
            return []
        return [hit for hit in self.recalled().hits if hit.id in judgment.support_ids]

    def trusts(self, hit: Hit) -> bool:
        return self.policy.is_trusted(self.policy.unhashed(hit.provenance), self.request.agent)

    def precedents(self) -> Precedents:
        alignment = self.record(Alignment)
        return alignment.precedents if alignment else Precedents()

    def all_advice(self) -> dict[str, Advice]:
        return dict(item for record in self.records(AdviceRecord) for item in record.advice.items())

    def advice_on(self, prompt: str) -> Reply:
        """Return a model's reply to a prompt. With no advice, every field is None."""
        advice = self.all_advice().get(prompt)
        return (advice and advice.reply) or Reply()

    def parse(self, place: int, value_type: type[Inputs]) -> Inputs:
        """Return the record, or the inputs, of the impression at a place."""
        if (place, value_type) not in self._parsed:
            stored = self.impressions[place]
            record = dict(
                stored.residue,
                outcome=stored.outcome,
                certainty=stored.confidence,
                objections=stored.objections,
            )
            fields = record if issubclass(value_type, LayerRecord) else stored.impulse.payload
            self._parsed[place, value_type] = value_type.model_validate(fields, extra="ignore")
        parsed: Inputs = self._parsed[place, value_type]
        return parsed

    def shown(self) -> SearchResult:
        """The memories that were selected for the context."""
        kept = self.record(WorkingMemory)
        found = self.found()
        ids = {*(kept.memory_ids if kept else [hit.id for hit in found.hits])} - {*self.set_aside()}
        return found.with_hits([hit for hit in found.hits if hit.id in ids and not hit.hidden])

    def set_aside(self) -> tuple[str, ...]:
        """The memories that the message has had forgotten."""
        promotion = self.record(Promotion)
        return promotion.set_aside if promotion else ()
