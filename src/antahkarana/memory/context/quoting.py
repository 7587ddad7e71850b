"""Quoting memories in the reason for a hold.

Impressions, the ledger and the outbox hold no user's words. So a stored reason says
`memory:<uuid>`, and the words are put in when it is read. A forgotten memory then leaves it too.
"""

import json
import re
from typing import Any

from sqlalchemy import Connection

from antahkarana.memory.rows import is_visible
from antahkarana.models.admin import tenants
from antahkarana.models.memory import memories

FORGOTTEN = "a memory that has since been forgotten"
MAX_CHARACTERS = 240
_REFERENCE = re.compile(r"memory:([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_REASONS = ("reason", "reasons")
_USERS_OWN = ("request", "arguments", "original_arguments", "facts", "metadata", "values")


def reference(memory_id: str) -> str:
    return f"memory:{memory_id}"


def quote_reason(db: Connection, realm: str, reason: str) -> str:
    """Replace each reference with the memory's words, if the realm can see that memory."""
    rows = memories.by_id(db, _REFERENCE.findall(reason))
    readers = tenants.readable_by(db, realm) if rows else []

    def quoted(match: re.Match[str]) -> str:
        memory = rows.get(match[1])
        return _shortened(memory.text) if memory and is_visible(memory, *readers) else FORGOTTEN

    return _REFERENCE.sub(quoted, reason)


def quote_reasons(db: Connection, realm: str, document: dict[str, Any]) -> dict[str, Any]:
    """A copy of a JSON document, with `quote_reason` applied to each of its reasons."""

    def visit(node: Any, key: str) -> Any:
        if isinstance(node, dict) and key not in _USERS_OWN:
            return {name: visit(child, name) for name, child in node.items()}
        if isinstance(node, list):
            return [visit(child, key) for child in node]
        return quote_reason(db, realm, node) if isinstance(node, str) and key in _REASONS else node

    return {key: visit(node, key) for key, node in document.items()}


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    if len(line) > MAX_CHARACTERS:
        half = MAX_CHARACTERS // 2
        line = f"{line[:half]} … {line[-half:]}"
    return json.dumps(line, ensure_ascii=False)
