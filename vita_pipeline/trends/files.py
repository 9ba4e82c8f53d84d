"""Write the trend files, keeping what the person wrote in them."""

import hashlib
import re
from datetime import date
from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.home.files import decode_text, home_lock, remove_partial_files, write_atomically
from vita_pipeline.home.fingerprints import code_version, fingerprint, is_built, mark_built
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.store.generations import current_generation
from vita_pipeline.store.summary import trend_size
from vita_pipeline.trends.contents import IMAGING, render_contents, uses_profile
from vita_pipeline.trends.critical import is_recent, load_critical
from vita_pipeline.trends.imaging import SOURCE_LINE, load_studies
from vita_pipeline.trends.markdown import escape
from vita_pipeline.trends.series import BODY, FITNESS

TRENDS = {
    "metabolic": "Metabolic",
    "hormones": "Hormones",
    "blood-counts": "Blood counts",
    "other-labs": "Other labs",
    BODY: "Body composition",
    FITNESS: "Fitness",
    IMAGING: "Imaging",
}

NOTES_START = "<!-- notes:start -->"
NOTES_END = "<!-- notes:end -->"
_INTRODUCTION = "VITA rebuilds this file. What you write between the two notes marks is kept."
_SEAL = re.compile(r"<!-- generated:(\w+) -->")
# The day matters to a file only when a critical result ages, so the file lists their dates.
_CRITICAL_DAY = re.compile(r"\n<!-- critical:(\d{4}-\d\d-\d\d) -->")
_RESULT_ROWS = re.compile(r"\n\| Date \| Value \|.*\n.*((?:\n\| \d{4}-.*)++)")


def trend_path(home: Home, name: str) -> Path:
    return home.trends / f"{name}.md"


def trends_version() -> str:
    return code_version("trends", "evidence")


def is_trend_current(home: Home, name: str) -> bool:
    parts = _parts(_read(trend_path(home, name)) or "")
    return parts is not None and is_built(home, name, _inputs(home, name, parts[1]))


def write_trend(home: Home, name: str) -> None:
    with home_lock(home):
        if is_trend_current(home, name):
            return
        path, body = trend_path(home, name), _render(home, name)
        old = _read(path)
        parts = _parts(old or "")
        if old and old.strip() and (parts is None or not _is_sealed(parts[1])):
            # Written in outside the notes, or not by VITA at all.
            write_atomically(home.trends / "edited" / f"{name}-{fingerprint(old)[:8]}.md", old)
        head = f"# {TRENDS[name]}\n\n{_INTRODUCTION}\n\n"
        seal = f"<!-- generated:{_digest(head + body)} -->"
        notes = parts[0] if parts else _unclosed_notes(old or "")
        new = f"{head}{NOTES_START}{notes}{NOTES_END}\n{seal}\n\n{body}"
        if new != old:
            remove_partial_files(home.trends)
            write_atomically(path, new)
        mark_built(home, name, _inputs(home, name, f"{head}\n{seal}\n\n{body}"))


def count_rows(home: Home, name: str) -> int:
    """The results, or the studies, that the file holds now. A derived value is neither."""
    _, generated = _parts(_read(trend_path(home, name)) or "") or ("", "")
    if name == IMAGING:
        return generated.count(f"\n{SOURCE_LINE}")
    return sum(rows.count("\n") for rows in _RESULT_ROWS.findall(generated))


def expected_size(home: Home, name: str) -> tuple[int, int]:
    """The markers and the results, or studies, that the file should hold."""
    return (0, len(load_studies(home))) if name == IMAGING else trend_size(home, name)


def _render(home: Home, name: str) -> str:
    critical = [result for result in load_critical(home) if result.trend == name]
    today = load_settings(home).today()
    notices = [f"**{escape(each.notice)}**" for each in critical if is_recent(each.date, today)]
    marks = sorted({f"<!-- critical:{each.date} -->" for each in critical if each.date})
    return "\n\n".join([*notices, *render_contents(home, name), *marks]) + "\n"


def _inputs(home: Home, name: str, generated: str) -> str:
    generation = current_generation(home)
    return fingerprint(
        generation and generation.documents,
        trends_version(),
        _digest(generated),
        load_profile(home).model_dump(include={"birth_date", "sex"})
        if uses_profile(name)
        else None,
        [_is_recent(home, day) for day in _CRITICAL_DAY.findall(generated)],
    )


def _is_recent(home: Home, day: str) -> bool | None:
    try:
        return is_recent(date.fromisoformat(day), load_settings(home).today())
    except ValueError:  # edited by hand, which the digest notices
        return None


def _read(path: Path) -> str | None:
    try:
        return decode_text(path.read_bytes()).replace("\r\n", "\n")
    except FileNotFoundError:
        return None


def _parts(text: str) -> tuple[str, str] | None:
    """The person's notes and everything else; None if a mark is missing."""
    head, start, rest = text.partition(NOTES_START)
    notes, end, body = rest.rpartition(NOTES_END)
    return (notes, head + body) if start and end else None


def _unclosed_notes(text: str) -> str:
    """Where one of the two marks was deleted, the lines beside it still show the place."""
    seal = _SEAL.search(text)
    _, found, rest = text[: seal.start() if seal else 0].partition(_INTRODUCTION)
    notes = rest.replace(NOTES_START, "").replace(NOTES_END, "").strip()
    return f"\n{notes}\n" if found and notes else "\n\n"


def _is_sealed(generated: str) -> bool:
    seal = _SEAL.search(generated)
    rest = _SEAL.sub("", generated, count=1)
    # Files that an earlier VITA wrote have the second, slower digest.
    return seal is not None and (
        seal[1] == _digest(rest) or seal[1] == fingerprint("".join(rest.split()))
    )


def _digest(text: str) -> str:
    """Blind to spacing, which editors change on saving."""
    unspaced = text.encode(errors="replace").translate(None, b" \t\r\n")
    return hashlib.sha256(unspaced).hexdigest()[:16]
