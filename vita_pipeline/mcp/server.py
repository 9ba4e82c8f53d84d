"""The protocol's side of `vita mcp`. The record's code is loaded by the first call of a tool."""

import threading
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import anyio
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from vita_pipeline.home import Home
from vita_pipeline.mcp import prompts
from vita_pipeline.mcp.tools import as_tool, offered

if TYPE_CHECKING:
    from vita_pipeline.mcp.session import Session


def create_server(home: Home, *, read_only: bool = False) -> Server[Any]:
    offers, lock = offered(read_only=read_only), threading.Lock()
    session: Session | None = None

    def answer(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        nonlocal session
        with lock:
            from vita_pipeline.mcp.calling import call
            from vita_pipeline.mcp.session import Session

            session = session or Session(home)
        return call(session, name, arguments)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[as_tool(name, each) for name, each in offers.items()])

    async def call_tool(_: object, asked: types.CallToolRequestParams) -> types.CallToolResult:
        if asked.name not in offers:
            message = f"There is no tool {asked.name[:80]!r}. The tools are: {', '.join(offers)}."
            raise MCPError(types.INVALID_PARAMS, message)
        return await anyio.to_thread.run_sync(answer, asked.name, asked.arguments or {})

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=prompts.list_prompts(read_only=read_only))

    async def get_prompt(_: object, asked: types.GetPromptRequestParams) -> types.GetPromptResult:
        return prompts.get_prompt(asked.name, asked.arguments or {}, read_only=read_only)

    return Server(
        "vita",
        title="VITA",
        version=version("vita"),
        instructions=prompts.INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )


def serve_stdio(home: Home, *, read_only: bool = False) -> None:
    """Until the client closes standard input. The SDK keeps all other output off the wire."""
    server = create_server(home, read_only=read_only)

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
