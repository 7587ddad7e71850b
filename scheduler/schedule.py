"""The cycles: their steps, and the periods in which each runs once."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from antahkarana.contracts.errors import InvalidInput
from antahkarana.contracts.tuning import Tuning
from antahkarana.memory.write.rereading import IS_READ_BY_OLD_RULES
from antahkarana.models.admin.cycle_jobs import Realms
from antahkarana.models.memory.documents import is_long_replaced
from antahkarana.models.memory.maintenance import (
    awaits,
    has_expired,
    is_past_grace,
    is_weak,
    realms_with,
    realms_with_uses,
)
from antahkarana.models.memory.memories import PendingJob
from antahkarana.models.runs.reviews import realms_to_review
from antahkarana.scheduler.context import CycleContext
from antahkarana.scheduler.steps import hygiene
from antahkarana.scheduler.steps.autotune import autotune
from antahkarana.scheduler.steps.compression import compress
from antahkarana.scheduler.steps.consolidation import consolidate
from antahkarana.scheduler.steps.embedding import embed, has_backlog
from antahkarana.scheduler.steps.fading import delete_faded, expire, fade
from antahkarana.scheduler.steps.labelling import awaits_labels, label_sentences
from antahkarana.scheduler.steps.patterns import find_patterns
from antahkarana.scheduler.steps.rereading import reread
from antahkarana.scheduler.steps.retention import (
    drop_old_runs,
    drop_replaced_pieces,
    trim_audit_log,
)
from antahkarana.scheduler.steps.review import review
from antahkarana.scheduler.steps.themes import keep_themes

DAY = 86_400


Step = Callable[[CycleContext], None]


class RealmStep(NamedTuple):
    run: Step
    due: Callable[[datetime, Tuning], Realms]


@dataclass(frozen=True)
class Cycle:
    name: str
    seconds: int
    realm_steps: tuple[RealmStep, ...] = ()
    shared_steps: tuple[Step, ...] = ()
    """They cover all realms at once, and come after every realm's own."""
    has_shared_work: Callable[[Connection], bool] = lambda _: True

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*(step.run for step in self.realm_steps), *self.shared_steps)

    def due(self, now: datetime, tuning: Tuning) -> list[Realms]:
        """Return a query for each realm step, of the realms in which it has work."""
        return [step.due(now, tuning) for step in self.realm_steps]

    def period(self, now: datetime, tuning: Tuning) -> str:
        """The name of the latest period that has begun. A night lasts until the next one."""
        if self.seconds < DAY:
            return str(int(now.timestamp()) // self.seconds)
        local = now.astimezone(ZoneInfo(tuning.nightly_zone))
        return (local - timedelta(hours=tuning.nightly_hour)).date().isoformat()


def _for_pending(run: Step, job: PendingJob) -> RealmStep:
    return RealmStep(run, lambda *_: realms_with(awaits(job)))


_STRENGTHEN = RealmStep(hygiene.strengthen, lambda *_: realms_with_uses())

CYCLES = (
    Cycle("embedding", 30, shared_steps=(embed,), has_shared_work=has_backlog),
    Cycle("patterns", 60, (_for_pending(find_patterns, PendingJob.PATTERN),)),
    Cycle(
        "hygiene",
        1_800,
        (_STRENGTHEN, _for_pending(hygiene.merge_duplicates, PendingJob.MERGE)),
        (hygiene.prune_edges, hygiene.take_vitals, hygiene.drop_expired_items),
    ),
    Cycle("themes", 3_600, (_for_pending(keep_themes, PendingJob.THEME),)),
    Cycle(
        "nightly",
        DAY,
        (
            _STRENGTHEN,  # first, so that nothing fades that was recalled a minute ago
            RealmStep(reread, lambda *_: realms_with(IS_READ_BY_OLD_RULES)),
            RealmStep(label_sentences, lambda *when: realms_with(awaits_labels(*when))),
            _for_pending(consolidate, PendingJob.CONSOLIDATE),
            _for_pending(compress, PendingJob.COMPRESS),
            RealmStep(expire, lambda now, _: realms_with(has_expired(now))),
            RealmStep(fade, lambda now, tuning: realms_with(is_weak(now, tuning.fade_below))),
            RealmStep(
                delete_faded, lambda now, tuning: realms_with(is_past_grace(now, tuning.grace_days))
            ),
            RealmStep(drop_replaced_pieces, lambda now, _: realms_with(is_long_replaced(now))),
            RealmStep(review, lambda *_: realms_to_review()),
        ),
        (autotune, drop_old_runs, trim_audit_log),
    ),
)


def cycle_named(name: str) -> Cycle:
    if named := next((cycle for cycle in CYCLES if cycle.name == name), None):
        return named
    names = ", ".join(cycle.name for cycle in CYCLES)
    raise InvalidInput(f"There is no cycle {str(name)[:64]!r}. The cycles are {names}.")
