"""Coherence (τ) and vitality (ψ), counted from the data, and the five views of introspection."""

import math
from dataclasses import asdict
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from antahkarana.contracts.health import MemoryHealth
from antahkarana.contracts.tuning import Tuning
from antahkarana.models.admin import cycles
from antahkarana.models.memory import census, contradictions, memory_filters
from antahkarana.models.runs import reviews

LOW = 0.9
_ADVICE = {
    "coherence": {
        "local": "Statements contradict each other. See `antahkarana tensions`.",
        "global": "Many memories are refuted or untrusted. Check where they come from.",
        "temporal": "Forgetting is overdue. Check that beat runs, or `cycle run nightly`.",
        "structural": "Edges lead out of recall. Run `antahkarana cycle run hygiene`.",
    },
    "vitality": {
        "structural": "Memories are missing from the index. Forget them, and store them again.",
        "semantic": "Vectors are missing. Check the embedder, or run `antahkarana reembed`.",
        "temporal": "Little has been used lately. What stays unused will fade.",
        "capacity": "Much of the store is faded or superseded. See `grace_days`.",
    },
}


def measure_health(
    db: Connection, realm: str | None, tuning: Tuning, now: datetime
) -> MemoryHealth:
    counts = census.count_memories(db, realm, now, tuning)
    edges = census.count_edges(db, realm)
    parts = {
        "coherence": {
            "local": _sound(2 * contradictions.count(db, realm), counts.current),
            "global": _sound(counts.doubted, counts.current),
            "temporal": _sound(counts.stale, counts.rows),
            "structural": _sound(edges.orphaned, edges.edges),
        },
        "vitality": {
            "structural": _sound(counts.unindexed, counts.current),
            "semantic": _sound(counts.unembedded, counts.current),
            "temporal": round(counts.strength, 3),
            "capacity": _sound(counts.rows - counts.current, counts.rows),
        },
    }
    # Freshness and dead weight are never near 1 in a store that is in steady use.
    lenient = {("vitality", "temporal"), ("vitality", "capacity")}
    return MemoryHealth(
        memories=counts.current,
        kinds=memory_filters.count_by_kind(db, realm),
        coherence=round(math.prod(parts["coherence"].values()) ** 0.25, 3),
        coherence_parts=parts["coherence"],
        vitality=round(sum(parts["vitality"].values()) / 4, 3),
        vitality_parts=parts["vitality"],
        advice=tuple(
            text
            for measure, advice in _ADVICE.items()
            for part, text in advice.items()
            if parts[measure][part] < (0.3 if (measure, part) in lenient else LOW)
        ),
    )


def introspect(db: Connection, realm: str | None, tuning: Tuning, now: datetime) -> dict[str, Any]:
    counts = census.count_memories(db, realm, now, tuning)
    gaps = cycles.read_insights(db, realm, "gaps")
    asked = reviews.texts(db, [gap["trace_id"] for gap in gaps])
    quarters = {f"{n / 4:g} to {(n + 1) / 4:g}": counts.by_belief[n] for n in range(4)}
    return {
        "state": measure_health(db, realm, tuning, now).model_dump(),
        "memory_health": {
            "confidence": quarters,
            "stale": counts.stale,
            "faded": counts.faded,
            "new_this_week": counts.this_week,
        },
        "calibration": [row._asdict() for row in reviews.calibration(db, realm)],
        "gaps": [
            gap | {"question": asked[gap["trace_id"]]} for gap in gaps if gap["trace_id"] in asked
        ],
        "growth": {
            "new_this_week": counts.this_week,
            "new_last_week": counts.last_week,
            "narratives": cycles.read_insights(db, realm, "narrative"),
            "regrets": cycles.read_insights(db, realm, "regrets"),
            "vitals": [] if realm else [asdict(row) for row in cycles.recent_vitals(db, 336)],
        },
    }


def _sound(damaged: int, of: int) -> float:
    return round(max(0.0, 1 - damaged / of), 3) if of else 1.0
