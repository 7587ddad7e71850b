"""Reading old memories with today's reader, so that no migration has to."""

from antahkarana.memory.write.rereading import IS_READ_BY_OLD_RULES, read_again, store_readings
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.scheduler.context import CycleContext


def reread(context: CycleContext) -> None:
    encoder = context.runtime.encoder

    def process(page: list[MemoryRow]) -> None:
        drafts = read_again(encoder, page)
        with context.batch() as db:
            count = store_readings(db, encoder, drafts)
            context.note("read again", "Older rules had read them.", count=count)

    context.for_pages(IS_READ_BY_OLD_RULES, process)
