import typer


def reply(context: typer.Context) -> None:
    raise NotImplementedError
