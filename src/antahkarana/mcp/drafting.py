"""A first policy for an MCP server's tools. All that the server says of them is untrusted text."""

import asyncio
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import Tool

from antahkarana.contracts.errors import InvalidInput, Unavailable
from antahkarana.contracts.values import MAX_NAMES, repaired
from antahkarana.mcp.proxy import server_environment
from antahkarana.policy.loading import load_policy

LIST_SECONDS = 120
MAX_DESCRIPTION = 1_000
HEADER = """\
# A draft from an MCP server's list of tools. Read and edit it before you apply it.
# The descriptions, schemas and read-only hints are the server's own claims.
version: draft-1
undeclared: deny
"""
READ_ONLY = "read_only: true  # The server's own claim. If you doubt it, add a rule that asks.\n"


def list_tools(command: Sequence[str]) -> list[Tool]:
    """Start the server and read its list. No tool is called."""
    server = StdioServerParameters(
        command=command[0], args=list(command[1:]), env=server_environment()
    )

    async def read_pages() -> list[Tool]:
        async with (
            asyncio.timeout(LIST_SECONDS),
            Client(stdio_client(server, sys.stderr)) as client,
        ):
            page = await client.list_tools()
            tools = list(page.tools)
            while page.next_cursor:
                page = await client.list_tools(cursor=page.next_cursor)
                tools += page.tools
            return tools

    try:
        return asyncio.run(read_pages())
    except Exception as error:  # noqa: BLE001  (the SDK raises many kinds, often in groups)
        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        reason = str(cause) or type(cause).__name__
        raise Unavailable(f"{command[0]!r} gave no list of MCP tools: {reason}") from None


def draft_policy(tools: Sequence[Tool]) -> str:
    """YAML in which every tool asks a person, unless the server says that it only reads."""
    by_name = {tool.name: tool for tool in tools}
    writers = {tool.name for tool in tools if not _reads(tool)}
    notes = []
    actions = []
    asking = []
    for name, tool in by_name.items():
        if problem := _problem(name, {}):
            notes.append(_comment(f"The tool {name[:80]!r} is left out, and so denied: {problem}"))
            continue
        actions.append(_action(tool, read_only=name not in writers))
        if name in writers:
            asking.append(name)
    rules = [
        {
            "id": f"ask_first_{start // MAX_NAMES + 1}" if start else "ask_first",
            "actions": asking[start : start + MAX_NAMES],
            "require": "false",
            "otherwise": "ask",
            "text": "This tool may change something.",
        }
        for start in range(0, len(asking), MAX_NAMES)
    ]
    declared = f"actions:\n{indent(''.join(actions), '  ')}" if actions else ""
    return HEADER + "".join(notes) + declared + (_dump({"rules": rules}) if rules else "")


def _reads(tool: Tool) -> bool:
    return bool(tool.annotations and tool.annotations.read_only_hint)


def _action(tool: Tool, *, read_only: bool) -> str:
    settings: dict[str, Any] = {}
    notes = READ_ONLY if read_only else ""
    if description := " ".join(repaired(tool.description or "").split())[:MAX_DESCRIPTION]:
        settings["description"] = description
    if problem := _problem(tool.name, {"arguments": tool.input_schema}):
        notes += _comment(f"Its schema is left out: {problem}")
    else:
        settings["arguments"] = tool.input_schema
    key = _dump(tool.name, default_style='"', width=sys.maxsize).strip()
    if len(key) > 1_000:  # YAML's limit for a key that stands before its colon
        key = f"? {key}\n"
    elif tool.name.isascii() and tool.name.isidentifier() and _dump([tool.name]).count("'") == 0:
        key = tool.name
    return f"{key}:\n{indent(notes + (_dump(settings) if settings else ''), '  ')}"


def _problem(name: str, settings: dict[str, Any]) -> str | None:
    """Why the policy loader would refuse a file with this action, if it would."""
    policy = {"version": "draft", "actions": {name: settings}}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "draft.yaml")
        try:
            file.write_text(_dump(policy), "ascii")
            load_policy(file)
        except InvalidInput as error:
            return str(error).replace(str(file), "draft").partition(": ")[2] or str(error)
        except RecursionError:
            return "it is nested too deeply."
    return None


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Quote all but plain words, because readers of YAML differ on what `1e3` or `0o7` is."""
        plain = data[:1].isalpha() and data.isprintable()
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if plain else '"')


_Dumper.add_representer(str, _Dumper.represent_str)


def _dump(data: object, *, width: int = 96, default_style: str | None = None) -> str:
    """Write YAML in ASCII, so that no invisible character hides from the person who reads it."""
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, width=width, default_style=default_style
    )


def _comment(text: str) -> str:
    return f"# {text[:400].encode('unicode_escape').decode()}\n"
