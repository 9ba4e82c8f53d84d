import typer

notify = typer.Typer()


@notify.command()
def test() -> None:
    raise NotImplementedError
