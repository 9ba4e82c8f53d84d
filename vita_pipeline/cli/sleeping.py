"""sleep."""

import typer


def sleep(context: typer.Context) -> None:
    """sleep."""
