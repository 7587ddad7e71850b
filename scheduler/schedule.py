"""The cycles: their steps, and the periods in which each runs once."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.tuning import Tuning
from antahkarana.scheduler.context import CycleContext
from antahkarana.scheduler.steps import hygiene
from antahkarana.scheduler.steps.autotune import autotune
from antahkarana.scheduler.steps.compression import compress
from antahkarana.scheduler.steps.consolidation import consolidate
from antahkarana.scheduler.steps.embedding import embed
from antahkarana.scheduler.steps.forgetting import delete_faded, fade
from antahkarana.scheduler.steps.patterns import find_patterns
from antahkarana.scheduler.steps.retention import drop_old_runs, trim_audit_log
from antahkarana.scheduler.steps.review import review
from antahkarana.scheduler.steps.themes import keep_themes

DAY = 86_400


@dataclass(frozen=True)
class Cycle:
    name: str
    seconds: int
    steps: tuple[Callable[[CycleContext], None], ...]

    def period(self, now: datetime, tuning: Tuning) -> str:
        """The name of the latest period that has begun. A night lasts until the next one."""
        if self.seconds < DAY:
            return str(int(now.timestamp()) // self.seconds)
        local = now.astimezone(ZoneInfo(tuning.nightly_zone))
        return (local - timedelta(hours=tuning.nightly_hour)).date().isoformat()


CYCLES = (
    Cycle("embedding", 30, (embed,)),
    Cycle("patterns", 60, (find_patterns,)),
    Cycle(
        "hygiene",
        1_800,
        (
            hygiene.strengthen,
            hygiene.merge_duplicates,
            hygiene.prune_edges,
            hygiene.take_vitals,
            hygiene.drop_expired_items,
        ),
    ),
    Cycle("themes", 3_600, (keep_themes,)),
    Cycle(
        "nightly",
        DAY,
        # Uses are counted first, so that nothing fades that was recalled a minute ago.
        (
            hygiene.strengthen,
            consolidate,
            compress,
            fade,
            delete_faded,
            review,
            autotune,
            drop_old_runs,
            trim_audit_log,
        ),
    ),
)


def cycle_named(name: str) -> Cycle:
    if named := next((cycle for cycle in CYCLES if cycle.name == name), None):
        return named
    names = ", ".join(cycle.name for cycle in CYCLES)
    raise InvalidInput(f"There is no cycle {str(name)[:64]!r}. The cycles are {names}.")
