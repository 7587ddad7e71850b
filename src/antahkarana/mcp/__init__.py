"""The MCP server (the extra `mcp`)."""
