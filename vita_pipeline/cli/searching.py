"""search."""

import typer


def search(context: typer.Context) -> None:
    """search."""
