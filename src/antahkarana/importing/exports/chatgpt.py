"""ChatGPT's conversations.json, or its numbered parts."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from antahkarana.contracts.request import digest
from antahkarana.contracts.transfer import Format
from antahkarana.importing.exports.branches import current_branch
from antahkarana.importing.exports.records import (
    Record,
    Shape,
    episode,
    first_records,
    read_records,
)
from antahkarana.importing.rows import Row, Skip
from antahkarana.importing.sources import ExportReader, Source
from antahkarana.utils.parsing import parse

_WRAPPERS = ("conversations",)
_CONTEXT = ("user_editable_context", "model_editable_context")
# Replies mark names, citations and widgets with private-use characters.
_ENTITY = re.compile(r'\ue200entity\ue202\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_MARKS = re.compile(r" ?\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]|【[\d:]+†[^【】]*】")


class _Author(Shape):
    role: str


class _Content(Shape):
    content_type: str = "text"
    parts: list[Any] | None = None


class _Message(Shape):
    author: _Author
    content: _Content | None = None
    create_time: float | str | None = None
    recipient: str | None = None
    metadata: dict[str, Any] | None = None


class _Node(Shape):
    message: _Message | None = None
    parent: str | None = None


class _Conversation(Shape):
    mapping: dict[str, _Node]
    current_node: str | None = None
    conversation_id: str | None = None
    id: str | None = None
    title: str | None = None
    create_time: float | str | None = None


def _recognizes(source: Source, head: str) -> bool:
    for record in first_records(source, head, "mapping", _WRAPPERS):
        nodes = record.get("mapping")
        if isinstance(nodes, dict) and any(
            isinstance(node, dict) and {"message", "parent"} <= node.keys()
            for node in nodes.values()
        ):
            return True
    return False


def _rows(record: Record) -> Iterator[Row]:
    chat = parse(_Conversation, record.value, "conversation")
    parents = {key: node.parent for key, node in chat.mapping.items()}
    branch = current_branch(parents, chat.current_node, lambda key: _seconds(chat.mapping[key]))
    session = chat.conversation_id or chat.id
    session = session or f"chatgpt-{digest([chat.create_time, branch[:2]]).hex()[:10]}"
    time = chat.create_time
    for node_id in branch:
        if not (message := chat.mapping[node_id].message):
            continue
        time = message.create_time or time  # one with no time has that of the one before it
        text = _text(message)
        if reason := _reason_to_skip(message, text):
            yield record.skipped(reason)
        else:
            fields = episode(text, message.author.role, time, session, title=chat.title)
            yield record.row(fields, source_id=f"chatgpt:{session}:{node_id}")
    for node_id in chat.mapping.keys() - set(branch):
        if chat.mapping[node_id].message:
            yield record.skipped(Skip.OTHER_BRANCH)


def _seconds(node: _Node) -> float:
    time = node.message and node.message.create_time
    return time if isinstance(time, float) else 0


def _text(message: _Message) -> str:
    """Typed text and the transcript of speech, without pictures, code runs or reasoning."""
    content = message.content
    if not content or content.content_type not in ("text", "multimodal_text"):
        return ""
    parts = (part.get("text") if isinstance(part, dict) else part for part in content.parts or ())
    text = "\n".join(part for part in parts if isinstance(part, str))
    if message.author.role == "assistant":
        text = _MARKS.sub("", _ENTITY.sub(r"\1", text))
    return text.strip()


def _reason_to_skip(message: _Message, text: str) -> Skip | None:
    is_context = message.content and message.content.content_type in _CONTEXT
    if is_context or (message.metadata or {}).get("is_visually_hidden_from_conversation"):
        return Skip.HIDDEN
    if message.author.role == "system":
        return Skip.SYSTEM
    is_tool = message.author.role == "tool" or message.recipient not in (None, "all")
    return Skip.NO_TEXT if is_tool or not text else None


READER = ExportReader(
    Format.CHATGPT, partial(read_records, convert=_rows, wrappers=_WRAPPERS), _recognizes
)
