"""What our MCP server tells a model about its tools."""

import asyncio
from importlib.metadata import version

import pytest
from mcp import Client

from antahkarana.mcp.server import Tools, build_server


def ask(question):
    async def story():
        server = build_server(Tools(lambda: pytest.fail("It connected."), "realm", None))
        async with Client(server) as client:
            return await question(client), client.server_info

    return asyncio.run(story())


def test_the_server_has_a_version_and_describes_every_argument():
    listed, server = ask(lambda client: client.list_tools())
    assert server.version == version("antahkarana-stack")
    for tool in listed.tools:
        assert tool.input_schema["additionalProperties"] is False
        for name, schema in tool.input_schema["properties"].items():
            assert schema.get("description"), (tool.name, name)


def test_a_misspelt_argument_is_refused_with_the_right_names():
    result, _ = ask(lambda client: client.call_tool("remember", {"text": "Tea", "tag": ["a"]}))
    assert result.is_error
    assert "no argument 'tag'. It takes text, kind, key, tags" in result.content[0].text
