"""Sets aside what formats up to 0016 stored of a file: a memory for each block, with no document.

Nothing names the file that such a memory came from. So the memories of one import are known by
their words. They fade, which `restore` undoes, and go when the document is deleted.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from sqlalchemy import Connection

from antahkarana.importing.blocks import Block
from antahkarana.importing.rows import normalize
from antahkarana.memory import lifecycle
from antahkarana.models.db.base import clock
from antahkarana.models.memory import documents, imported_notes, search_index
from antahkarana.models.memory.documents import DocumentRow
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.words import wording, words


def set_aside(db: Connection, document: DocumentRow, blocks: Sequence[Block]) -> None:
    realm = document.realm
    if not imported_notes.any_in(db, realm):
        return
    stem = PurePosixPath(document.name).stem
    headings = {block.text for block in blocks if block.shape == "heading"}
    wordings = {wording(block.text) for block in blocks}
    similar = imported_notes.like(db, realm, wordings, stem, headings)
    marked = [row for row in similar if row.user_metadata.keys() & {"note", "heading"}]
    marked = [row for row in marked if row.user_metadata.get("note", stem) == stem]
    unmarked = [row for row in similar if not row.user_metadata.keys() & {"note", "heading"}]
    found = [
        *_of_this_file(imported_notes.stored_with(db, realm, marked), stem, blocks),
        *([] if headings else unmarked),
    ]
    if rows := {row.position: row for row in found}:
        documents.set_places(db, document.id, dict.fromkeys(rows))
        going = list(rows.values())
        search_index.lock_existing(db, [realm])
        imported_notes.remove(db, going)
        lifecycle.set_aside(db, going, clock(db))


def _of_this_file(
    rows: Sequence[MemoryRow], stem: str, blocks: Sequence[Block]
) -> Iterator[MemoryRow]:
    """Yield each import of which the file has most of the words, or which alone has its title."""
    imports = defaultdict(list)
    for row in rows:  # one import of a folder may have had several files of this name
        imports[row.created_at, "note" in row.user_metadata and _title(row)].append(row)
    unclaimed = _pairs(block.text for block in blocks)

    def share(group: Sequence[MemoryRow]) -> float:
        own = _pairs(row.text for row in group)
        return (own & unclaimed).total() / own.total()

    titles = {block.text for block in blocks if block.shape == "heading"}
    titled = [
        group
        for group in imports.values()
        if (title := _title(group[0])) in titles
        and ("note" in group[0].user_metadata or normalize(title) == normalize(stem))
    ]
    for group in sorted(imports.values(), key=share, reverse=True):
        if share(group) > 0.5 or titled == [group]:
            unclaimed -= _pairs(row.text for row in group)
            yield from group


def _title(row: MemoryRow) -> str:
    return str(row.user_metadata.get("heading", "")).partition(" > ")[0]


def _pairs(texts: Iterable[str]) -> Counter[tuple[str, str]]:
    return Counter(pair for text in texts for pair in pairwise(["", *words(text), ""]))
