"""Commands that make files for other people and programs."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from vita_pipeline.cli.output import Options, note, print_json, say
from vita_pipeline.cli.reading import with_record

_Units = Annotated[
    Literal["us", "si"] | None,
    typer.Option(case_sensitive=False, help="Of lab results. Else as in the settings."),
]
_Force = Annotated[bool, typer.Option("--force", help="Replace files that are there already.")]


def export(
    context: typer.Context,
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="Else a new folder under the home's exports/."),
    ] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option("--format", "-f", metavar="csv|parquet|fhir", help="Else all three."),
    ] = None,
    out: Annotated[Path | None, typer.Option("--out", "--output", "-o", hidden=True)] = None,
    force: _Force = False,
) -> None:
    """Write the whole record as CSV, Parquet and a FHIR bundle."""
    from vita_pipeline.home.settings import load_settings
    from vita_pipeline.sharing.exporting import FORMATS, export_files
    from vita_pipeline.sharing.saving import own_place, save

    if folder and str(folder).lower() in FORMATS and not formats:  # `vita export csv`
        folder, formats = None, [str(folder)]
    wanted = {word for each in formats or FORMATS for word in re.split(r"[,\s]+", each.lower())}
    if unknown := wanted - {*FORMATS, "all"}:
        raise typer.BadParameter(f"{min(unknown)!r} is no format. Choose csv, parquet or fhir.")
    folder = _one_place(folder, out)
    options: Options = context.obj
    home = with_record(options.home)
    files = export_files(home, FORMATS if "all" in wanted else wanted)
    folder = folder or own_place(home, f"vita-export-{load_settings(home).today()}")
    save(home, {folder / each.name: each.content for each in files}, may_replace=force)
    if options.as_json:
        print_json(
            [
                {"path": folder / f.name, "format": f.format, "table": f.table, "rows": f.rows}
                for f in files
            ]
        )
        return
    say(f"Wrote {len(files)} file{'s' * (len(files) > 1)} to {folder}")
    for name, rows in {each.table or each.name: each.rows for each in files}.items():
        say(f"  {name:18}{rows:>10,}")
    note("They hold your health record with its identifiers. `vita share` makes a copy without.")


def _one_place(given: Path | None, out: Path | None) -> Path | None:
    if given and out:
        raise typer.BadParameter("Give the place once.")
    place = given or out
    return place.expanduser().absolute() if place else None


def summary(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Else a new one in the home's exports/.")
    ] = None,
    name: Annotated[
        str, typer.Option(help="Your name, for the heading. VITA does not keep it.")
    ] = "",
    units: _Units = None,
    out: Annotated[Path | None, typer.Option("--out", "--output", "-o", hidden=True)] = None,
    force: _Force = False,
) -> None:
    """Write a summary for a doctor, as a PDF with charts, flags and sources."""
    from vita_pipeline.sharing.saving import own_place, save
    from vita_pipeline.sharing.summary.making import make_summary

    file = _one_place(file, out)
    options: Options = context.obj
    home = with_record(options.home)
    made = make_summary(home, name=name, units=units)
    if file is None:
        file = own_place(home, made.file_stem, ".pdf")
    elif file.is_dir():
        file /= f"{made.file_stem}.pdf"
    elif file.suffix.lower() != ".pdf":
        file = file.with_name(f"{file.name}.pdf")
    save(home, {file: made.content}, may_replace=force)
    if options.as_json:
        print_json({"path": file, "pages": made.pages})
    else:
        say(f"Wrote {file} ({made.pages} page{'s' * (made.pages > 1)})")


def share(
    context: typer.Context,
    what: Annotated[
        list[str],
        typer.Argument(
            metavar="[trend|view|session] NAME",
            help="A marker, a trend file, a view, or a session's id or day.",
        ),
    ],
    is_relative: Annotated[
        bool,
        typer.Option("--relative-dates", "--relative", help="Count days, and give no dates."),
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option("--out", "--output", "-o", metavar="FILE", help="Save it, as .md or .pdf."),
    ] = None,
    units: _Units = None,
    force: _Force = False,
) -> None:
    """Make a copy of a trend or a review without names, sources or notes."""
    from vita_pipeline.sharing.copies.making import KINDS, REMOVED, guess_kind, make_copy
    from vita_pipeline.sharing.page import as_markdown
    from vita_pipeline.sharing.saving import save

    if out and out.suffix.lower() not in (".md", ".txt", ".pdf"):
        raise typer.BadParameter(f"{out} must end in .md or .pdf.")
    options: Options = context.obj
    home, kind = with_record(options.home), KINDS.get(what[0].lower())
    name = " ".join(what[1:] if kind else what)
    if not name.strip() and kind != "session":
        raise typer.BadParameter("Say which, as in `vita share ldl` or `vita share week`.")
    kind = kind or guess_kind(home, name)
    copy = make_copy(home, kind, name, has_relative_dates=is_relative, units=units)
    text, file = as_markdown(copy.page), _one_place(None, out)
    if file and file.suffix.lower() == ".pdf":
        from vita_pipeline.sharing.paper.setting import as_pdf

        save(home, {file: as_pdf(copy.page).content}, may_replace=force)
    elif file:
        save(home, {file: text.encode()}, may_replace=force)
    if options.as_json:
        told = {"removed": REMOVED, "remains": copy.remains}
        print_json({"title": copy.page.title, "text": text, "path": file, **told})
        return
    say(f"Wrote {file}" if file else text)
    note(f"Left out: {REMOVED}.\nStill in it: {copy.remains}. Read it before you send it.")
