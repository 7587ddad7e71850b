"""Reading a tool's result that comes as content blocks, as an MCP server's does."""

from collections.abc import Iterable
from typing import Any


def text_block(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}


def text_of(blocks: Iterable[object]) -> str:
    """The blocks' texts, one to a line. An image or a file has none."""
    texts = (block.get("text") for block in blocks if isinstance(block, dict))
    return "\n".join(text for text in texts if isinstance(text, str))


def unwrapped(result: Any) -> Any:
    """The text of a list of blocks. Any other result is returned as it is."""
    if not (isinstance(result, list) and all(isinstance(each, dict) for each in result)):
        return result
    kinds = [each.get("type") for each in result]
    return text_of(result) if "text" in kinds and all(kinds) else result
