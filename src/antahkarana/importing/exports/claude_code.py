"""Claude Code's transcripts: JSON Lines of messages, mixed with the program's own records."""

import re
from collections.abc import Iterator
from functools import partial

from pydantic import Field

from antahkarana.contracts.transfer import Format
from antahkarana.importing.exports.records import (
    Part,
    Record,
    Shape,
    episode,
    first_records,
    read_records,
    text_parts,
)
from antahkarana.importing.rows import Row, Skip
from antahkarana.importing.sources import ExportReader, Source
from antahkarana.utils.parsing import parse

_SPEAKERS = ("user", "assistant")
_OPENING_TYPES = ("file-history-snapshot", "queue-operation")
# The program puts these in the user's turn, but the user did not write them.
_INSERTED = re.compile(r"<(system-reminder|ide_\w+)>.*?(?:</\1>|\Z)", re.DOTALL)
_COMMAND = re.compile(
    r"<(?:command-(?:name|message)|local-command-\w+|bash-(?:input|stdout|stderr)"
    r"|task-notification)>|\[Request interrupted by user"
)


class _Message(Shape):
    content: list[Part] | str | None = None
    model: str | None = None


class _Kind(Shape):
    type: str


class _Turn(_Kind):
    message: _Message
    uuid: str | None = None
    timestamp: str | None = None
    cwd: str | None = None
    session: str = Field("claude-code", alias="sessionId")
    is_meta: bool | None = Field(None, alias="isMeta")
    is_subagent: bool | None = Field(None, alias="isSidechain")
    is_summary: bool | None = Field(None, alias="isCompactSummary")


class _Origin(Shape):
    kind: str = "human"


class _Queued(Shape):
    """What came in while Claude was working: the user's words, or another program's."""

    prompt: list[Part] | str | None = None
    mode: str | None = Field(None, alias="commandMode")
    origin: _Origin | None = None
    is_meta: bool | None = Field(None, alias="isMeta")


def _recognizes(source: Source, head: str) -> bool:
    return any(
        record.get("type") in _OPENING_TYPES
        or (record.get("type") == "summary" and "leafUuid" in record)
        or (
            record.get("type") in _SPEAKERS
            and "sessionId" in record
            and isinstance(record.get("message"), dict)
        )
        for record in first_records(source, head, "sessionId|parentUuid|leafUuid|snapshot")
    )


def _rows(record: Record) -> Iterator[Row]:
    value = _queued_as_turn(record.value)
    kind = parse(_Kind, value, "record").type
    if kind not in _SPEAKERS:
        yield record.skipped(Skip.SUMMARY if kind == "summary" else Skip.SYSTEM)
        return
    turn = parse(_Turn, value)
    text = "\n\n".join(text_parts(turn.message.content))
    text = (_INSERTED.sub("", text) if kind == "user" else text).strip()
    if reason := _reason_to_skip(turn, text):
        yield record.skipped(reason)
        return
    # A resumed session repeats earlier messages under its own id, so that is left out of theirs.
    source_id = turn.uuid and f"claude-code:{turn.uuid}:{turn.timestamp}"
    fields = episode(text, kind, turn.timestamp, turn.session, project=turn.cwd)
    yield record.row(fields, source_id=source_id)


def _queued_as_turn(value: object) -> object:
    """A message that the user typed during a turn is recorded only as an attachment."""
    match value:
        case {"type": "attachment", "attachment": {"type": "queued_command"} as attachment, **rest}:
            queued = parse(_Queued, attachment, "attachment")
            is_typed = (
                queued.mode in (None, "prompt") and (queued.origin or _Origin()).kind == "human"
            )
            if is_typed and not queued.is_meta:
                return rest | {"type": "user", "message": {"content": queued.prompt}}
    return value


def _reason_to_skip(turn: _Turn, text: str) -> Skip | None:
    if turn.is_summary:
        return Skip.SUMMARY
    if turn.is_subagent:
        return Skip.SUBAGENT
    if turn.is_meta or turn.message.model == "<synthetic>" or _COMMAND.match(text):
        return Skip.SYSTEM
    return None if text else Skip.NO_TEXT


READER = ExportReader(Format.CLAUDE_CODE, partial(read_records, convert=_rows), _recognizes)
