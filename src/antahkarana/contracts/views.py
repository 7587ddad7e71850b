"""The shapes of the plain dicts that the client returns. Times are ISO 8601 strings."""

from typing import Any

from typing_extensions import TypedDict  # before Python 3.12, Pydantic can read no other

Data = dict[str, Any]
_Pass = TypedDict("_Pass", {"pass": int})  # a keyword can't be written as a field


class _Standing(TypedDict):
    trace_id: str
    status: str
    held_by: str | None
    reason: str | None
    created_at: str


class Receipt(_Standing, _Pass):
    """Why a run came out as it did. A layer's section is None if it was off or idle."""

    objections: list[Data]
    shadow: list[Data]
    erased: bool
    runtime_version: str
    policy_version: str
    model_context: Data
    admission_record: Data | None
    source_envelope: Data | None
    focus_record: Data | None
    working_memory_pack: Data | None
    identity_frame: Data | None
    goal_alignment: Data | None
    decision_record: Data | None
    confidence_calibration: Data | None
    pressure_report: Data | None
    policy_check: Data | None
    deliberation_votes: Data | None
    approval_record: Data | None
    action_ledger: Data | None
    memory_promotion_record: Data | None
    reflection_report: Data | None
    goal_alignment_score: float | None
    eval_record: Data | None
    tenant: str | None
    params: Data
    also_realms: list[str]
    documents: list[Data]
    answers: list[Data]
    original_arguments: Data | None
    arguments: Data | None


class Trace(_Standing):
    """A run's request, each pass's impressions, and the values that objecting rules read."""

    realm: str
    agent: str
    request: Data | None
    passes: list[list[Data]]
    values: dict[str, Data]


class ListedRun(_Standing):
    """One run in a list of runs."""

    realm: str
    agent: str
    session: str | None
    flagged: bool
    text: str | None
    action: str | None
    outcome: str | None
    action_state: str | None
    idempotency_key: str | None


class BacklogFigures(TypedDict):
    """What waits for a webhook's receiver, an approver, the app or the night."""

    webhooks_failing: int
    webhook_events_waiting: int
    oldest_ask_seconds: int
    approved_unclaimed: int
    since_night_seconds: int
    overdue: list[str]


class Load(TypedDict):
    """The runs that have not ended."""

    queued: int
    running: int
    held: int
    queue_age_seconds: float


class StackStatus(TypedDict):
    """Whether runs can be accepted and are ending. What an outage hides is None."""

    healthy: bool
    problems: list[str]
    faults: list[str]
    warnings: list[str]
    stalled: list[str]
    policy_version: str | None
    runs: Load | None
    backlog: BacklogFigures | None
    workers: dict[str, int] | None


class LayerSummary(TypedDict):
    """A layer, and how it fared in the latest runs."""

    id: str
    group: str
    description: str | None
    artifact: str
    enabled: bool
    health: Data


class LayerState(LayerSummary):
    """A layer, with its latest impressions."""

    recent: list[Data]


class StackState(TypedDict):
    """The layers, the load, the memories by kind, and the latest runs."""

    policy_version: str
    tuning: Data
    load: Load
    memories: dict[str, int]
    narrowed_by: list[str]
    layers: list[LayerSummary]
    runs: list[ListedRun]


class AgentIdentity(TypedDict):
    """An agent's settings in the policy, and who it knows in a realm."""

    agent: str
    role: str | None
    actions: list[str]
    min_trust: float
    on_drift: str
    constraints: list[str]
    delegators: list[str]
    knows: list[Data]
    narrative: str


class AgentPressure(Load):
    """The load in a realm, and an agent's recent failures there."""

    narrowed: bool
    degraded: str | None
    bad_actions: int


class Salience(TypedDict, total=False):
    """How much a text would matter, and the parts of that. Empty if `manas` is off."""

    salience: float
    priority: float
    novelty: float
    relevance: float
    goal: float


class CycleState(TypedDict):
    """A cycle, with the report of its latest run."""

    name: str
    every_seconds: float
    steps: list[str]
    last: Data | None


class Introspection(TypedDict):
    """The five views of `introspect`."""

    state: Data
    memory_health: Data
    calibration: list[Data]
    gaps: list[Data]
    growth: Data


class ExportedMemory(TypedDict):
    """`remember`'s arguments and the id. `antahkarana` holds what the memory has gathered since."""

    id: str
    text: str
    realm: str
    kind: str
    speaker: str | None
    session: str | None
    occurred_at: str
    tags: list[str]
    metadata: Data
    source: Data
    visibility: str
    shared_with: list[str]
    key: str | None
    pinned: bool
    expires_at: str | None
    antahkarana: Data
