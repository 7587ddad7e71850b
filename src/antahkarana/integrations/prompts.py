"""Dividing a context block so that it doesn't defeat a provider's prompt cache.

A cache matches a prompt from its start. So only what seldom changes may go in the system prompt,
and what was chosen for a message goes after that message.
"""

import re
from typing import Any, NamedTuple

from antahkarana.memory.context.block import CLOSING, HEADINGS, OPENING, framed, without_markers
from antahkarana.memory.recall.hits import Section

_SECTION = re.compile(r"[^ -].*\n(?:[ -].*\n)*")
"""A heading and its lines, each of which begins with a dash or a space."""
_AGENTS_OWN = ("Role:\n", "Constraints:\n")


class Placed(NamedTuple):
    """Two blocks, either of which may be empty."""

    system: str
    message: str


def place(block: str, *, is_named: bool = False) -> Placed:
    """Divide a block. A named user's wishes go by their message, as another may speak next."""
    standing = _AGENTS_OWN if is_named else (*_AGENTS_OWN, HEADINGS[Section.INSTRUCTIONS])
    body = block.removeprefix(f"{OPENING}\n").removesuffix(CLOSING)
    system = ""
    for section in _SECTION.findall(body):
        if section.startswith(standing):
            system += section
            body = body.replace(section, "", 1)
    return Placed(framed(system), framed(body))


def appended(text: str | None, block: str) -> str:
    return "\n\n".join(filter(None, (text, block)))


def unforged(content: Any) -> Any:
    """Return a user's content, text or parts, in a form that can't pass for our block beside it."""
    if isinstance(content, str):
        return without_markers(content)
    if isinstance(content, list | tuple):
        return list(map(unforged, content))
    if isinstance(content, dict) and isinstance(content.get("text"), str):
        return content | {"text": without_markers(content["text"])}
    return content
