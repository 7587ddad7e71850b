"""The numbers that the layers decide by, with their defaults and bounds."""

from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field

from antahkarana.contracts.names import LayerID
from antahkarana.contracts.values import Frozen


def _known_zone(name: str) -> str:
    try:
        return str(ZoneInfo(name))
    except (LookupError, ValueError, OSError):
        raise ValueError("is not a time zone; use a name such as Europe/Lisbon") from None


class Tuning(Frozen, frozen=True, use_attribute_docstrings=True):
    """What `antahkarana tuning apply` can set. Similarities are cosines of the default embedder."""

    disabled: frozenset[LayerID] = frozenset()
    """Layers that are switched off."""
    nightly_zone: Annotated[str, AfterValidator(_known_zone)] = "UTC"
    """A time zone, such as Europe/Lisbon."""
    autotune: bool = True
    """Whether the background cycles may adjust `confidence_shift`."""
    skip_prompts: tuple[str, ...] = ()
    """Advice prompts that are not used, such as `viveka.precedent`."""
    nightly_advice: bool = False
    """Whether the nightly cycle may ask a language model for advice."""

    max_waiting: int = Field(100_000, ge=1, le=10_000_000)
    """Queued runs beyond this many are refused."""
    max_in_flight: int = Field(256, ge=1, le=10_000)
    """How many runs may be in progress at once."""
    urgent_share: float = Field(0.125, ge=0, le=0.5)
    """The share of `max_in_flight` that is reserved for urgent runs."""
    realm_share: float = Field(0.25, ge=0.01, le=1)
    """The largest share of `max_in_flight` that one tenant, or one realm with none, may use."""
    urgent_priority: float = Field(0.8, ge=0.5, le=1)
    """A run with this priority or more is urgent, and also passes a focus lock."""
    batch_size: int = Field(32, ge=1, le=256)
    """Runs in one queue message."""
    ageing_seconds: float = Field(30.0, ge=0.1, le=3600)
    """Waiting this long adds 1 to a queued run's priority."""
    realm_runs_per_minute: float = Field(0.0, ge=0, le=1_000_000)
    """The rate limit for one tenant, or one realm with none. 0 is no limit."""
    lease_seconds: float = Field(8.0, ge=1, le=600)
    """A run that makes no progress for this long is sent again, as is a lost job of a cycle."""
    max_attempts: int = Field(5, ge=1, le=20)
    """Retries of one step, and tries at one job of a cycle."""
    report_seconds: float = Field(3600.0, ge=1, le=604_800)
    """A claim with no report after this long gets the outcome "unknown"."""
    on_topic: float = Field(0.22, ge=0, le=0.9)
    """The similarity to the focus at which a request is on topic."""
    on_goal: float = Field(0.2, ge=0, le=0.9)
    """The alignment with the nearest goal at which an action serves it."""
    relevance_floor: float = Field(0.25, ge=0.05, le=0.9)
    """The context has memories only if one is at least this relevant to the message."""
    context_memories: int = Field(40, ge=1, le=200)
    """The most memories in the context, beside the pinned ones."""
    context_chars: int = Field(4000, ge=200, le=50_000)
    """The most characters in the whole context block."""
    answer_confidence: float = Field(0.7, ge=0.2, le=0.95)
    """Below this confidence there is no answer, and the search widens."""
    max_oscillations: int = Field(2, ge=0, le=5)
    """How often a run may go back for a wider search."""
    overclaim_margin: float = Field(0.25, ge=0.05, le=0.5)
    """A confidence that exceeds the evidence by more than this is lowered."""
    review_quality: float = Field(0.4, ge=0, le=0.9)
    """A run of lower quality is flagged for review."""
    pressure_wait_seconds: float = Field(5.0, ge=0.05, le=3600)
    """A longer wait in the queue makes runs do less work."""
    failure_window_seconds: float = Field(900.0, ge=1, le=86_400)
    """The period over which failures are counted."""
    failures_to_degrade: int = Field(3, ge=1, le=100)
    """Failures in that period that degrade an agent in a realm."""
    realms_to_degrade: int = Field(5, ge=2, le=10_000)
    """How many realms with failures degrade an agent in all realms."""
    max_exposure: float = Field(0.35, ge=0.05, le=1)
    """The limit on an action's stakes times the distrust of a memory that it relies on."""
    nightly_hour: int = Field(3, ge=0, le=23)
    """The hour in `nightly_zone` at which the nightly cycle runs."""
    fade_below: float = Field(0.05, ge=0, le=0.5)
    """A weaker memory fades. 0 is never."""
    grace_days: float | None = Field(None, ge=1, le=3650)
    """A memory that has been faded for this long is deleted. With none, it is kept."""
    retention_days: float = Field(90.0, ge=2, le=36_500)
    """How long finished runs are kept."""
    audit_retention_days: float = Field(2557.0, ge=1, le=36_500)
    """How long the audit log's entries are kept. The default is seven years."""
    min_epiplexity: float = Field(0.7, ge=0.3, le=1)
    """A short form with a lower epiplexity score is discarded."""
    confidence_shift: float = Field(0.0, ge=-2, le=2)
    """Added to the log-odds of an answer's confidence."""
    tokens_per_day: int = Field(1_000_000, ge=0, le=100_000_000_000)
    """The daily budget for advice from a language model."""
    advice_seconds: float = Field(8.0, ge=0.1, le=30)
    """The time limit for one call to the language model."""
    max_effort: int = Field(2, ge=0, le=2)
    """The highest effort that the router may choose: 0 is low, 1 medium and 2 high."""


class Knob(NamedTuple):
    value: float
    min: float
    max: float


def knobs() -> dict[str, Knob]:
    """Return the default and the bounds of each numeric field of `Tuning`."""
    return {
        name: Knob(field.default, field.metadata[0].ge, field.metadata[1].le)
        for name, field in Tuning.model_fields.items()
        if field.annotation in (int, float)
    }
