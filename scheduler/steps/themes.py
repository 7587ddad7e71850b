"""Clustering a realm's memories into the themes that recall is drawn to."""

from antahkarana.memory.themes import find_themes
from antahkarana.models import upkeep
from antahkarana.models.memories import Chore
from antahkarana.scheduler.work import Work


def keep_themes(work: Work) -> None:
    """Cluster again each realm that has new memories."""
    due = upkeep.awaits(Chore.THEME)

    def tend(realm: str) -> None:
        count = find_themes(work.batch, realm)
        with work.batch() as db:
            upkeep.finish_realm(db, realm, Chore.THEME)
            work.note("themes", "The realm has new memories.", realm=realm, count=count)

    work.for_realms(lambda db, after, limit: upkeep.realms(db, due, after, limit), tend)
