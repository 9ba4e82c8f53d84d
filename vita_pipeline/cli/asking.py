import typer


def coach(context: typer.Context) -> None:
    raise NotImplementedError


def read(context: typer.Context) -> None:
    raise NotImplementedError
