"""Claude.ai's conversations.json."""

from collections.abc import Iterator
from functools import partial

from antahkarana.contracts.request import digest
from antahkarana.contracts.transfer import Format
from antahkarana.importing.exports.branches import current_branch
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
_ROOT = "00000000-0000-4000-8000-000000000000"
"""The parent of a conversation's first message."""


class _Message(Shape):
    sender: str
    uuid: str | None = None
    created_at: str | None = None
    parent_message_uuid: str | None = None
    text: str | None = None
    content: list[Part] | str | None = None


class _Conversation(Shape):
    chat_messages: list[_Message]
    uuid: str | None = None
    name: str | None = None
    current_leaf_message_uuid: str | None = None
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
    abandoned = _abandoned(chat)
    for number, message in enumerate(chat.chat_messages):
        if message.uuid in abandoned:
            yield record.skipped(Skip.OTHER_BRANCH)
            continue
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


def _abandoned(chat: _Conversation) -> set[str]:
    """The ids of the messages on other branches. Older exports name no parents, and have none."""
    messages = {message.uuid: message for message in chat.chat_messages if message.uuid}
    if not any(message.parent_message_uuid in messages for message in messages.values()):
        return set()
    parents: dict[str, str | None] = {}
    before = None
    for key, message in messages.items():
        parent = message.parent_message_uuid
        is_root = parent in (_ROOT, None) and "parent_message_uuid" in message.model_fields_set
        # If the export lacks a message's parent, what came before it must not be lost.
        parents[key] = parent if is_root or parent in messages else before
        before = key
    current = chat.current_leaf_message_uuid
    branch = current_branch(parents, current, lambda key: messages[key].created_at or "")
    return messages.keys() - set(branch)


READER = ExportReader(
    Format.CLAUDE_AI, partial(read_records, convert=_rows, wrappers=_WRAPPERS), _recognizes
)
