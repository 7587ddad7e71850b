"""Memories as records for JSON, which `importer` takes back whole."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from antahkarana.contracts.memory import Kind, Note
from antahkarana.contracts.transfer import STATE, TABLE, Edge, ExportState, PiecePlace
from antahkarana.memory.lifecycle import belief_of
from antahkarana.memory.rows import stored_fields
from antahkarana.models.db import erasure
from antahkarana.models.db.database import Database
from antahkarana.models.memory import documents, links, memories, triplets
from antahkarana.models.memory.memories import MemoryRow
from antahkarana.models.runs.packing import unpack

BATCH = 128


def export(database: Database, realm: str | None) -> Iterator[dict[str, Any]]:
    """Each memory as `remember`'s arguments, with its id and all that it has gathered since."""
    after = None
    while True:
        with database.begin() as db:
            if not (rows := memories.in_order(db, realm, after, BATCH)):
                return
            positions = [row.position for row in rows]
            parts = {
                row.position: (row.subject, row.predicate, row.object)
                for row in triplets.by_position(db, positions)
            }
            edges = defaultdict(list)
            for position, other, kind, outgoing, weight in links.to_earlier(db, positions):
                edges[position].append(
                    Edge(other=other, kind=kind, outgoing=outgoing, weight=weight)
                )
            places = documents.places(db, positions)
        for row in rows:
            if (
                row.kind != Kind.DOCUMENT or row.position in places
            ):  # a replaced piece is no history
                yield _record(
                    row, parts.get(row.position), edges[row.position], places.get(row.position)
                )
        after = rows[-1]


def export_everything(database: Database, realm: str) -> Iterator[dict[str, Any]]:
    """The realm's memories, and then each other row that `erase` would delete."""
    yield from export(database, realm)
    with database.begin() as db:
        tables = list(erasure.counts(db, realm))
    for table in tables:
        with database.begin() as db:
            rows = list(erasure.rows(db, realm, table))
        if table == "memories":  # the others are above
            rows = [row for row in rows if row["kind"] == Kind.DOCUMENT and row["superseded_at"]]
        yield from ({TABLE: table, "row": _readable(row)} for row in rows)


def _readable(row: dict[str, Any]) -> dict[str, Any]:
    """Unpack a step's impressions, which Postgres gives as hexadecimal digits."""
    packed = row.pop("packed", None)
    return row | {"impressions": unpack(bytes.fromhex(packed[2:]))} if packed else row


def _record(
    row: MemoryRow,
    triplet: Sequence[str] | None,
    edges: Sequence[Edge],
    piece: PiecePlace | None,
) -> dict[str, Any]:
    # Postgres gives 1e20 back as an integer, and one that large would be refused.
    metadata = json.loads(json.dumps(row.user_metadata), parse_int=_int_or_float)
    note = Note(**stored_fields(row, Note) | {"metadata": metadata, "occurred_at": row.said_at})
    columns = stored_fields(row, ExportState) | {
        "digest": row.digest.hex(),
        "has_day": row.utc_offset is not None,
        "belief_variance": belief_of(row).variance,
    }
    state = ExportState(format=1, triplet=triplet, edges=edges, piece=piece, **columns)
    return {
        "id": str(row.id),
        **note.model_dump(mode="json"),
        STATE: state.model_dump(mode="json", exclude=None if piece else {"piece"}),
    }


def _int_or_float(digits: str) -> float:
    return int(digits) if -(2**63) <= int(digits) < 2**63 else float(digits)
