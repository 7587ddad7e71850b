"""A message's role: what the system or a tool said is left out, and a name is kept beside it."""

from collections.abc import Iterator, Mapping
from typing import Any

from antahkarana.contracts.memory import Note
from antahkarana.importing.rows import Skip, normalize
from antahkarana.utils.parsing import parse

PROMPT_KEYS = ("system", "systemprompt", "systeminstruction", "tools")
"""A logged request has these beside its messages."""
_ROLE_KEYS = ("role", "speaker", "sender", "author", "from", "type")
_CHAT_ROLES = ("assistant", "ai", "human", "gpt")
_UNSPOKEN = dict.fromkeys(("system", "developer"), Skip.SYSTEM) | dict.fromkeys(
    ("tool", "function", "ipython", "toolresult", "functioncalloutput"), Skip.TOOL
)


class Roles:
    """Call `observe` on each of a file's rows, and then `reason_to_skip` on each.

    A `type` of `tool` may be a hammer, so a key holds roles only once it has had a chat's role.
    """

    def __init__(self) -> None:
        self._keys: set[str] = set()

    def observe(self, row: Mapping[str, Any]) -> None:
        for key, role in _roles(row):
            if role in _CHAT_ROLES or (key == "role" and role in ("user", "system")):
                self._keys.add(key)

    def reason_to_skip(self, row: Mapping[str, Any], *, is_message: bool) -> Skip | None:
        keys = self._keys | {"role"} if is_message else self._keys
        reasons = (_UNSPOKEN.get(role) for key, role in _roles(row) if key in keys)
        return next(filter(None, reasons), None)


def _roles(row: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in row.items():
        if normalize(name) in _ROLE_KEYS and isinstance(value, str):
            yield normalize(name), normalize(value[:40])


def with_name(note: Note, row: Mapping[str, Any]) -> Note:
    """Make a message's name its speaker, and put its role in the metadata. One with no name keeps
    its role as its speaker."""
    given = {
        normalize(key): str(value).strip() for key, value in row.items() if isinstance(value, str)
    }
    role = given.get("role")
    name = given.get("name") if (note.speaker or "").strip() == role else note.speaker
    if not (role and name):
        return note
    return parse(
        Note, vars(note) | {"speaker": name, "metadata": note.metadata | {"role": role.lower()}}
    )


def without_prompt(note: Note) -> Note:
    """Drop the system prompt and the tools that a message took over from its conversation."""
    kept = {key: value for key, value in note.metadata.items() if normalize(key) not in PROMPT_KEYS}
    return note if len(kept) == len(note.metadata) else note.model_copy(update={"metadata": kept})
