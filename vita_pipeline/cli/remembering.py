import typer


def log(context: typer.Context) -> None:
    raise NotImplementedError
