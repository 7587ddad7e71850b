"""Reading old memories with today's reader, so that no migration has to."""

from antahkarana.memory.write.drafts import draft_of
from antahkarana.memory.write.writing import text_columns
from antahkarana.models.memory import memories
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading import reader
from antahkarana.scheduler.context import CycleContext

IS_READ_BY_OLD_RULES = MemoryRow.reader < reader.VERSION


def reread(context: CycleContext) -> None:
    def process(page: list[MemoryRow]) -> None:
        columns = {str(memory.id): dict(text_columns(draft_of(memory))) for memory in page}
        with context.batch() as db:
            current = memories.by_id(db, list(columns))
            unchanged = [name for name, row in current.items() if row.reader < reader.VERSION]
            for name in unchanged:
                del columns[name][MemoryRow.wording]  # it identifies the write that stored it
                memories.change(db, current[name].id, columns[name])
            context.note("read again", "Older rules had read them.", count=len(unchanged))

    context.for_pages(IS_READ_BY_OLD_RULES, process)
