"""Reading and writing the proxy's lines of JSON-RPC.

The server behind the proxy has a parser of its own. A line that two parsers could read differently
might hold a tool call that the gate never saw, so it is refused.
"""

import json
from contextlib import suppress
from typing import Any

from antahkarana.contracts.errors import InvalidInput
from antahkarana.utils.content_blocks import text_block
from antahkarana.utils.json_text import read_json

Message = dict[str, Any]
RequestId = int | str
TOOL_CALL = "tools/call"
INVALID_REQUEST = -32600
_FIELDS = {"jsonrpc", "id", "method", "params", "result", "error"}
_CALL_FIELDS = {"name", "arguments"}


def read_strictly(line: bytes) -> Message:
    """A client's message. It raises `InvalidInput` if the server could read it in another way."""
    try:
        text = line.decode()
    except UnicodeDecodeError:
        raise InvalidInput("The message is not UTF-8.") from None
    if "\r" in text.rstrip():  # JSON takes it for a space, and many servers for the end of a line
        raise InvalidInput("The message has a carriage return in it; send it on one line.")
    message = read_json(text, "The message")
    if not isinstance(message, dict):
        raise InvalidInput("The message must be one JSON object. Batches are not accepted.")
    if unknown := message.keys() - _FIELDS:  # some parsers would take `Method` for `method`
        raise InvalidInput(f"The message has the field {min(unknown)[:64]!r}, unknown to JSON-RPC.")
    method = message.get("method", "")
    if not (isinstance(method, str) and method.isprintable()):
        raise InvalidInput("The method must be a string of printable characters.")
    if method.strip().casefold() == TOOL_CALL:
        _check_tool_call(message)
    return message


def _check_tool_call(message: Message) -> None:
    if message["method"] != TOOL_CALL:
        raise InvalidInput(f"Write the method as {TOOL_CALL}.")
    if as_id(message.get("id")) is None:
        raise InvalidInput("A tool call needs an id, which is a string or an integer.")
    params = message.get("params")
    if not (isinstance(params, dict) and isinstance(params.get("name"), str)):
        raise InvalidInput("A tool call needs the tool's name, as a string.")
    if not isinstance(params.get("arguments"), dict | None):
        raise InvalidInput("A tool call's arguments must be an object.")
    if any(key.casefold() in _CALL_FIELDS for key in params.keys() - _CALL_FIELDS):
        raise InvalidInput("Write `name` and `arguments` once each, in lower case.")


def read_loosely(line: bytes) -> Message:
    """Enough of a line to find its id and method. It is empty if the line is no JSON object."""
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(line.decode(errors="replace")), dict):
            return message
    return {}


def as_id(value: object) -> RequestId | None:
    return value if isinstance(value, int | str) and not isinstance(value, bool) else None


def as_line(message: Message) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def reply(request_id: RequestId, result: Message) -> bytes:
    return as_line({"jsonrpc": "2.0", "id": request_id, "result": result})


def tool_error(text: str) -> Message:
    """An error as a tool's result, which clients show to the model, unlike a protocol error."""
    return {"content": [text_block(text)], "isError": True, "resultType": "complete"}


def protocol_error(request_id: RequestId | None, text: str, code: int = INVALID_REQUEST) -> bytes:
    return as_line({"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": text}})
