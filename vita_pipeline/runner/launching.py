"""The command line that runs `vita` beside a server."""

import sys

from vita_pipeline.home import Home


def vita_command(home: Home, *arguments: str) -> list[str]:
    """With this very Python, which takes no module from the folder that it is started in."""
    return [sys.executable, "-P", "-m", "vita_pipeline", "--home", str(home.root), *arguments]
