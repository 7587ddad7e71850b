"""Reading a streamed reply in either protocol, with thought kept apart from text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

THOUGHT_START = "<think>"
THOUGHT_END = "</think>"


@dataclass(frozen=True)
class Piece:
    text: str = ""
    thought: str = ""
    refused: bool = False
    cut_off: bool = False
    """The reply reached its limit of tokens."""
    tokens: int | None = None
    """The tokens of the whole reply, with its thought, if the server counted them."""


def openai_pieces(chunks: Iterable[Any]) -> Iterator[Piece]:
    """Read OpenAI's chunks. Azure's filter results have no delta, and usage has no choices."""
    for chunk in chunks:
        if tokens := getattr(getattr(chunk, "usage", None), "completion_tokens", None):
            yield Piece(tokens=tokens)
        for choice in getattr(chunk, "choices", None) or ():
            delta = getattr(choice, "delta", None)
            finish = getattr(choice, "finish_reason", None)
            text = getattr(delta, "content", None) or ""
            thought = getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None)
            if isinstance(text, list):  # Mistral's reasoning models send typed parts
                thought = "".join(str(part.get("thinking", "")) for part in text)
                text = "".join(part.get("text", "") for part in text)
            yield Piece(
                text=text,
                thought=str(thought or ""),
                refused=bool(getattr(delta, "refusal", None)) or finish == "content_filter",
                cut_off=finish == "length",
            )


def anthropic_pieces(events: Iterable[Any]) -> Iterator[Piece]:
    for event in events:
        delta = getattr(event, "delta", None)
        stop = getattr(delta, "stop_reason", None)
        yield Piece(
            text=getattr(delta, "text", None) or "",
            thought=getattr(delta, "thinking", None) or "",
            refused=stop == "refusal",
            cut_off=stop == "max_tokens",
            tokens=getattr(getattr(event, "usage", None), "output_tokens", None),
        )


def without_think_tags(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Take out the thought that some servers leave between tags, which chunks may cut."""
    held = ""
    thinking = False
    answering = False
    for piece in pieces:
        if answering:
            yield piece
            continue
        held = (held + piece.text).lstrip()
        thinking = thinking or held.startswith(THOUGHT_START)
        thought = piece.thought + (piece.text if thinking else "")
        if thinking and THOUGHT_END in held:
            held = held.partition(THOUGHT_END)[2].lstrip()
            thinking = False
        answering = not thinking and not THOUGHT_START.startswith(held)
        yield replace(piece, text=held if answering else "", thought=thought)
    if held and not (thinking or answering):
        yield Piece(text=held)
