import typer


def brief(context: typer.Context) -> None:
    raise NotImplementedError
