"""The numbers that the layers decide by. `tuning.yaml` holds their defaults and bounds."""

from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

import yaml
from pydantic import AfterValidator, model_validator

from antahkarana.contracts.names import LayerID
from antahkarana.contracts.values import Frozen


class Knob(Frozen, frozen=True):
    value: float
    min: float
    max: float


@cache
def knobs() -> dict[str, Knob]:
    table = yaml.safe_load(files(__package__).joinpath("tuning.yaml").read_text("utf-8"))
    return {name: Knob(**knob) for name, knob in table.items()}


def _known_zone(name: str) -> str:
    try:
        return str(ZoneInfo(name))
    except (LookupError, ValueError, OSError):
        raise ValueError("is not a time zone; use a name such as Europe/Lisbon") from None


class Tuning(Frozen, frozen=True):
    disabled: frozenset[LayerID] = frozenset()

    nightly_zone: Annotated[str, AfterValidator(_known_zone)] = "UTC"
    autotune: bool = True
    skip_prompts: tuple[str, ...] = ()
    nightly_advice: bool = False

    max_waiting: int
    max_in_flight: int
    urgent_share: float
    realm_share: float
    urgent_priority: float
    batch_size: int
    ageing_seconds: float
    realm_runs_per_minute: float
    lease_seconds: float
    max_attempts: int
    report_seconds: float
    on_topic: float
    on_goal: float
    relevance_floor: float
    context_memories: int
    context_chars: int
    answer_confidence: float
    max_oscillations: int
    overclaim_margin: float
    review_quality: float
    pressure_wait_seconds: float
    failure_window_seconds: float
    failures_to_degrade: int
    realms_to_degrade: int
    max_exposure: float
    nightly_hour: int
    fade_below: float
    grace_days: float
    retention_days: float
    min_epiplexity: float
    confidence_shift: float
    tokens_per_day: int
    advice_seconds: float
    max_effort: int

    @model_validator(mode="before")
    @classmethod
    def _fill_defaults(cls, changes: Any) -> Any:
        defaults = {name: knob.value for name, knob in knobs().items()}
        return defaults | changes if isinstance(changes, dict) else changes

    @model_validator(mode="after")
    def _check_bounds(self) -> Self:
        for name, knob in knobs().items():
            if not knob.min <= getattr(self, name) <= knob.max:
                raise ValueError(f"{name} must be between {knob.min:g} and {knob.max:.10g}")
        return self
