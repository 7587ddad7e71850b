"""How many verdicts there have been. Sealing counts them, so no run waits for a shared row."""

from typing import NamedTuple

from sqlalchemy import Connection, text
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.contracts.audit import EntryKind
from antahkarana.models.db.base import BigInt, Row, fetch_all


class VerdictCountRow(Row):
    __tablename__ = "verdict_counts"

    status: Mapped[str] = mapped_column(primary_key=True)
    held_by: Mapped[str] = mapped_column(primary_key=True, comment="A layer, or empty.")
    count: Mapped[BigInt]


class VerdictCount(NamedTuple):
    status: str
    held_by: str
    total: int


def _counted(entries: str) -> str:
    return f"""
        SELECT CAST(facts AS json) ->> 'status', coalesce(CAST(facts AS json) ->> 'held_by', ''),
            count(*)
        FROM {entries} WHERE kind = '{EntryKind.VERDICT}' GROUP BY 1, 2"""


def adding(entries: str) -> str:
    """Return the SQL that counts the verdicts among a subquery's entries."""
    return f"""
        INSERT INTO antahkarana.verdict_counts AS c {_counted(entries)}
        ON CONFLICT (status, held_by) DO UPDATE SET count = c.count + excluded.count"""


_TOTALS = text(f"""
    SELECT status, held_by, CAST(sum(count) AS bigint) AS total FROM (
        SELECT status, held_by, count FROM antahkarana.verdict_counts UNION ALL
        {_counted("(SELECT * FROM antahkarana.audit_entries WHERE seq IS NULL) unsealed")}
    ) every GROUP BY 1, 2
""")


def totals(db: Connection) -> list[VerdictCount]:
    return fetch_all(db, VerdictCount, _TOTALS)
