"""An MCP server that rejects ambiguous JSON and unknown arguments, as the HTTP API does.

Left alone, the MCP SDK keeps the last value of a repeated key, and ignores a misspelt argument.
"""

import json
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage
from mcp.types import (
    INVALID_PARAMS,
    CallToolResult,
    ErrorData,
    InputRequiredResult,
    JSONRPCError,
    Tool,
)

from antahkarana.contracts.errors import InvalidInput
from antahkarana.utils.json_text import read_json

OBJECT_ARGUMENTS = ("action", "facts", "metadata", "where")
"""Some clients send these as strings of JSON, which the SDK then parses."""


class StrictServer(MCPServer):
    async def list_tools(self) -> list[Tool]:
        tools = await super().list_tools()
        for tool in tools:
            tool.input_schema = tool.input_schema | {"additionalProperties": False}
        return tools

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        if tool := self._tool_manager.get_tool(name):
            known = tool.parameters["properties"]
            if unknown := [argument for argument in arguments if argument not in known]:
                raise ToolError(
                    f"{name} has no argument {unknown[0][:64]!r}. "
                    f"It takes {', '.join(known) or 'none'}."
                )
        return await super().call_tool(name, arguments, context)

    async def run_stdio_async(self) -> None:
        async def accepted_lines() -> AsyncIterator[str]:
            async for raw in anyio.wrap_file(sys.stdin.buffer):
                line = raw.decode(errors="replace")
                if refused := refusal(line):
                    await replies.send(SessionMessage(refused))
                else:
                    yield line

        lines: Any = accepted_lines()  # the SDK only iterates over the file that it is given
        async with stdio_server(stdin=lines) as (requests, replies):
            server = self._lowlevel_server
            await server.run(requests, replies, server.create_initialization_options())


def refusal(line: str) -> JSONRPCError | None:
    """The error reply for a tool call with unacceptable JSON, or None to pass the line on."""
    with suppress(ValueError, RecursionError):
        match json.loads(line):
            case {
                "id": int() | str() as request_id,
                "method": "tools/call",
                "params": {"arguments": dict(arguments)},
            }:
                try:
                    read_json(line, "The call")
                    for name in OBJECT_ARGUMENTS:
                        text = arguments.get(name)
                        if isinstance(text, str) and text.lstrip().startswith("{"):
                            read_json(text, name)
                except InvalidInput as error:
                    problem = ErrorData(code=INVALID_PARAMS, message=str(error))
                    return JSONRPCError(jsonrpc="2.0", id=request_id, error=problem)
    return None
