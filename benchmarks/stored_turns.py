"""Counts the turns that each pass of a run has stored, to show that none is lost or doubled."""

from collections import defaultdict
from typing import NamedTuple

import psycopg

from antahkarana.models.runs.impressions import PACKED
from antahkarana.models.runs.packing import unpack


class Pass(NamedTuple):
    turns: int
    different_turns: int
    layers: int


def stored_passes(db: psycopg.Connection) -> list[Pass]:
    """Of every run that has not failed. One with no impression counts as an empty pass."""
    steps = db.execute(f"""
        SELECT id, i.pass_no, {PACKED} FROM antahkarana.runs
        LEFT JOIN antahkarana.impressions i ON id = run_id WHERE status != 'failed'
    """)
    passes = defaultdict(list)
    for run_id, pass_no, packed in steps:
        stored = unpack(packed) if packed else ()
        passes[run_id, pass_no] += [(each["layer"], each["round"]) for each in stored]
    return [Pass(len(turns), len(set(turns)), len(dict(turns))) for turns in passes.values()]
