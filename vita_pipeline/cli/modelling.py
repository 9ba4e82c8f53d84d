import typer


def usage(context: typer.Context) -> None:
    raise NotImplementedError


def doctor(context: typer.Context) -> None:
    raise NotImplementedError
