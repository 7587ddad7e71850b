"""Finds the memories that an import of notes stored before there were documents."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, bindparam, delete, func, select, tuple_
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import Row, among, fetch_all
from antahkarana.models.memory.memories import MemoryPosition, MemoryRow


class ImportedNoteRow(Row):
    """A memory that may be one. The upgrade listed them, so no later one is touched."""

    __tablename__ = "imported_notes"

    position: Mapped[MemoryPosition]
    realm: Mapped[str] = mapped_column(index=True)


_NOTE = func.coalesce(MemoryRow.user_metadata["note"].astext, "")
_CANDIDATES = select(MemoryRow).where(
    MemoryRow.position.in_(select(ImportedNoteRow.position).filter_by(realm=bindparam("own"))),
    MemoryRow.faded_at.is_(None),
    MemoryRow.revised_at.is_(None),
    ~MemoryRow.pinned,
)


def any_in(db: Connection, realm: str) -> bool:
    return db.scalar(select(ImportedNoteRow.position).filter_by(realm=realm).limit(1)) is not None


def remove(db: Connection, rows: Sequence[MemoryRow]) -> None:
    """Take memories off the list, so that one that is restored stays."""
    positions = [row.position for row in rows]
    db.execute(delete(ImportedNoteRow).where(among(ImportedNoteRow.position, positions)))


def like(
    db: Connection, realm: str, wordings: Collection[bytes], stem: str, titles: Collection[str]
) -> list[MemoryRow]:
    """Return those that have one of a file's blocks, its name or one of its headings."""
    title = func.split_part(MemoryRow.user_metadata["heading"].astext, " > ", 1)
    is_like = among(MemoryRow.wording, wordings) | _NOTE.in_([stem]) | title.in_(titles)
    return fetch_all(db, MemoryRow, _CANDIDATES.where(is_like), {"own": realm})


def stored_with(db: Connection, realm: str, rows: Sequence[MemoryRow]) -> list[MemoryRow]:
    """Return those that were stored in a transaction with one of these, from the same file."""
    imports = {(row.created_at, str(row.user_metadata.get("note", ""))) for row in rows}
    together = tuple_(MemoryRow.created_at, _NOTE).in_(imports)
    return fetch_all(db, MemoryRow, _CANDIDATES.where(together), {"own": realm})
