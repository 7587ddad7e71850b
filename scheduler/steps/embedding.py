"""Vectors for what was stored without one."""

from sqlalchemy import Connection

from antahkarana.memory.embedding.backlog import embed_waiting
from antahkarana.models.memory import embedder
from antahkarana.models.store import store_items
from antahkarana.scheduler.context import CycleContext

WHY = "They were stored without a vector."


def embed(context: CycleContext) -> None:
    """Embed what is waiting."""
    if context.dry_run:
        with context.batch() as db:
            return context.note("embedded", WHY, count=embedder.count_waiting(db))
    while count := embed_waiting(context.runtime.database, context.runtime.encoder):
        with context.batch():
            context.note("embedded", WHY, count=count)
    return None


def has_backlog(db: Connection) -> bool:
    """Whether a text waits for its vector, or a failed embedder is to be tried again."""
    return bool(
        embedder.failure(db)
        or embedder.waiting_passages(db, 1)
        or embedder.waiting_memories(db, 1)
        or embedder.waiting_topics(db, 1)
        or store_items.waiting_passages(db, 1)
    )
