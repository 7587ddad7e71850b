"""How recall's nearest neighbours hold up as realms and the table grow.

python -m benchmarks.scale
"""

import numpy as np
from sqlalchemy import Connection, update

from antahkarana import Antahkarana
from antahkarana.contracts.memory import Query
from antahkarana.memory.embedding.vectors import Embedding, unit
from antahkarana.models.memory import embedder, search, search_index
from antahkarana.models.memory.search_index import PartitionRow
from benchmarks.common import fresh_stack, timed


def fill(db: Connection, partition_id: int, vectors: np.ndarray) -> None:
    """Passages with no memory behind them, whose positions are 0, -1, -2 and so on."""
    columns = "partition_id, position, part, start, stop, length, current, in_graph, embedding"
    copy = f"COPY antahkarana.passages ({columns}) FROM STDIN (FORMAT BINARY)"
    with db.connection.cursor().copy(copy) as rows:
        rows.set_types(["int8", "int8", "int2", "int4", "int4", "int4", "bool", "bool", "bytea"])
        for n, vector in enumerate(vectors):
            packed = Embedding(vector).half.to_binary()
            rows.write_row((partition_id, -n, 0, 0, 0, 0, True, n >= search.EXACT, packed))
    db.execute(update(PartitionRow).filter_by(id=partition_id).values(passages=len(vectors)))


def true_neighbours(mind: Antahkarana) -> None:
    """Synthetic vectors with structure, as embeddings have: topics in a space of 48 dimensions."""
    draw = np.random.default_rng(1)
    database = mind._runtime.database
    basis = draw.normal(size=(48, 384))
    topics = draw.normal(size=(300, 48))

    def sample(count: int) -> np.ndarray:
        return unit(
            (topics[draw.integers(300, size=count)] + draw.normal(size=(count, 48))) @ basis
        )

    realms = {"small": sample(1_000), "large": sample(100_000)}
    with database.begin() as db:
        db.exec_driver_sql("SET LOCAL maintenance_work_mem = '1GB'")
        graph = db.exec_driver_sql(
            f"SELECT pg_get_indexdef('antahkarana.{embedder.GRAPH}'::regclass)"
        ).scalar()
        db.exec_driver_sql(f"DROP INDEX antahkarana.{embedder.GRAPH}")  # built once, after the load
        for realm, partition in search_index.lock_partitions(db, list(realms)).partitions.items():
            fill(db, partition.id, realms[realm])
        db.exec_driver_sql(f"{graph}; ANALYZE antahkarana.passages")
    for realm, vectors in realms.items():
        shares = []

        def ask(vector: np.ndarray, realm: str = realm, shares: list = shares) -> None:
            with database.begin() as db:
                neighbours = search.nearest(
                    db,
                    search_index.readable(db, realm),
                    Embedding(vector).half,
                    Query(query="*"),
                    40,
                )
            shares.append((vector, [-position for position in neighbours][:10]))

        times = timed(ask, sample(100))
        hits = [
            np.isin(np.argsort(-(vectors @ vector))[:10], neighbours).mean()
            for vector, neighbours in shares
        ]
        print(f"{realm}: {np.mean(hits):.3f} of the ten nearest, {np.median(times):.1f} ms")


if __name__ == "__main__":
    with fresh_stack() as (client, _):
        true_neighbours(client)
