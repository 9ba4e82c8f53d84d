"""The record as an MCP server, for Claude Desktop, Claude Code and other clients."""
