"""What each layer outputs. Layers read each other's records, and never import each other.

A record's fields are stored as its impression's `residue`, and shown in the receipt under its
`artifact`. Stored records are read by today's classes, so a new field needs a default, or a
conversion in `stored.py`.
"""

from datetime import date, datetime
from typing import Any, ClassVar, Literal

from pydantic import Field

from antahkarana.contracts.memory import Form, Kind
from antahkarana.contracts.names import LayerID, Mode, Status, Strategy
from antahkarana.contracts.proposal import CheckResult
from antahkarana.contracts.signals import Objection
from antahkarana.contracts.values import Frozen
from antahkarana.controller import Disposition, Effort
from antahkarana.gate.evidence import Screening
from antahkarana.gate.grounding import Ungrounded
from antahkarana.gate.history import HistoryRecord
from antahkarana.gate.limits import Usage
from antahkarana.llm.client import Advice
from antahkarana.memory.documents.citing import Cited
from antahkarana.memory.recall.hits import SearchResult

Speech = Literal["question", "statement", "pleasantry"]


class LayerRecord(Frozen, frozen=True):
    artifact: ClassVar[str]

    outcome: str = Field(default="", exclude=True)
    certainty: float = Field(default=1.0, exclude=True)
    objections: tuple[Objection, ...] = Field(default=(), exclude=True)
    next_turns: tuple[LayerID, ...] = Field(default=(), exclude=True)
    """The layers that take another turn right after this one."""

    def summary(self) -> str:
        """One line for a person who reads a trace."""
        return ""


class Admission(LayerRecord, frozen=True):
    artifact = "admission_record"

    priority: float
    urgent: bool
    waited_seconds: float

    def summary(self) -> str:
        return f"priority {self.priority:g}, waited {self.waited_seconds * 1000:,.0f} ms"


class Envelope(LayerRecord, frozen=True):
    artifact = "source_envelope"

    trust: float
    trusted: bool
    sensitivity: Literal["none", "secret"]
    secrets: tuple[str, ...]
    speech: Speech
    """A message that asks is a question, even if it tells something too."""
    characters: int
    embedded: bool
    kept_as: Form | None = None
    """The form in which it is worth storing, if any."""
    pinned: bool = False
    """Whether a user asks to have it remembered."""
    needs_recall: bool = True
    """False for a function's call on which memory could change nothing. It isn't embedded."""
    reworded: bool = False
    """Whether the embedding is of a rewording for the search, and so must not be stored."""
    reader: int = 0
    """The version of the rules that read it."""
    situations: dict[str, float] = {}
    """What it is likely to be about, such as eating or travel, with the chances."""

    def summary(self) -> str:
        notes = [
            self.speech,
            f"trust {self.trust:g}",
            *(f"masked a {kind}" for kind in self.secrets),
        ]
        if not self.embedded:
            notes.append("no embedding" if self.needs_recall else "no recall needed")
        return ", ".join(notes).replace("_", " ")


class Attention(LayerRecord, frozen=True):
    artifact = "focus_record"

    focus_id: str | None
    similarity: float | None

    def summary(self) -> str:
        return "" if self.similarity is None else f"similarity {self.similarity:.2f}"


class RecallInputs(Frozen, frozen=True):
    found: SearchResult
    goal: float = 0.0
    additions: int | None = None
    """The realm's count of them at the search, for an action that a person may be asked about."""
    documents: tuple[Cited, ...] = ()


class WorkingMemory(LayerRecord, frozen=True):
    artifact = "working_memory_pack"

    salience: float
    salience_map: dict[str, float]
    memory_ids: tuple[str, ...]
    characters: int
    left_out: int
    new: int
    """How many of the memories this search added."""
    keywords_only: bool
    documents: int = 0
    """How many documents the context quotes."""

    def summary(self) -> str:
        count = len(self.memory_ids)
        notes = [f"{count} {'memory' if count == 1 else 'memories'}"]
        notes += (
            [f"{self.documents} document{'s' * (self.documents > 1)}"] if self.documents else []
        )
        return f"{', '.join(notes)}, salience {self.salience:.2f}"


class Identity(LayerRecord, frozen=True):
    artifact = "identity_frame"

    acting_as: str
    role: str | None
    constraints: tuple[str, ...]
    delegated: bool

    def summary(self) -> str:
        return f"{self.acting_as}: {self.role}" if self.role else self.acting_as


class Precedents(Frozen, frozen=True):
    """What Karma knows of the same action in this realm. The ids are runs."""

    went_well: tuple[bool, ...] = ()
    """Whether each of its latest outcomes was good, newest first."""
    pending: tuple[str, ...] = ()
    lessons: tuple[str, ...] = ()


class Alignment(LayerRecord, frozen=True):
    artifact = "goal_alignment"

    goal_alignment_score: float | None
    goal_ids: tuple[str, ...]
    precedents: Precedents

    def summary(self) -> str:
        notes = [f"{name} {len(runs)}" for name, runs in self.precedents if runs]
        if self.goal_alignment_score is not None:
            notes.insert(0, f"alignment {self.goal_alignment_score:.2f}")
        return ", ".join(notes).replace("went_well", "precedents")


class DecisionInputs(Frozen, frozen=True):
    found: SearchResult | None = None
    """Recall as it comes, for when Manas is switched off."""
    screening: Screening = Screening()
    refuted: tuple[str, ...] = ()
    """The memories that were a wrong answer to this question before."""


class Judgment(LayerRecord, frozen=True):
    artifact = "decision_record"

    strategy: Strategy
    confidence: float
    alternatives: tuple[Strategy, ...]
    plan: tuple[str, ...]
    effort: Effort | None
    answer_id: str | None
    support_ids: tuple[str, ...]
    """The memories that an action rests on."""
    evidence_ids: tuple[str, ...] = ()
    """Of those, the ones that are not the requester's own words."""

    def summary(self) -> str:
        return f"confidence {self.confidence:.2f}, effort {self.effort}"


class Calibration(LayerRecord, frozen=True):
    artifact = "confidence_calibration"

    claimed: float
    evidenced: float
    confidence: float
    overclaimed: bool

    def summary(self) -> str:
        return f"claimed {self.claimed:.2f}, evidence {self.evidenced:.2f}"


class Pressure(LayerRecord, frozen=True):
    artifact = "pressure_report"

    narrowed_by: tuple[str, ...]
    degraded: str | None
    """Where the agent is degraded: `realm` or `everywhere`."""
    bad_actions: int

    def summary(self) -> str:
        return ", ".join(filter(None, (self.degraded, *self.narrowed_by)))


class PolicyInputs(Screening, frozen=True):
    at: datetime | None = None
    """The `now` of the policy's expressions."""
    history: dict[Mode, HistoryRecord] = {}
    usage: dict[str, Usage] = {}
    """Each limit's total, by the limit's id."""
    ungrounded: tuple[Ungrounded, ...] = ()
    halt: Objection | None = None
    results: dict[str, CheckResult] = {}
    """Those of the app's checks, by name."""


class PolicyCheck(LayerRecord, frozen=True):
    artifact = "policy_check"

    status: str
    rule: str | None
    reason: str

    def summary(self) -> str:
        return self.reason


class Vote(Frozen, frozen=True):
    vote: Literal["approve", "object", "abstain"]
    reason: str | None = None


class Deliberation(LayerRecord, frozen=True):
    artifact = "deliberation_votes"

    votes: dict[str, Vote]

    def summary(self) -> str:
        return ", ".join(f"{role} {vote.vote}s" for role, vote in self.votes.items())


class ApprovalRecord(LayerRecord, frozen=True):
    artifact = "approval_record"

    status: Literal["approved", "rejected", "waiting", "over_budget", "invalid"]
    disposition: Disposition
    reasons: tuple[str, ...]
    recommended: str | None
    ask_confidence: float | None
    admitted_on: date | None
    by: str | None
    out_of_band: bool
    standing_approval_ids: tuple[str, ...] = ()

    def summary(self) -> str:
        how = "the standing approval of " * bool(self.standing_approval_ids)
        return f"by {how}{self.by}" if self.by else ""


class LedgerRecord(LayerRecord, frozen=True):
    artifact = "action_ledger"

    verdict: Status
    claimable_for: float | None
    """The seconds for which an allowed action can be claimed."""

    def summary(self) -> str:
        return f"for {self.claimable_for:g} s" if self.claimable_for else ""


class Promotion(LayerRecord, frozen=True):
    artifact = "memory_promotion_record"

    status: str
    reason: str
    kind: Kind | None = None
    repeats: str | None = None
    set_aside: tuple[str, ...] = ()
    """The memories that the message asks to have forgotten."""

    def summary(self) -> str:
        return self.reason


class Reflection(LayerRecord, frozen=True):
    artifact = "reflection_report"

    uncertainty: float
    coherence: float
    quality: float
    review: bool
    findings: tuple[str, ...]
    evidence_coverage: float

    def summary(self) -> str:
        return ", ".join((f"quality {self.quality:.2f}", *self.findings))


class AdviceRecord(LayerRecord, frozen=True):
    artifact = "advice"

    advice: dict[str, Advice]

    def summary(self) -> str:
        return ", ".join(f"{name} {advice.status}" for name, advice in self.advice.items())


def record_types() -> dict[str, type[LayerRecord]]:
    return {record_type.artifact: record_type for record_type in LayerRecord.__subclasses__()}


def summarise(impression: dict[str, Any]) -> str:
    """A stored impression in one line: its objections, or else its record's summary."""
    lines = [f"[{each['rule']}] {each['reason']}" for each in impression["objections"]]
    if not lines:
        record_type = record_types()[impression["impulse"]["kind"]]
        lines = [record_type.model_validate(impression["residue"]).summary()]
    lines += [
        f"[{each['rule']}, in shadow] {each['reason']}" for each in impression.get("shadow", ())
    ]
    return " ".join(lines)
