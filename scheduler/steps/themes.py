"""Clustering a realm's memories into the themes that recall is drawn to."""

from antahkarana.memory.themes import find_themes
from antahkarana.models.memory import maintenance
from antahkarana.models.memory.memories import PendingJob
from antahkarana.scheduler.context import CycleContext

BATCH = 2_000


def keep_themes(context: CycleContext) -> None:
    """Cluster a realm's memories again, when it has new ones."""
    count = find_themes(context.runtime.database, context.realm, context.batch)
    is_last = False
    while not is_last:
        with context.batch() as db:
            marked = maintenance.finish_some(db, context.realm, PendingJob.THEME, BATCH)
            if is_last := marked < BATCH or context.dry_run:
                context.note("themes", "The realm has new memories.", count=count)
