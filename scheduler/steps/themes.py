"""Clustering a realm's memories into the themes that recall is drawn to."""

from antahkarana.memory.themes import find_themes
from antahkarana.models.memory import maintenance
from antahkarana.models.memory.memories import PendingJob
from antahkarana.scheduler.context import CycleContext


def keep_themes(context: CycleContext) -> None:
    """Cluster again each realm that has new memories."""
    due = maintenance.awaits(PendingJob.THEME)

    def process(realm: str) -> None:
        count = find_themes(context.batch, realm)
        with context.batch() as db:
            maintenance.finish_realm(db, realm, PendingJob.THEME)
            context.note("themes", "The realm has new memories.", realm=realm, count=count)

    context.for_realms(lambda db, after, limit: maintenance.realms(db, due, after, limit), process)
