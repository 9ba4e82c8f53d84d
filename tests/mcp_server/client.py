"""The SDK's own client, in process, without the tests having to be asynchronous."""

from dataclasses import dataclass

import anyio
import mcp

from vita_pipeline.mcp.server import create_server


@dataclass
class Called:
    text: str
    is_error: bool
    freshness: list[dict]


class Client:
    def __init__(self, home, **options):
        self.home, self._server = home, create_server(home, **options)

    def ask(self, method, *arguments):
        async def run():
            async with mcp.Client(self._server) as client:
                try:
                    return await getattr(client, method)(*arguments)
                except mcp.MCPError as error:
                    return error

        if isinstance(answer := anyio.run(run), mcp.MCPError):
            raise answer
        return answer

    def __call__(self, tool, /, **arguments):
        result = self.ask("call_tool", tool, arguments)
        [content], freshness = result.content, result.meta["vita/freshness"]
        assert result.structured_content is None
        assert content.text.count("\n- Freshness: ") == len(freshness) > 0
        assert str(self.home.root) not in content.text
        assert "error of VITA's own" not in content.text
        return Called(content.text, result.is_error, freshness)

    def read(self, read, /, **arguments):
        return self("read", name=read, arguments=arguments)
