"""A client of the gateway's own API, on which the everyday commands and the MCP tools are built."""
