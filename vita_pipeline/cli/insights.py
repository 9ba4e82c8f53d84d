"""insights."""

import typer

event = typer.Typer()


def insights(context: typer.Context) -> None:
    """insights."""
