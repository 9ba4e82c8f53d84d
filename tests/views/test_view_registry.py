import json
from datetime import datetime

import pytest

from tests.support.exports import dexcom, garmin_day
from tests.support.pdfs import glucose_report
from tests.support.views import record, register
from tests.support.wearables import fill
from vita_pipeline.home import VitaError
from vita_pipeline.views.building import build_view
from vita_pipeline.views.freshness import read_view
from vita_pipeline.views.globs import pattern_of
from vita_pipeline.views.registry import load_registry
from vita_pipeline.wearables.records import Activity, Records, Set

SESSIONS = ("garmin", "1", "running"), ("strong", "a", "strength")


def test_the_nine_views_and_their_order(home):
    views = load_registry(home).views
    assert {name: (view.staleness_days, view.priority) for name, view in views.items()} == {
        "health-snapshot": (1, "high"),
        "training-status": (1, "medium"),
        "current-status": (0.5, "high"),
        "goal-progress": (1, "medium"),
        "week-summary": (1, "medium"),
        "identity-snapshot": (7, "low"),
        "ceo-scorecard": (7, "high"),
        "hormone-history": (30, "low"),
        "body-composition-trend": (7, "medium"),
    }
    urgent = ["health-snapshot", "training-status", "goal-progress", "current-status"]
    assert list(views)[:5] == [*urgent, "ceo-scorecard"]
    assert [view.priority for view in views.values()][-2:] == ["low", "low"]


def test_a_planned_view_is_not_built(home):
    with pytest.raises(VitaError, match="only planned"):
        build_view(home, load_registry(home).planned[0])


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"path": "../outside.md"}, "no path inside the home"),
        ({"path": "vita.toml"}, r"\.md file in memory/views"),
        ({"path": "memory/views/week-summary.md"}, "share a name or a path"),
        ({"prompt": "secrets/key"}, "must be a file in memory/prompts"),
        ({"dependencies": ["/etc/*"]}, "no path inside the home"),
        ({"dependencies": ["week-sumary"]}, "no view that is built"),
        ({"dependencies": ["mine"]}, "mine → mine"),
        ({"dependencies": [3]}, "list of texts"),
        ({"dependecies": []}, "write 'dependencies'"),
        ({"staleness_days": "soon"}, "number above 0"),
        ({"staleness_days": float("nan")}, "number above 0"),
        ({"priority": "urgent"}, "high, medium or low"),
    ],
)
def test_a_mistake_is_named_with_its_line(home, entry, cause):
    register(home, "mine", **entry)
    lines = (home.meta / "view-registry.json").read_text().splitlines()
    line = next(n for n, text in enumerate(lines, start=1) if '"mine": ' in text)
    with pytest.raises(VitaError, match=rf"view-registry\.json, line {line}: .*{cause}"):
        load_registry(home)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_reads_the_same_as_an_editor_saves_it(home, encoding):
    file, before = home.meta / "view-registry.json", load_registry(home)
    file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    assert load_registry(home) == before


def test_a_newer_format_is_refused(home):
    (home.meta / "view-registry.json").write_text(json.dumps({"version": 2, "views": {}}))
    with pytest.raises(VitaError, match="newer VITA"):
        load_registry(home)


@pytest.mark.parametrize(
    ("glob", "matched", "other"),
    [
        ("data/cgm/**", "data/cgm/a/b.csv", "data/cgm2/b.csv"),
        ("data/cgm", "data/cgm/b.csv", "data/cgm2/b.csv"),
        ("data/**/*.json", "data/a.json", "data/a.jsonl"),
        ("trends/*.md", "trends/a.md", "trends/edited/a.md"),
        ("trends/{hormones,meta*}.md", "trends/metabolic.md", "trends/fitness.md"),
        ("notes/202[4-5]-??.md", "notes/2025-01.md", "notes/2026-01.md"),
    ],
)
def test_globs(glob, matched, other):
    assert pattern_of(glob).fullmatch(matched)
    assert not pattern_of(glob).fullmatch(other)


@pytest.mark.slow
def test_an_entry_and_a_prompt_make_a_view(home, drop, monkeypatch):
    monkeypatch.setenv("VITA_NOW", "2026-03-10T12:00:00Z")
    drop("a.pdf", glucose_report(92, "01/15/2026"))
    (home.data / "cgm.csv").write_text(dexcom("2026-03-10"))
    (home.data / "day.json").write_text(garmin_day("2026-03-10", steps=8765))
    (home.root / "notes").mkdir()
    (home.root / "notes" / "diet.md").write_text("Oats <img src=x> at seven")
    globs = ["data/cgm/*", "memory/sources/**", "notes", "training-status"]
    register(home, "sugar", dependencies=globs)
    record(home)
    for name in ("training-status", "sugar"):
        assert build_view(home, name).errors == []
    view = read_view(home, "sugar")
    assert (view.state, str(view.data_as_of)) == ("ok", "2026-03-10")
    for part in ("## Training status", "92 mg/dL", "mean 112 mg/dL", "\n    Oats <img src=x>"):
        assert part in view.text
    assert "8,765" not in view.text
    (home.root / "notes" / "more.md").write_text("Rye")
    assert read_view(home, "sugar").changed == ["notes"]


def test_a_view_of_a_lifting_log_shows_its_lifts_and_a_glob_without_a_match(home):
    start = datetime.fromisoformat("2026-03-10T07:00")
    run, lifting = (Activity(*named, start, None, sport, 1800) for *named, sport in SESSIONS)
    squat = Set("strong", "a", 1, "Squat (Barbell)", "work", 5, 100)
    fill(home, Records("", "garmin", activities=[run]))
    fill(home, Records("", "lifting", activities=[lifting], sets=[squat]))
    register(home, "lifts", dependencies=["data/lifting/**", "data/cmg/**"])
    assert build_view(home, "lifts").errors == []
    text = read_view(home, "lifts").text
    assert ("Squat (Barbell) 100 kg × 5" in text, "running" in text) == (True, False)
    assert "No file matches: data/cmg/" in text


@pytest.mark.slow
def test_no_glob_reaches_a_secret(home, tmp_path):
    home.secrets.mkdir()
    for file in (home.secrets / "key.json", home.root / ".env.txt", tmp_path / "outside.txt"):
        file.write_text("hunter2")
    (home.root / "out.txt").symlink_to(tmp_path / "outside.txt")
    (home.root / "in.txt").symlink_to(home.secrets / "key.json")
    (home.root / "note.txt").write_text("shown")
    register(home, "all", dependencies=["**", "secrets/key.json", ".env.txt"])
    record(home)
    build_view(home, "all")
    view = read_view(home, "all")
    assert ("shown" in view.text, "hunter2" in view.text, view.changed) == (True, False, [])
