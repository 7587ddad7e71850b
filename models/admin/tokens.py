"""The day's spending of a language model's tokens, across all workers."""

from datetime import date

from sqlalchemy import Connection, text
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import BigInt, Row


class TokensRow(Row):
    __tablename__ = "tokens"

    day: Mapped[date] = mapped_column(primary_key=True)
    spent: Mapped[BigInt]


_SPEND = text("""
    INSERT INTO antahkarana.tokens AS t
    SELECT (now() AT TIME ZONE 'UTC')::date, CAST(:count AS bigint) WHERE :count <= :budget
    ON CONFLICT (day) DO UPDATE SET spent = t.spent + excluded.spent
    WHERE t.spent + excluded.spent <= :budget RETURNING 1
""")


def spend(db: Connection, count: int, budget: int = 2**62) -> bool:
    """Spend tokens, or return False if that would pass the budget. A negative count gives back."""
    return db.execute(_SPEND, {"count": count, "budget": budget}).first() is not None
