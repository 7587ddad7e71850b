"""Loading a stored impression. This is the one place that knows the shapes of earlier formats.

A field that has been dropped since needs nothing here, because parsing ignores it.
"""

import re
from typing import Any

from antahkarana.contracts.policy import hash_provenance
from antahkarana.contracts.signals import Impression

_HASH = re.compile("[0-9a-f]{16}")


def load_impression(stored: dict[str, Any]) -> Impression:
    """Return a stored impression in today's shape. What its receipt showed stays the same."""
    residue = stored["residue"]
    inputs = stored["impulse"]["payload"]
    match stored["impulse"]["kind"]:
        case "source_envelope" if "sifted" not in inputs:
            residue["kept_as"] = "statement" if residue["speech"] == "statement" else None
            inputs["sifted"] = {"form": residue["kept_as"], "asks": residue["speech"] == "question"}
        case "working_memory_pack" | "decision_record" if inputs.get("found"):
            _convert_search(inputs["found"])
        case "deliberation_votes":
            for old, new in (("disputed", "corrected"), ("outdated", "superseded")):
                if old in inputs:
                    inputs[new] = {"old": inputs[old][0], "new": None}
        case "approval_record":
            inputs.setdefault("recommended", residue["recommended"])
            if "covers" in inputs:
                inputs["yeses"] = [{"by": inputs.get("by", ""), "covers": inputs["covers"]}]
    return Impression.model_validate(stored)


def _convert_search(found: dict[str, Any]) -> None:
    """Hash the sources of a search in format 0001, and give its one chance to its best hit."""
    hits = found.get("hits")
    if hits and not _HASH.fullmatch(hits[0]["provenance"]):
        for hit in hits:
            hit["provenance"] = hash_provenance(hit["provenance"])
        if (best := max(hits, key=lambda hit: hit["score"]))["origin"] != "proposal":
            best["answer_chance"] = found.get("confidence")
