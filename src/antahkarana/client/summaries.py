"""An impression in one line, for people."""

from collections.abc import Callable
from typing import Any

Residue = dict[str, Any]


def summarise(impression: dict[str, Any]) -> str:
    if objections := impression["objections"]:
        return " ".join(f"[{one['rule']}] {one['reason']}" for one in objections)
    return _LINES[impression["impulse"]["kind"]](impression["residue"])


def _envelope(residue: Residue) -> str:
    notes = [
        residue["speech"],
        f"trust {residue['trust']:g}",
        *(f"holds a {kind}" for kind in residue["secrets"]),
    ]
    return ", ".join(notes if residue["embedded"] else [*notes, "no embedding"]).replace("_", " ")


def _pack(residue: Residue) -> str:
    count = len(residue["memory_ids"])
    return f"{count} {'memory' if count == 1 else 'memories'}, salience {residue['salience']:.2f}"


def _alignment(residue: Residue) -> str:
    score, precedents = residue["goal_alignment_score"], residue["precedents"]
    counts = {
        "precedents": precedents["went_well"],
        "pending": precedents["pending"],
        "lessons": precedents["lessons"],
    }
    notes = [f"{name} {len(some)}" for name, some in counts.items() if some]
    return ", ".join(notes if score is None else [f"alignment {score:.2f}", *notes])


def _approval(residue: Residue) -> str:
    return f"by {residue['by']}" if residue["by"] else f"recommended: {residue['recommended']}"


_LINES: dict[str, Callable[[Residue], str]] = {
    "advice": lambda r: ", ".join(f"{name} {one['status']}" for name, one in r["advice"].items()),
    "admission_record": lambda r: (
        f"priority {r['priority']:g}, waited {r['waited_seconds'] * 1000:,.0f} ms"
    ),
    "source_envelope": _envelope,
    "focus_record": lambda r: (
        "" if r["similarity"] is None else f"similarity {r['similarity']:.2f}"
    ),
    "working_memory_pack": _pack,
    "identity_frame": lambda r: ": ".join(filter(None, (r["acting_as"], r["role"]))),
    "goal_alignment": _alignment,
    "decision_record": lambda r: f"confidence {r['confidence']:.2f}, effort {r['effort']}",
    "confidence_calibration": lambda r: (
        f"claimed {r['claimed']:.2f}, evidence {r['evidenced']:.2f}"
    ),
    "pressure_report": lambda r: ", ".join(filter(None, (r["degraded"], *r["narrowed_by"]))),
    "policy_check": lambda r: r["reason"],
    "deliberation_votes": lambda r: ", ".join(
        f"{role} {v['vote']}s" for role, v in r["votes"].items()
    ),
    "approval_record": _approval,
    "action_ledger": lambda r: f"for {r['claimable_for']:g} s" if r["claimable_for"] else "",
    "memory_promotion_record": lambda r: r["reason"],
    "reflection_report": lambda r: ", ".join((f"quality {r['quality']:.2f}", *r["findings"])),
}
