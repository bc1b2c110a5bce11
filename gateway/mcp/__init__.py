"""The MCP server: its tools, and its endpoint on a gateway."""
