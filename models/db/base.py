"""What the tables share, and how a query's result becomes typed rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from itertools import repeat
from typing import Annotated, Any, Self, TypeVar
from uuid import UUID

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Connection,
    DateTime,
    Executable,
    Float,
    MetaData,
    SmallInteger,
    SQLColumnExpression,
    Text,
    TextClause,
    Uuid,
    any_,
    bindparam,
    cast,
    func,
    literal,
    select,
    text,
)
from sqlalchemy.dialects import postgresql
from sqlalchemy.orm import DeclarativeBase, InstrumentedAttribute, MappedAsDataclass, mapped_column
from sqlalchemy.types import TypeEngine, UserDefinedType

from antahkarana.models.db.prepared import Prepared

SCHEMA = "antahkarana"
T = TypeVar("T")
Values = Mapping[InstrumentedAttribute[Any], object]
"""Values by column, as in `{RunRow.flagged: True}`, so that mypy checks each column's name."""

BigInt = Annotated[int, mapped_column(BigInteger)]
SmallInt = Annotated[int, mapped_column(SmallInteger)]
CreatedAt = Annotated[datetime, mapped_column(server_default=func.now())]
Id = Annotated[UUID, mapped_column(server_default=text(f"{SCHEMA}.new_id()"))]
"""A UUID of version 7. The database makes it from its own clock, so ids sort by the time of the
write, whichever host made it."""

_CLOCK = Prepared(select(func.clock_timestamp()))
_LOCK = Prepared("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")
_LOCK_ALL = Prepared("""
    SELECT pg_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest(CAST(:names AS text[])) name
""")


class Row(MappedAsDataclass, DeclarativeBase):
    """A subclass defines a table, and its instances are that table's rows.

    We use no ORM session, so a row is only a copy, to be read.
    """

    metadata = MetaData(
        schema=SCHEMA,
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "fk": "%(table_name)s_%(column_0_name)s_fkey",
            "uq": "%(table_name)s_%(column_0_N_name)s_key",
            "ix": "%(table_name)s_%(column_0_N_name)s_idx",
        },
    )
    type_annotation_map = {
        str: Text,
        float: Float,
        datetime: DateTime(timezone=True),
        list[str]: postgresql.ARRAY(Text),
        list[int]: ARRAY(BigInteger),
    }

    @classmethod
    def from_values(cls, rows: Iterable[Sequence[object]]) -> list[Self]:
        """Build rows whose fields are plain attributes, which no session tracks."""
        plain = _plain_subclass(cls)
        built = []
        for values in rows:
            row = object.__new__(plain)
            row.__dict__ = dict(zip(cls.__dataclass_fields__, values, strict=True))
            built += [row]
        return built


@cache
def _plain_subclass(table: Any) -> Any:
    hidden = dict.fromkeys(table.__dataclass_fields__)  # SQLAlchemy's descriptors are slow to read
    return type(table.__name__, (table,), hidden | {"__abstract__": True})


def fetch_all(
    db: Connection,
    row_type: type[T],
    statement: Executable | Prepared,
    parameters: Mapping[str, object] | None = None,
) -> list[T]:
    """Return a query's rows as `row_type`: a `Row`, or a `NamedTuple` of the selected columns."""
    rows: Sequence[Sequence[Any]]
    source: Executable
    if isinstance(statement, Prepared):
        rows = statement.run(db, parameters).fetchall()
        source, columns = statement.source, statement.columns
    else:
        result = db.execute(statement, parameters)
        source, columns, rows = statement, tuple(result.keys()), result.all()
    if isinstance(source, TextClause) and columns != vars(row_type).get("_fields", columns):
        raise TypeError(f"{row_type.__name__} doesn't match the columns {list(columns)}.")
    if issubclass(row_type, Row):
        return list(row_type.from_values(rows))
    if len(columns) != len(vars(row_type).get("_fields", ())):  # some fields take their defaults
        return [row_type(*row) for row in rows]
    return list(map(tuple.__new__, repeat(row_type), rows))  # type: ignore[arg-type]


def fetch_first(
    db: Connection,
    row_type: type[T],
    statement: Executable | Prepared,
    parameters: Mapping[str, object] | None = None,
) -> T | None:
    return next(iter(fetch_all(db, row_type, statement, parameters)), None)


def fetch_one(
    db: Connection,
    row_type: type[T],
    statement: Executable | Prepared,
    parameters: Mapping[str, object] | None = None,
) -> T:
    [row] = fetch_all(db, row_type, statement, parameters)
    return row


def as_parameters(values: Values) -> dict[str, object]:
    return {column.key: value for column, value in values.items()}


def equal_to(values: Values) -> list[ColumnElement[bool]]:
    """A condition for each value that is not None."""
    return [column == value for column, value in values.items() if value is not None]


def among(column: SQLColumnExpression[Any], values: Iterable[Any]) -> ColumnElement[bool]:
    """`IN` with one parameter, where `in_` takes one for each value and so has a limit."""
    return column == any_(literal(list(values), ARRAY(func.coalesce(column).type)))


def whole_row(table: type[Row]) -> ColumnElement[Any]:
    """A table's row as one value, so that one statement can return rows of several tables."""
    return func.row(*table.__table__.c)


def integer_array(name: str) -> ColumnElement[Any]:
    return _array(name, BigInteger)


def id_array(name: str) -> ColumnElement[Any]:
    """Of UUIDs, or of the strings that they print as."""
    return _array(name, Uuid)


def _array(name: str, item: type[TypeEngine[Any]]) -> ColumnElement[Any]:
    """An array parameter whose length the planner doesn't see, so that one plan serves them all."""
    parameter = cast(bindparam(name, type_=ArrayLiteral()), ARRAY(item))
    return cast(select(parameter).scalar_subquery(), ARRAY(item))


class ArrayLiteral(UserDefinedType[Iterable[object]]):
    """Formats the array in one pass, where the driver would adapt each item by itself."""

    cache_ok = True

    def bind_processor(self, dialect: object) -> Callable[[Any], str]:
        return lambda values: f"{{{','.join(map(str, values))}}}"


def clock(db: Connection) -> datetime:
    """The time by the database's clock, which is the one that all hosts share."""
    now: datetime = _CLOCK.scalar(db)
    return now


def lock(db: Connection, name: str) -> None:
    """Hold a named lock until the transaction ends."""
    _LOCK.run(db, {"name": f"{SCHEMA}:{name}"})


def lock_all(db: Connection, names: Iterable[str]) -> None:
    """Take several named locks in one statement, and in the order in which everyone takes them."""
    if ordered := sorted({f"{SCHEMA}:{name}" for name in names}):
        _LOCK_ALL.run(db, {"names": ordered})


def lock_id(name: str) -> ColumnElement[int]:
    """The number of the advisory lock that `lock` takes."""
    return func.hashtextextended(f"{SCHEMA}:{name}", 0)
