"""`vita mcp`: serve the record to an MCP client."""

import json
import sys
from typing import Annotated

import typer

from vita_pipeline.cli.output import note, say


def mcp(
    context: typer.Context,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Offer only the tools that change nothing.")
    ] = False,
    config: Annotated[
        bool, typer.Option("--config", help="Print the entry for a client's settings, and end.")
    ] = False,
) -> None:
    """Serve your record to an MCP client such as Claude, which can read and propose."""
    home = context.obj.home
    if config:
        arguments = ["-m", "vita_pipeline", "mcp", "--home", str(home.required().root)]
        entry = {"command": sys.executable, "args": arguments + ["--read-only"] * read_only}
        say(json.dumps({"mcpServers": {"vita": entry}}, indent=2))
        note("A client sends what it reads of your record to its vendor.")
        return
    if sys.stdin.isatty():
        home.required()
        note("This waits for an MCP client, which starts it by itself: see `vita mcp --config`.")
        note("Ctrl-D ends it.")
    elif not home.exists():  # a client shows a tool's error, but not why a server ended
        note(f"{home.root} is not a VITA home, and every tool will say so.")
    from vita_pipeline.mcp.server import serve_stdio

    serve_stdio(home, read_only=read_only)
