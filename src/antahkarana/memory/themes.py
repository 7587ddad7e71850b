"""A realm's themes: clusters of its memories, which pull together in recall."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np
from sqlalchemy import Connection

from antahkarana.memory.embedding.vectors import Floats, matrix, unit
from antahkarana.models.db.database import Database
from antahkarana.models.memory import memory_vectors

MIN_MEMORIES = 12
MAX_THEMES = 64
SAMPLE = 5_000


def find_themes(
    database: Database, realm: str, write: Callable[[], AbstractContextManager[Connection]]
) -> int:
    """Cluster a sample, then give each memory its theme, a page at a time. Returns how many.

    `write` opens each transaction that stores themes. The slow reads come outside those.
    """
    with database.begin() as db:
        sample = memory_vectors.vectors(db, realm, after=0, limit=SAMPLE, spread=True)
    if len(sample) < MIN_MEMORIES:
        return 0
    sample.sort(key=lambda row: row.position)  # the first starts the clusters
    centres = _centres(matrix([row.vector for row in sample]))
    after = 0
    while True:
        with database.begin() as db:
            if not (page := memory_vectors.vectors(db, realm, after=after, limit=2_000)):
                return len(centres)
        nearest = (matrix([row.vector for row in page]) @ centres.T).argmax(axis=1)
        with write() as db:
            memory_vectors.set_themes(db, [row.position for row in page], nearest.tolist())
        after = page[-1].position


def _centres(vectors: Floats) -> Floats:
    """Spherical k-means from far-apart starts, so the same memories give the same themes."""
    count = min(MAX_THEMES, round(math.sqrt(len(vectors))))
    starts = [0]
    closest = vectors @ vectors[0]
    while len(starts) < count:
        starts.append(int(closest.argmin()))
        closest = np.maximum(closest, vectors @ vectors[starts[-1]])
    centres = vectors[starts]
    for _ in range(10):
        members = np.eye(count, dtype=np.float32)[(vectors @ centres.T).argmax(axis=1)]
        centres = unit(members.T @ vectors + 1e-6 * centres)
    return centres
