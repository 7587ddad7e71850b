"""A tool's message as rules read it, and as the model reads it after an edit."""

from collections.abc import Mapping
from typing import Any, TypeVar

from langchain_core.messages import ToolMessage

from antahkarana.contracts.request import digest
from antahkarana.utils.content_blocks import text_block, unwrapped

Result = TypeVar("Result")

_AS_RETURNED = "antahkarana_content"
"""In the `response_metadata` of an MCP tool's message: a hash of the text that the tool gave."""


def marked(result: Result) -> Result:
    """Note the text of a result that has structured content, before any middleware sees it."""
    if isinstance(result, ToolMessage) and _structured(result) is not None:
        result.response_metadata[_AS_RETURNED] = _hash(result.content)
    return result


def as_data(message: ToolMessage, content: Any) -> Any:
    """An MCP tool's structured content, or else the text of the message's `content`.

    Middleware that redacts a result leaves its artifact alone, so a changed text is read instead.
    """
    mark = message.response_metadata.get(_AS_RETURNED)
    structured = _structured(message) if mark and mark == _hash(content) else None
    return unwrapped(content) if structured is None else structured


def add_notice(message: ToolMessage, notice: str) -> None:
    own = message.content
    message.content = f"{notice}\n{own}" if isinstance(own, str) else [text_block(notice), *own]


def _structured(message: ToolMessage) -> Any:
    artifact = message.artifact
    return artifact.get("structured_content") if isinstance(artifact, Mapping) else None


def _hash(content: Any) -> str:
    return digest(str(unwrapped(content))).hex()
