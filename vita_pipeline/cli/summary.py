"""An update's report in words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from vita_pipeline.cli.output import note, print_json, say
from vita_pipeline.measures.wording import counted
from vita_pipeline.review.wording import describe_results, describe_rows
from vita_pipeline.runner.report import ExportReport, FileReport, Refusal, Report

_REASONS_SHOWN = 3
_FILES_SHOWN = 5
_NEW_FILES_SHOWN = 100
_EXPORTS_SHOWN = 12


def print_report(report: Report, *, as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        for line in [*_report_lines(report.files), *_export_lines(report.exports)]:
            say(line)
        for name in report.removed:
            say(f"{name}\n  is gone from the home, and has left the record")
        if report.gained is not None and (report.exports or any(report.gained.values())):
            say(_gain_line(report.gained))
        if report.outranked_sets:
            say(
                f"Left out: {counted(report.outranked_sets, 'set')} of workouts that two sources "
                "logged. A workout's sets all come from one of them."
            )
    for refusal in report.failed:
        note(_refusal_line(refusal))
    for message in [*report.mistakes, *report.errors, *_view_messages(report), *report.training]:
        note(message)
    for refusal in report.model_failed:
        note(f"The second reading of {refusal.file}: {refusal.error}")
    for notice in report.critical:
        note(notice)
    if not as_json:
        say(_last_line(report))


def print_news(report: Report) -> None:
    """What an update has found on its way to a view."""
    if read := len(report.files) + len(report.exports):
        note(f"{counted(read, 'new file')} read first, {report.to_review} to review.")
    for line in [*(_refusal_line(each) for each in report.failed if each.is_new), *report.critical]:
        note(line)


def _refusal_line(refusal: Refusal) -> str:
    line = f"{'Not read' if refusal.is_new else 'Still not read'}: {refusal.file}: {refusal.error}"
    if refusal.is_unsettled:
        return f"{line} The answer is remembered."
    is_stuck = not refusal.is_new and refusal.file.startswith("data/")
    return f"{line} This ends when you delete the file." if is_stuck else line


def _view_messages(report: Report) -> list[str]:
    """What hits every view alike is said once."""
    views: dict[str, list[str]] = {}
    for built in report.views:
        for message in [*built.warnings, *built.errors]:
            views.setdefault(message, []).append(built.view)
    return [f"{', '.join(names)}: {message}" for message, names in views.items()]


def _report_lines(files: Sequence[FileReport]) -> list[str]:
    """Of very many files, those read without a doubt share a line, so that the others are seen."""
    # After an upgrade every file is read again, and only what it changed is news.
    news = [each for each in files if each.is_new or each.notices or len(files) <= _FILES_SHOWN]
    lines, plain = [], []
    for each in news:
        has_more = each.to_review or each.notices or each.duplicate_of or each.renamed_from
        if len(news) > _NEW_FILES_SHOWN and each.in_trends and not has_more:
            plain.append(each)
        else:
            lines += _file_lines(each)
    if plain:
        lines += [
            f"{counted(len(plain), 'report')} with nothing to review",
            f"  {sum(each.in_trends for each in plain):,} in trends, "
            f"{sum(each.unmapped for each in plain):,} kept unmapped",
        ]
    return lines


def _export_lines(exports: Sequence[ExportReport]) -> list[str]:
    """Of many files, only those with something to say stand alone."""
    is_few = len(exports) <= _EXPORTS_SHOWN
    alone = [each for each in exports if is_few or each.unread_rows or each.notices]
    lines = []
    for each in alone:
        if each.duplicate_of:
            lines += [each.file, f"  is a copy of {each.duplicate_of}, and adds nothing"]
            continue
        days = each.first if each.first == each.last else f"{each.first} to {each.last}"
        about = ", ".join(filter(None, [each.format, days]))
        lines += [each.file + (f" ({about})" if about else ""), f"  {describe_rows(each.rows)}"]
        if each.passed_over:
            kinds = (f"{kind} ({count:,})" for kind, count in each.passed_over.items())
            lines.append(f"  passed over: {', '.join(kinds)}")
        lines += [f"  {notice}" for notice in each.notices]
        lines += [f"  not read: {problem}" for problem in each.problems[:_REASONS_SHOWN]]
        if each.unread_rows > _REASONS_SHOWN:
            lines.append(f"  not read: and {each.unread_rows - _REASONS_SHOWN:,} more")
    formats = Counter(each.format or "No measurement" for each in exports if each not in alone)
    return lines + [f"{name}: {counted(files, 'file')}" for name, files in formats.items()]


def _gain_line(gained: Mapping[str, int]) -> str:
    more = {table: rows for table, rows in gained.items() if rows > 0}
    fewer = {table: -rows for table, rows in gained.items() if rows < 0}
    if not more and not fewer:
        return "The record has as many rows as before."
    parts = [
        f"{word} {describe_rows(rows)}"
        for word, rows in (("gained", more), ("lost", fewer))
        if rows
    ]
    return f"The record {' and '.join(parts)}."


def _file_lines(file: FileReport) -> list[str]:
    if file.duplicate_of:
        return [file.source_file, f"  is a copy of {file.duplicate_of}, and adds nothing"]
    if file.renamed_from:
        return [file.source_file, f"  is {file.renamed_from} under a new name"]
    about = ", ".join(str(part) for part in (file.document_date, file.lab_name) if part)
    lines = [
        file.source_file + (f" ({about})" if about else ""),
        f"  {describe_results(asdict(file))}",
    ]
    if file.trends:
        fed = (f"{path} ({counted(markers, 'marker')})" for path, markers in file.trends.items())
        lines.append(f"  fed {', '.join(fed)}")
    lines += [f"  changed: {notice}" for notice in file.notices]
    lines += [f"  review: {reason}" for reason in file.reasons[:_REASONS_SHOWN]]
    if len(file.reasons) > _REASONS_SHOWN:
        lines.append(f"  review: and {len(file.reasons) - _REASONS_SHOWN} more")
    return lines


def _last_line(report: Report) -> str:
    if report.files or report.exports:
        done = f"{counted(len(report.files) + len(report.exports), 'file')} processed"
    else:
        done = "No new file" if report.rebuilt or report.failed else "Nothing new"
        done = "The record is up to date" if report.corrections else done
    rebuilt = sum(view.is_written for view in report.views)
    parts = [
        done,
        *([f"{len(report.failed)} not read"] if report.failed else []),
        *([f"{counted(rebuilt, 'view')} rebuilt"] if rebuilt else []),
        f"{report.to_review} to review" + (" (`vita review`)" if report.to_review else ""),
        f"{counted(report.remaining, 'file')} remaining",
    ]
    return ", ".join(parts) + "."
