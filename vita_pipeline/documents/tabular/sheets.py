"""Walk down each sheet, and list its values under the header in force."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from vita_pipeline.documents.labs.sections import specimen_in
from vita_pipeline.documents.language.dates import find_dates
from vita_pipeline.documents.language.vocabulary import phrases, plain_words
from vita_pipeline.documents.tabular.columns import is_foreign, is_summary, role_of
from vita_pipeline.documents.tabular.headers import (
    Header,
    Slot,
    infer_header,
    is_day,
    is_measured,
    read_header,
    split_title,
)
from vita_pipeline.documents.tabular.model import Cell, Entry, Listing, Row, Sheet
from vita_pipeline.documents.tabular.people import rival_sheets, stated_person
from vita_pipeline.markers import Catalogue, is_unit

_LOOKED_AHEAD = 25
# Our choice: a tolerance test has up to this many values of a marker a day, and a sensor more.
_MOST_A_DAY = 12
_MOST_QUOTED_CELLS, _MOST_QUOTED = 500, 5000  # cells, characters
_BLANKS = frozenset(("", "-", "--", "---", "–", "—", ".", "/"))
_REPORTED = "the table gives the day of the report, not of the sample"


def read_sheets(sheets: Sequence[Sheet], catalogue: Catalogue) -> Listing:
    texts = ["\n".join([*filter(None, [s.name]), *(row.text for row in s.rows)]) for s in sheets]
    listing = Listing("\f".join(texts))
    by_sheet = {}
    for sheet in filter(lambda sheet: sheet.rows, sheets):
        reader = _SheetReader(sheet, catalogue)
        own = reader.read()
        if _holds_lab_results(own, catalogue):
            for entry in own.entries:
                listing.add(entry)
            listing.problems += own.problems
            listing.notes += own.notes
            listing.titles += own.titles
            listing.labs |= own.labs
            by_sheet[sheet.name or ""] = own.entries
        elif len(sheets) > 1 and not own.entries and any(map(reader.looks_like_result, sheet.rows)):
            cause = "it names lab tests, but has no header that VITA can read"
            listing.unreadable(f"sheet {sheet.name}", cause, sheet.rows[0].text)
        elif sheet.name:
            listing.notes.append(f"Sheet {sheet.name} holds no lab results that VITA can read")
        listing.births += own.births
    listing.rival_sheets = rival_sheets(by_sheet, catalogue)
    return listing


def _holds_lab_results(listing: Listing, catalogue: Catalogue) -> bool:
    """A food diary names sodium too, and a glucose sensor's export has hundreds of values a day."""
    entries = listing.entries
    days = Counter(
        (e.name, next((d.text for _, _, d in find_dates(e.date_text)), "")) for e in entries
    )
    if not entries or max((n for (_, day), n in days.items() if day), default=0) > _MOST_A_DAY:
        return False
    if any(map(is_foreign, listing.titles)) and not any(e.reference.text for e in entries):
        units = {(e.name, e.unit) for e in entries if e.unit}
        return any(catalogue.identify(name, unit=unit, specimen=None) for name, unit in units)
    names = {entry.name for entry in entries}
    known = {name for name in names if catalogue.knows(name)}
    return (
        len(known) >= min(3, len(names) / 2)
        or any(entry.coded for entry in entries)
        or any(
            e.unit and is_unit(e.unit) and (e.name in known or e.reference.text) for e in entries
        )
    )


class _SheetReader:
    def __init__(self, sheet: Sheet, catalogue: Catalogue) -> None:
        self._sheet, self._catalogue, self._listing = sheet, catalogue, Listing()
        self._by_loinc = {m.loinc: m for m in catalogue.markers.values() if m.loinc}
        self._section = sheet.name if sheet.name and not is_day(sheet.name) else None
        self._date_text = sheet.name if sheet.name and any(find_dates(sheet.name)) else ""
        self._person: str | None = None

    def read(self) -> Listing:
        rows = self._sheet.rows
        tables: list[tuple[Header | None, list[Row]]] = [(None, [])]
        for index, row in enumerate(rows):
            below = rows[index + 1 : index + _LOOKED_AHEAD]
            last, body = tables[-1]
            is_caption = self._is_caption(row) and (
                last is None or "date" in last.shared or not last.slots[0].date_text
            )
            header = read_header(row, below, last, self._catalogue)
            if header and not (is_caption and self._has_header(below)):
                if last and last.row and not body:
                    tables[-1] = None, [last.row] if self._is_caption(last.row) else []
                tables.append((header, []))
            else:
                body.append(row)
        if len(tables) == 1:
            tables = [(infer_header([r for r in rows if len(r.cells) > 1], self._catalogue), rows)]
        for header, body in tables:
            if header:
                self._read_table(header, body)
                continue
            for row in body:
                if not self._read_remark(row) and self.looks_like_result(row):
                    self._unreadable(row, "it stands above the header")
        return self._listing

    def _has_header(self, rows: Sequence[Row]) -> bool:
        return any(
            read_header(row, rows[at + 1 :], None, self._catalogue)
            for at, row in enumerate(rows[:8])
        )

    def _is_caption(self, row: Row) -> bool:
        """`Date of birth | 1985-03-14`, as against a header with one day."""
        texts = [cell.text for cell in row.cells if cell.text]
        return [is_day(text) for text in texts] == [False, True] and role_of(texts[0]) != "name"

    def looks_like_result(self, row: Row) -> bool:
        names = (split_title(cell.text, self._catalogue).text for cell in row.cells)
        return any(is_measured(c.text) for c in row.cells) and any(
            map(self._catalogue.knows, names)
        )

    def _read_remark(self, row: Row) -> bool:
        """Takes in a title, a section or a captioned date. False if the row is none of them."""
        filled = [cell for cell in row.cells if cell.text]
        self._person = stated_person(row) or self._person
        text, after, is_dated = " ".join(cell.text for cell in filled), 0, False
        for start, end, printed in find_dates(text):
            caption = " ".join(plain_words(text[after:start])[-3:])
            label = next(reversed(phrases("date").within(caption)), None)
            if label == "born":
                self._listing.births.append(printed)
            elif (
                label in ("collected", "tested")
                or phrases("column", "date").meaning(caption)
                or (not caption and len(filled) == 1)
            ):
                self._date_text = printed.text
            elif self._listing.entries and label is None and len(filled) == 1:
                self._date_text = printed.text  # a section for each visit
            after, is_dated = end, is_dated or label is not None or len(filled) <= 2
        self._listing.titles.append(text if len(filled) > 1 or "/" in text else "")
        if len(filled) == 1 and not is_dated:
            self._section = text.lstrip("# ").rstrip(":")
        return is_dated or len(filled) == 1

    def _read_table(self, header: Header, rows: Sequence[Row]) -> None:
        self._listing.titles += [cell.text for cell in header.row.cells] if header.row else []
        shared = header.shared
        day_column = shared.get("date", shared.get("reported"))
        data = [row for row in rows if any(row.at(slot.column).text for slot in header.slots)]
        header.slots = [
            slot for slot in header.slots if not slot.name or self._is_marker(slot, data)
        ]
        days, names = _Ditto(data, day_column), _Ditto(data, shared.get("name"))
        for row in rows:
            day, name = row.at(day_column).text, row.at(shared.get("name")).text
            slots = [s for s in header.slots if row.at(s.column).text not in _BLANKS]
            if not slots:
                self._read_valueless(header, row, name)
                days.note(day)
                continue
            if is_summary(day) or (not day and day_column is not None and is_summary(name)):
                self._listing.notes.append(f"The summary in {self._place(row)} was not read")
                continue
            if self._read_detail_row(header, row):
                continue
            if self._is_caption(row) and not self._catalogue.knows(name) and self._read_remark(row):
                continue
            if row.fault:
                self._unreadable(row, row.fault)
                continue
            name, day = names.fill(name, day), days.fill(day, name)
            for slot in slots:
                self._add(header, slot, row, slot.name or name, slot.date_text or day, day_column)
        self._note_unread_columns(header, rows)

    def _is_marker(self, slot: Slot, rows: Sequence[Row]) -> bool:
        name = split_title(slot.name, self._catalogue).text
        return self._catalogue.knows(name) or any(is_measured(r.at(slot.column).text) for r in rows)

    def _read_valueless(self, header: Header, row: Row, name: str) -> None:
        filled = {column: cell.text for column, cell in enumerate(row.cells) if cell.text}
        is_long = len(header.slots) == 1 and not header.slots[0].date_text and bool(name)
        is_known = self._catalogue.knows(split_title(name, self._catalogue).text)
        if len(filled) == 1 and not is_known and self._is_run_together(row.text):
            self._unreadable(row, "its cells are not parted as the header's are")
        elif is_long and any(is_measured(t) for at, t in filled.items() if at not in header.used):
            self._unreadable(row, "its value is not in the column of results")
        elif is_long and len(filled) > 1:
            self._listing.add(Entry(self._place(row), self._line(row), name, Cell()))
        elif not is_known or specimen_in(name):
            self._read_remark(row)

    def _is_run_together(self, text: str) -> bool:
        """`Glucose 92 mg/dL` typed into one cell."""
        head = text.replace(";", " ").replace(",", " ").split()
        return any(
            is_measured(head[cut]) and self._catalogue.knows(" ".join(head[start:cut]))
            for start in (0, 1)
            for cut in range(start + 1, min(len(head), 6))
        )

    def _read_detail_row(self, header: Header, row: Row) -> bool:
        """With a column per marker, units and ranges have rows; with one per day, the lab has."""
        first = min(slot.column for slot in header.slots)
        label = " ".join(cell.text for cell in row.cells[:first]).strip()
        texts = [t for slot in header.slots if (t := row.at(slot.column).text) not in _BLANKS]
        if is_day(label) or self._catalogue.knows(split_title(label, self._catalogue).text):
            return False
        role = role_of(label) if label else None
        if all(is_unit(text.strip("()[]")) or text in ("kg", "lb") for text in texts):
            role = "unit" if not label or role == "unit" or header.slots[0].name else role
        if role is None:
            return False
        if header.slots[0].name:
            for slot in header.slots if role in ("unit", "range", "low", "high") else ():
                slot.stated[role] = row.at(slot.column)
            return role in ("unit", "range", "low", "high", "ignored", "panel", "loinc")
        if role == "unit" and not label:
            for slot in header.slots:
                slot.stated[role] = row.at(slot.column)
        return role in ("unit", "lab", "ignored") and not any(map(is_measured, texts))

    def _add(
        self, header: Header, slot: Slot, row: Row, title: str, day: str, day_column: int | None
    ) -> None:
        def detail(role: str) -> Cell:
            cell = row.at(slot.details.get(role, header.shared.get(role)))
            cell = cell if cell.text not in _BLANKS else slot.stated.get(role, Cell())
            return cell if cell.text not in _BLANKS else Cell()

        value, name = row.at(slot.column), split_title(title, self._catalogue)
        if not name.text:
            if header.row or is_measured(value.text):
                self._unreadable(row, f"{value.text} has no test name")
            return
        if header.row is None and not is_measured(value.text) and row is self._sheet.rows[0]:
            return  # titles in words that VITA does not know
        unit = detail("unit").text
        unit = unit[1:-1] if unit[:1] + unit[-1:] in ("()", "[]") else unit
        if is_measured(unit) and not is_unit(unit) and unit != "1":
            self._unreadable(row, f"{unit} stands where the unit belongs")
            return
        section = detail("panel").text or self._section
        entry = Entry(
            place=self._place(row),
            line=self._line(row),
            name=name.text,
            value=value._replace(text=detail("comparator").text.lstrip("=") + value.text),
            date_text=day or (self._date_text if day_column is None else ""),
            unit=unit or name.unit,
            reference=_reference(detail("range"), detail("low"), detail("high"), name.range_text),
            flag=detail("flag").text,
            panel=section,
            specimen=specimen_in(detail("specimen").text) or specimen_in(section or ""),
            method=detail("method").text or None,
            person=detail("person").text or self._person,
            coded=self._by_loinc.get(detail("loinc").text),
        )
        if unit and name.unit and plain_words(unit) != plain_words(name.unit) and name.unit != "%":
            entry.doubts.append(f"its name says {name.unit}, and its unit is {unit}")
        if "reported" in header.shared and "date" not in header.shared and not slot.date_text:
            entry.doubts.append(_REPORTED)
        self._listing.labs |= {detail("lab").text} - {""}
        self._listing.births += [printed for _, _, printed in find_dates(detail("born").text)]
        self._listing.add(entry)

    def _note_unread_columns(self, header: Header, rows: Sequence[Row]) -> None:
        used, unread = header.used, dict[int, list[Row]]()
        for row in rows:
            for column, cell in enumerate(row.cells):
                if column not in used and is_measured(cell.text) and not row.fault:
                    unread.setdefault(column, []).append(row)
        is_wide = any(slot.name or slot.date_text for slot in header.slots)
        for column, numbers in sorted(unread.items()):
            title = header.row.at(column).text if header.row else ""
            named = f"column {title or column + 1}"
            if is_wide and role_of(title) in (None, "value") and column > header.slots[0].column:
                cause = f"{named} has {len(numbers)} values, but no date or marker as its title"
                self._unreadable(numbers[0], cause)
            elif role_of(title) == "value":
                self._unreadable(numbers[0], f"a second {named} was not read; give it a sheet")
            else:
                self._listing.notes.append(f"The numbers in {named} were not read as results")

    def _place(self, row: Row) -> str:
        return (
            f"sheet {self._sheet.name}, row {row.number}"
            if self._sheet.name
            else f"row {row.number}"
        )

    def _line(self, row: Row) -> str:
        """Each value of a row quotes it, so a vast row is cut."""
        shown = row._replace(cells=row.cells[:_MOST_QUOTED_CELLS])
        return f"{self._place(row)}: {shown.text[:_MOST_QUOTED]}"

    def _unreadable(self, row: Row, cause: str) -> None:
        self._listing.unreadable(self._place(row), cause, self._line(row))


class _Ditto:
    """A column that is written once for each group of rows, or merged over it."""

    def __init__(self, rows: Sequence[Row], column: int | None) -> None:
        texts = [row.at(column).text for row in rows]
        # Where the person repeats a text, an empty cell is a gap and no ditto.
        self._is_grouped = not any(one and one == other for one, other in pairwise(texts))
        self._text, self._members = "", set[str]()

    def note(self, text: str) -> None:
        if is_day(text):
            self._text, self._members = text, set()

    def fill(self, text: str, member: str) -> str:
        """`member` is what tells this row from the others of its group."""
        if text:
            self._text, self._members = text, {member}
        elif not self._is_grouped or not member or member in self._members:
            self._text = ""
        self._members.add(member)
        return self._text


def _reference(whole: Cell, low: Cell, high: Cell, in_name: str | None) -> Cell:
    limits = [cell for cell in (low, high) if cell.text]
    if whole.text or not limits:
        return whole if whole.text else Cell(in_name or "")
    if len(limits) == 2:
        text = f"{low.text} - {high.text}"
    else:
        sign = "" if limits[0].text[0] in "<>≤≥" else ">= " if low.text else "<= "
        text = sign + limits[0].text
    return Cell(text, all(cell.is_number for cell in limits), low.fault or high.fault)
