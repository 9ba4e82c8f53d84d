import typer


def verify(context: typer.Context) -> None:
    raise NotImplementedError
