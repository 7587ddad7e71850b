"""Claude.ai's conversations.json."""

from collections.abc import Iterator
from functools import partial

from antahkarana.contracts.request import digest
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

_WRAPPERS = ("conversations",)


class _Message(Shape):
    sender: str
    uuid: str | None = None
    created_at: str | None = None
    text: str | None = None
    content: list[Part] | str | None = None


class _Conversation(Shape):
    chat_messages: list[_Message]
    uuid: str | None = None
    name: str | None = None
    created_at: str | None = None


def _recognizes(source: Source, head: str) -> bool:
    for record in first_records(source, head, "chat_messages", _WRAPPERS):
        if isinstance(messages := record.get("chat_messages"), list) and messages:
            first = messages[0]
            return isinstance(first, dict) and first.get("sender") in ("human", "assistant")
    return False


def _rows(record: Record) -> Iterator[Row]:
    chat = parse(_Conversation, record.value, "conversation")
    session = chat.uuid or f"claude-{digest([chat.name, chat.created_at]).hex()[:10]}"
    time = chat.created_at
    for number, message in enumerate(chat.chat_messages):
        time = message.created_at or time
        # Where there are parts, `text` repeats them, with thinking and stand-ins for tool calls.
        text = "\n\n".join(text_parts(message.content or message.text)).strip()
        if not text:
            yield record.skipped(Skip.NO_TEXT)
            continue
        speaker = "user" if message.sender == "human" else message.sender
        yield record.row(
            episode(text, speaker, time, session, title=chat.name),
            source_id=f"claude:{session}:{message.uuid or number}",
        )


READER = ExportReader(
    Format.CLAUDE_AI, partial(read_records, convert=_rows, wrappers=_WRAPPERS), _recognizes
)
