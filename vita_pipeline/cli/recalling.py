"""memory."""

import typer

memory = typer.Typer()
