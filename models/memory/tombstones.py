"""What is left of a forgotten memory: a hash, by which its words are known if they are resent."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection, Identity, Index, insert, select
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import BigInt, Row, among, fetch_all
from antahkarana.models.memory.memories import MemoryRow

CLOCK_SKEW = timedelta(minutes=1)
"""The app's time for a message may be this far ahead of the time at which we stored it."""


class TombstoneRow(Row):
    __tablename__ = "tombstones"
    __table_args__ = (Index(None, "realm", "wording"),)

    id: Mapped[BigInt] = mapped_column(Identity(), primary_key=True)
    realm: Mapped[str]
    wording: Mapped[bytes]
    session: Mapped[str | None]
    stated_at: Mapped[datetime]
    observations: Mapped[int]

    def covers(self, said_at: datetime | None) -> bool:
        """Whether the same words with this time, or with none, may be the forgotten ones."""
        return said_at is None or said_at <= self.stated_at + CLOCK_SKEW


def add(db: Connection, forgotten: Iterable[tuple[MemoryRow, bytes]]) -> None:
    """Each memory comes with the hash of its text, or of a part of it."""
    names = ("realm", "session", "stated_at", "observations")
    if rows := [
        {name: getattr(memory, name) for name in names} | {"wording": wording}
        for memory, wording in forgotten
    ]:
        db.execute(insert(TombstoneRow), rows)


def find(db: Connection, realms: Sequence[str], wordings: Sequence[bytes]) -> list[TombstoneRow]:
    wanted = (among(TombstoneRow.realm, realms), among(TombstoneRow.wording, wordings))
    return fetch_all(db, TombstoneRow, select(TombstoneRow).where(*wanted))
