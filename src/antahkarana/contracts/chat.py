"""Chat messages in the OpenAI form."""

from typing import Literal, Self

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, model_validator

from antahkarana.contracts.values import MAX_TEXT, LocalMoment, Name

_TEXT_PARTS = ("text", "input_text", "output_text")


class ContentPart(BaseModel, frozen=True):
    """A piece of a message. Only text is stored, so an image or a file is skipped."""

    type: str
    """What it holds, such as `text` or `image_url`."""
    text: str | None = None
    """Its words, if it is text."""

    @model_validator(mode="after")
    def _check_text(self) -> Self:
        if self.type in _TEXT_PARTS and self.text is None:
            raise ValueError("is a text part, so it needs a `text`")
        return self


_PARTS = TypeAdapter(list[ContentPart])


class ChatMessage(BaseModel, frozen=True):
    """One message of a chat. Other fields, such as `tool_calls`, are ignored."""

    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    """Only what a `user` or an `assistant` says is stored."""
    content: str | list[ContentPart] | None = None
    """A string, or a list of parts. Only a user's message must have it."""
    name: Name | None = None
    """The speaker. The default is the role."""
    occurred_at: LocalMoment | None = Field(
        None, validation_alias=AliasChoices("occurred_at", "timestamp", "created_at")
    )
    """When it was said, also under the name `timestamp` or `created_at`. The default is now."""

    @model_validator(mode="before")
    @classmethod
    def _check_content(cls, fields: object) -> object:
        if not isinstance(fields, dict):
            return fields
        if fields.get("role") not in ("user", "assistant"):
            return fields | {"content": None}
        content = fields.get("content")
        only_calls = content is None and fields["role"] == "assistant"
        if not (only_calls or isinstance(content, str | list | tuple)):
            raise ValueError("needs a `content` that is a string or a list of parts")
        if isinstance(content, list | tuple):  # so that an error names the part
            return fields | {"content": _PARTS.validate_python(content)}
        return fields

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        if len(self.text) > MAX_TEXT:
            raise ValueError(f"is longer than {MAX_TEXT:,} characters")
        return self

    @property
    def text(self) -> str:
        """Its text parts, one to a line."""
        if not isinstance(self.content, list):
            return (self.content or "").strip()
        parts = (part.text or "" for part in self.content if part.type in _TEXT_PARTS)
        return "\n".join(parts).strip()
