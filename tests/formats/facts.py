"""What a home must go on showing. A fixture keeps its own questions beside their answers."""

import json

# Columns that a later release may add, and VITA's own wording, are left out.
_TABLES = {
    "results": "date, marker_id, round(value, 6) AS value, unit, comparator, printed_value, "
    "printed_unit, round(ref_low, 6) AS low, round(ref_high, 6) AS high, source_file, page, "
    "corrected",
    "other_results": "date, value, text, unit, source_file",
    "imaging": "date, modality, impression, measurements_mm, source_file",
    "documents": "source_file, sha256, document_type, document_date",
    "review": "source_file, marker",
    "daily": "date, source, metric, round(value, 3) AS value",
    "activities": "date, start_utc, source, sport, round(duration_s) AS s, round(distance_m) AS m",
    "sets": "date, source, exercise_id, kind, reps, round(weight_kg, 3) AS kg",
    "glucose": "time, source, mg_dl, comparator",
}
_WORDING = {
    *("standing", "findings", "summary", "problem", "problems", "notes", "targets", "wording"),
    *("before", "after", "evidence", "citations", "status", "progress", "pace", "next_step"),
    *("open", "ended", "claims", "cost_usd", "origin"),
    *("steps", "content"),  # their hash stands for them
}
# Asked of the files as they were stored, and then once the record has been built from them.
AS_STORED = (
    ["board"],
    ["profile"],
    ["objective", "--all"],
    ["commitment", "--all"],
    ["checkin", "--list"],
    ["event", "list"],
    ["usage"],
    ["brief", "--date", "2026-05-11"],
    ["vault", "list"],
)
AS_BUILT = (
    *(["sql", f"SELECT {each} FROM {table} ORDER BY ALL"] for table, each in _TABLES.items()),
    ["food", "--date", "2026-05-11", "--all"],
    ["programme"],
    ["log"],
    ["goal"],
    ["goal", "--closed"],
)


def without_wording(content):
    if isinstance(content, dict):
        return {k: without_wording(v) for k, v in content.items() if k not in _WORDING}
    return list(map(without_wording, content)) if isinstance(content, list) else content


def as_far_as(found, expected):
    """`found` without the keys that were added since `expected` was frozen."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: as_far_as(found[key], each) for key, each in expected.items() if key in found}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(as_far_as, found, expected))
    return found


def to_lines(questions):
    """A row to a line, so that a change can be read."""
    parts = []
    for each in questions:
        answer = each["answer"]
        text = json.dumps(answer, ensure_ascii=False)
        if isinstance(answer, list) and answer:
            text = "[\n" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in answer) + "\n]"
        parts.append(f'{{"command": {json.dumps(each["command"])}, "answer": {text}}}')
    return "[\n" + ",\n".join(parts) + "\n]\n"
