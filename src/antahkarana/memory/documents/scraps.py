"""Sets aside what formats up to 0016 stored of a file: a memory for each block, with no document.

Nothing names the file that such a memory came from. So it is known by its words, and brings the
others that were stored in the same transaction. They fade, which `restore` undoes.
"""

from collections.abc import Sequence
from pathlib import PurePosixPath

from sqlalchemy import Connection

from antahkarana.importing.blocks import Block
from antahkarana.importing.rows import normalize
from antahkarana.memory import lifecycle
from antahkarana.models.db.base import clock
from antahkarana.models.memory import imported_notes, search_index
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.reading.words import wording


def set_aside(db: Connection, realm: str, name: str, blocks: Sequence[Block]) -> None:
    if not imported_notes.any_in(db, realm):
        return
    stem = PurePosixPath(name).stem
    headings = {block.text for block in blocks if block.shape == "heading"}
    same_words = imported_notes.with_wordings(db, realm, [wording(each.text) for each in blocks])
    found = [row for row in same_words if _may_be_of(row, stem, headings)]
    if not found:  # every paragraph may have been rewritten
        titles = [title for title in headings if normalize(title) == normalize(stem)]
        found = imported_notes.named(db, realm, stem, titles)
    marked = [row for row in found if row.user_metadata.keys() & {"note", "heading"}]
    found += imported_notes.stored_with(db, realm, marked) if marked else []
    if found:
        search_index.lock_existing(db, [realm])
        imported_notes.remove(db, found)
        lifecycle.set_aside(db, list({row.id: row for row in found}.values()), clock(db))


def _may_be_of(row: MemoryRow, stem: str, headings: set[str]) -> bool:
    """Whether a memory with a block's words can have come from this file, and not from another."""
    metadata = row.user_metadata
    if "note" in metadata:
        return bool(metadata["note"] == stem)
    if "heading" in metadata:
        return str(metadata["heading"]).partition(" > ")[0] in headings
    return not headings
