"""Recall's queries: matches by meaning and keyword, and the memories around them."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

from pgvector import HalfVector
from sqlalchemy import (
    JSON,
    BigInteger,
    Connection,
    DateTime,
    Float,
    LargeBinary,
    Select,
    Text,
    and_,
    any_,
    bindparam,
    cast,
    func,
    literal_column,
    null,
    select,
    text,
    true,
    union_all,
)
from sqlalchemy.dialects.postgresql import distinct_on
from sqlalchemy.types import UserDefinedType

from antahkarana.contracts.memory import Query
from antahkarana.models.db.base import ArrayLiteral, fetch_all, integer_array
from antahkarana.models.db.prepared import Prepared
from antahkarana.models.memory import links, memory_filters, uses
from antahkarana.models.memory.embedder import MAX_GRAPH_DIMENSIONS
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.memory.search_index import PartitionRow, PassageRow, PostingRow

EXACT = 4_000
"""This many passages of a partition skip HNSW, whose filter misses a small partition's rows.
A partition of up to twice this many is scanned exactly."""
MAX_POSTINGS = 1_500
"""For a term in more passages than this, only the newest are read."""

Statement = Select[*tuple[Any, ...]]


class Candidate(NamedTuple):
    """What ranking reads of a memory, with its passage that is nearest to the query."""

    position: int
    part: int
    start: int
    stop: int
    tokens: bytes | None
    similarity: float | None
    has_gaps: bool
    """Some of its passages have no vector yet."""
    id: str
    kind: str
    origin: str
    speaker: str | None
    theme: int | None
    wording: bytes
    provenance: str
    traits: bytes
    occurred: float
    stated: float
    form: str
    doubt: float
    """The share of the statements and feedback on it that were against it."""
    passage: str
    edges: list[tuple[int, str, float]] | None
    """Its edges with the leading seeds: the seed, the kind and the weight."""
    eligible: bool


class Seeds(NamedTuple):
    postings: dict[int, bytes]
    """Each term's, packed: thousands of rows would cost more to parse than to find."""
    nearest: list[int]
    primed: list[int]
    """What the session last recalled, and what it last said."""


class _Half(UserDefinedType[HalfVector]):
    """A `halfvec` that is bound as it is given, where pgvector's own type would spell it out."""

    cache_ok = True

    def __init__(self, dimensions: int | None = None) -> None:
        self.dimensions = dimensions

    def get_col_spec(self, **_: Any) -> str:
        return f"halfvec({self.dimensions})" if self.dimensions else "halfvec"


_partitions = integer_array("partitions")
_vector = select(cast(bindparam("vector", type_=_Half()), _Half())).scalar_subquery()
_distance = PassageRow.embedding.op("<#>", return_type=Float)(_vector)
_limit = bindparam("limit", type_=BigInteger)
_searched = func.unnest(_partitions).table_valued("id").render_derived()


def _closest(distance: Any, *where: Any) -> Statement:
    near = select(PassageRow.position, distance.label("distance")).where(*where)
    return near.order_by(distance).limit(_limit)


# The planner takes a range for a narrow one, and so reads each partition by its index. Given an
# equality, it reads the passages of every realm where there are few realms.
_ALL = (
    _closest(_distance, PassageRow.embedding.is_not(None))
    .select_from(PassageRow)
    .join(_searched, PassageRow.partition_id.between(_searched.c.id, _searched.c.id))
)
_IS_SEARCHED = PassageRow.partition_id == any_(_partitions)
_OUTSIDE_GRAPH = _closest(
    _distance, _IS_SEARCHED, PassageRow.embedding.is_not(None), ~PassageRow.in_graph
)
_SEARCH_GRAPH = Prepared("""
    SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true),
           set_config('hnsw.ef_search', '200', true), set_config('enable_sort', :sort, true)
""")


@cache
def _in_graph(dimensions: int) -> Statement:
    indexed = cast(PassageRow.embedding, _Half(dimensions))
    return _closest(
        indexed.op("<#>", return_type=Float)(_vector), _IS_SEARCHED, PassageRow.in_graph
    )


def _ids(partitions: Sequence[PartitionRow]) -> list[int]:
    return [partition.id for partition in partitions]


def nearest(
    db: Connection, partitions: Sequence[PartitionRow], vector: HalfVector, query: Query, limit: int
) -> dict[int, float]:
    """The memories with the passages nearest to a vector, nearest first, with their cosines."""

    def run(statement: Statement, searched: Sequence[PartitionRow]) -> list[tuple[int, float]]:
        values = {"partitions": _ids(searched), "vector": vector, "limit": limit}
        if not searched:
            return []
        if query.filtered:
            return [
                (row[0], row[1])
                for row in db.execute(_filtered(statement, PassageRow, query), values)
            ]
        return _current(statement).run(db, values).fetchall()

    large = _large(partitions, vector)
    rows = run(_ALL, [partition for partition in partitions if partition not in large])
    if large:
        _SEARCH_GRAPH.run(db, {"sort": "off"})
        indexed = run(_in_graph(vector.dimensions()), large)
        _SEARCH_GRAPH.run(db, {"sort": "on"})
        # If HNSW returns fewer than `limit` rows, the filter on the partition removed too many.
        # Fall back to an exact scan.
        rows += indexed + run(_OUTSIDE_GRAPH, large) if len(indexed) == limit else run(_ALL, large)
    best: dict[int, float] = {}
    for position, distance in sorted(rows, key=lambda row: row[1])[:limit]:
        best.setdefault(position, -distance)
    return best


def _large(partitions: Sequence[PartitionRow], vector: HalfVector) -> list[PartitionRow]:
    has_graph = vector.dimensions() <= MAX_GRAPH_DIMENSIONS
    return [partition for partition in partitions if has_graph and partition.passages > 2 * EXACT]


@cache
def _current(statement: Statement) -> Prepared:
    return Prepared(statement.where(PassageRow.current))


def _filtered(
    statement: Statement, table: type[PassageRow | PostingRow], query: Query
) -> Statement:
    joined = statement.join(MemoryRow, MemoryRow.position == table.position)
    return joined.where(*memory_filters.matching(query))


_term = func.unnest(integer_array("terms")).table_valued("term").render_derived()
_partition = func.unnest(integer_array("partitions")).table_valued("partition_id").render_derived()
_NEWEST = (
    select(
        PostingRow.position.label("position"), PostingRow.part, PostingRow.count, PostingRow.length
    )
    .where(PostingRow.partition_id == _partition.c.partition_id, PostingRow.term == _term.c.term)
    .order_by(PostingRow.position.desc())
    .limit(literal_column(str(MAX_POSTINGS)))  # as a parameter, it would be planned on each call
)


def _packed(newest: Statement) -> Statement:
    rows = newest.lateral()
    record = func.int8send(rows.c.position, type_=LargeBinary)
    for column in (rows.c.part, rows.c.count, rows.c.length):
        record = record.concat(func.int2send(column))  # type: ignore[assignment]
    packed = select(_term.c.term, func.string_agg(record, literal_column("''"), type_=LargeBinary))
    return packed.select_from(_term.join(_partition, true()).join(rows, true())).group_by(
        _term.c.term
    )


def _seeds(newest: Statement, closest: Statement) -> Statement:
    """A row for each term, and one with no term for the nearest and the primed memories."""
    unseen_limit = select(_limit).scalar_subquery()  # so that one plan serves every call
    positions = closest.with_only_columns(PassageRow.position).limit(unseen_limit).scalar_subquery()
    others = select(null(), null(), func.array(positions), func.array(uses.PRIMED))
    terms = _packed(newest).add_columns(null().label("nearest"), null().label("primed"))
    return select(union_all(terms, others).subquery())


_CURRENT_SEEDS = Prepared(_seeds(_NEWEST, _ALL.where(PassageRow.current)))
POSTING = [("position", ">i8"), ("part", ">i2"), ("count", ">i2"), ("length", ">i2")]
"""The layout of one packed posting, as NumPy names it."""


def seeds(
    db: Connection,
    partitions: Sequence[PartitionRow],
    terms: Sequence[int],
    vector: HalfVector | None,
    query: Query,
    limit: int,
) -> Seeds:
    """Match by keyword and by meaning, in one statement unless a partition needs HNSW."""
    is_exact = vector is not None and not _large(partitions, vector)
    values = {
        "partitions": _ids(partitions),
        "terms": terms,
        "vector": vector,
        "limit": limit if is_exact else 0,
        "own_realm": query.realm,
        "own_session": query.session,
    }
    rows: Sequence[Sequence[Any]]
    if query.filtered:
        both = _seeds(_filtered(_NEWEST, PostingRow, query), _filtered(_ALL, PassageRow, query))
        rows = db.execute(both, values).all()
    else:
        rows = _CURRENT_SEEDS.run(db, values).fetchall()
    [(_, _, closest, primed)] = [row for row in rows if row[0] is None]
    if vector is not None and not is_exact:
        closest = nearest(db, partitions, vector, query, limit)
    postings = {row[0]: row[1] for row in rows if row[0] is not None}
    return Seeds(postings, list(dict.fromkeys(closest)), primed)


def latest(
    db: Connection, partitions: Sequence[PartitionRow], query: Query, limit: int
) -> list[int]:
    """Any memories that pass the filters, for when meaning and keywords find too few."""
    firsts = select(PassageRow.position).filter_by(part=0).order_by(PassageRow.position.desc())
    newest = firsts.where(PassageRow.partition_id.in_(_ids(partitions))).limit(limit)
    return list(db.scalars(_filtered(newest, PassageRow, query)))


_edges = (
    text(f"""
        SELECT other, json_agg(json_build_array(seed, kind, weight)) AS edges
        FROM ({links.AROUND}) around GROUP BY other
    """)
    .bindparams(bindparam("seeds", type_=ArrayLiteral()))
    .columns(other=BigInteger, edges=JSON)
    .cte("linked")
)
_wanted = integer_array("positions").concat(func.array(select(_edges.c.other).scalar_subquery()))
_similarity = (-_distance).label("similarity")
_best = (
    select(
        PassageRow.position.label("position"),
        PassageRow.part,
        PassageRow.start,
        PassageRow.stop,
        PassageRow.tokens,
        _similarity,
        func.bool_or(PassageRow.embedding.is_(None))
        .over(partition_by=PassageRow.position)
        .label("has_gaps"),
    )
    .where(
        PassageRow.position == any_(_wanted),
        PassageRow.partition_id == any_(_partitions),
    )
    .ext(distinct_on(PassageRow.position))
    .order_by(PassageRow.position, _similarity.desc().nulls_last(), PassageRow.part)
    .subquery()
)
_CANDIDATES = select(
    _best,
    cast(MemoryRow.id, Text).label("id"),
    MemoryRow.kind,
    MemoryRow.origin,
    MemoryRow.speaker,
    MemoryRow.theme,
    MemoryRow.wording,
    MemoryRow.provenance,
    MemoryRow.traits,
    func.date_part("epoch", MemoryRow.occurred_at).label("occurred"),
    func.date_part("epoch", MemoryRow.stated_at).label("stated"),
    MemoryRow.form,
    cast(MemoryRow.refutations, Float) / (MemoryRow.refutations + MemoryRow.observations + 1),
    func.substr(MemoryRow.text, _best.c.start + 1, _best.c.stop - _best.c.start),
    _edges.c.edges,
).join_from(_best, MemoryRow, MemoryRow.position == _best.c.position)
_CANDIDATES = _CANDIDATES.outerjoin(_edges, _edges.c.other == _best.c.position)
_CANDIDATES = _CANDIDATES.order_by(_best.c.position).execution_options(binary=True)
_HOLDS = func.coalesce(
    MemoryRow.expires_at > select(cast(bindparam("now"), DateTime(True))).scalar_subquery(), true()
)
"""It hasn't expired by the query's own `now`, if that is given."""
_CURRENT_CANDIDATES = Prepared(
    _CANDIDATES.add_columns((memory_filters.IS_CURRENT & _HOLDS).label("eligible"))
)


def candidates(
    db: Connection,
    partitions: Sequence[PartitionRow],
    positions: Collection[int],
    leaders: Collection[int],
    vector: HalfVector | None,
    query: Query,
) -> list[Candidate]:
    """These memories and those linked to the `leaders`, if in the partitions, by position."""
    statement: Statement | Prepared = _CURRENT_CANDIDATES
    if query.filtered:
        passes = func.coalesce(and_(*memory_filters.matching(query), _HOLDS), False)
        statement = _CANDIDATES.add_columns(passes.label("eligible"))
    values = {
        "partitions": _ids(partitions),
        "positions": positions,
        "seeds": leaders,
        "now": query.now,
        "vector": vector,
    }
    return fetch_all(db, Candidate, statement, values)


def span(db: Connection, position: int, part: int) -> tuple[int, int] | None:
    bounds = select(PassageRow.start, PassageRow.stop).filter_by(position=position, part=part)
    return db.execute(bounds.limit(1)).first()
