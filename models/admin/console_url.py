"""Where people reach the console. The web process records it, for those that make links."""

from sqlalchemy import CheckConstraint, Connection, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Mapped, mapped_column

from antahkarana.models.db.base import Row


class ConsoleUrlRow(Row):
    __tablename__ = "console_url"
    __table_args__ = (CheckConstraint("only_row", "console_url_one_row"),)

    only_row: Mapped[bool] = mapped_column(primary_key=True)
    url: Mapped[str]


def put(db: Connection, url: str) -> None:
    added = insert(ConsoleUrlRow).values(only_row=True, url=url)
    db.execute(added.on_conflict_do_update(index_elements=["only_row"], set_={"url": url}))


def get(db: Connection) -> str | None:
    return db.scalar(select(ConsoleUrlRow.url))
