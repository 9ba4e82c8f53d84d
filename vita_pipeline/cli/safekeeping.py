"""safekeeping."""

import typer

vault = typer.Typer()


def backup(context: typer.Context) -> None:
    """backup."""


def restore(context: typer.Context) -> None:
    """restore."""
