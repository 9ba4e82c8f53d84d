import json
import re
from pathlib import Path

import pytest

from vita_pipeline.evidence import CitationError, bibliography, cite, page, topics
from vita_pipeline.markers import load_catalogue
from vita_pipeline.trends.indices.definitions import INDICES

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "bibliography.md"
CODE = ("vita_pipeline", "adapter", "assets", "resources", "sensors")
KEY = re.compile(r"\b[a-z]{3,}(?:19|20)\d\d[a-z]?\b")
CALL = re.compile(r"""\bcite\(\s*["']([^"']+)["']""")
DOI = re.compile(r"\b10\.\d{4,5}/[a-z0-9]", re.IGNORECASE)


def project_texts():
    files = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    files += (ROOT / "memory" / "prompts").glob("*.md")
    for package in CODE:
        for ending in ("py", "toml", "sql", "md"):
            files += (ROOT / package).rglob(f"*.{ending}")
    return {
        file.relative_to(ROOT).as_posix(): file.read_text("utf-8")
        for file in files
        if file not in (PAGE, page.FILE)
    }


def audit(texts, topic_keys):
    """A rule is code that names a key. The docs and the lookup itself make nothing reachable."""
    works, faults, reached = bibliography(), [], set(topic_keys)
    for name, text in texts.items():
        lines = text.splitlines()
        for number, line in enumerate(lines, 1):
            if DOI.search(line):
                faults.append(f"{name}:{number}: a DOI outside the bibliography")
            near = " ".join(lines[max(number - 2, 0) : number + 1])
            for key in {*KEY.findall(line), *CALL.findall(line)}:
                if key not in works:
                    faults.append(f"{name}:{number}: {key} is not in the bibliography")
                elif works[key].superseded_by and not re.search("(?i)supersede[ds]", near):
                    faults.append(f"{name}:{number}: {key} is superseded; say so beside it")
                if name.startswith(CODE) and not name.endswith("cli/citing.py"):
                    reached.add(key)
    for key in topic_keys:
        if key not in works or works[key].superseded_by:
            faults.append(f"a topic lists {key}, which is no current work")
    current = {key for key, work in works.items() if not work.superseded_by}
    return faults + [f"no rule or topic reaches {key}" for key in sorted(current - reached)]


def topic_keys():
    return {key for topic in topics().values() for key in topic.references}


@pytest.mark.slow
def test_every_citation_is_routed():
    texts = project_texts()
    assert "kanis1994" in texts["vita_pipeline/trends/body.py"]
    assert audit(texts, topic_keys()) == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("LIMIT = 3  # nobody2031", "nobody2031 is not in the bibliography"),
        ('cite("Bell 23")', "Bell 23 is not in the bibliography"),
        ('citations = ["acsm2009"]', "acsm2009 is superseded; say so beside it"),
        ("# doi:10.1000/invented", "a DOI outside the bibliography"),
        ('cite("acsm2009", superseded=True)', None),
    ],
)
def test_the_audit_finds_a_wrong_citation(text, fault):
    expected = [f"vita_pipeline/rule.py:1: {fault}"] if fault else []
    assert audit({"vita_pipeline/rule.py": text}, topic_keys()) == expected


def test_the_audit_finds_a_work_that_nothing_reaches():
    others = topic_keys() - {"bell2023"}
    assert audit({"docs/page.md": "bell2023"}, others) == ["no rule or topic reaches bell2023"]
    assert audit({"vita_pipeline/rule.py": "bell2023"}, others) == []
    assert audit({}, topic_keys() | {"friend2015"}) == [
        "a topic lists friend2015, which is no current work"
    ]


def test_the_file_is_coherent():
    works = bibliography().values()
    replaced = [work.supersedes for work in works if work.supersedes]
    assert len(replaced) == len(set(replaced))
    assert len({work.doi.lower() for work in works}) == len(works)
    assert not set(topics()) & set(bibliography())
    for work in works:
        assert KEY.fullmatch(work.key) and str(work.year) in work.key and DOI.match(work.doi)
        assert not work.supersedes or bibliography()[work.supersedes].year < work.year
        assert set(KEY.findall(f"{work.note} {work.caveat}")) <= set(bibliography())


def test_a_superseded_work_is_cited_only_on_purpose():
    assert cite("bell2023") == cite("bell2023", superseded=True)
    assert cite("bell2023") == "bell2023, doi:10.1186/s40798-023-00633-0"
    assert cite("acsm2009", superseded=True).endswith(", superseded by acsm2026")
    with pytest.raises(CitationError, match="superseded by acsm2026"):
        cite("acsm2009")
    with pytest.raises(CitationError, match="no work 'bell2032'"):
        cite("bell2032", superseded=True)


def test_the_page_is_made_from_the_file():
    text, advice = PAGE.read_text("utf-8"), f"Raise the file's revision, and run: {page.COMMAND}"
    assert page.file_hash() in text, advice
    assert text == page.render_page(), advice


def test_a_changed_file_needs_a_new_revision(tmp_path, monkeypatch):
    page.write_page(written := tmp_path / "page.md")
    old_hash, old_revision = page.file_hash(), page.revision()
    (tmp_path / "changed.toml").write_bytes(page.FILE.read_bytes() + b"# more")
    monkeypatch.setattr(page, "FILE", tmp_path / "changed.toml")
    with pytest.raises(SystemExit, match="Raise its revision"):
        page.write_page(written)
    monkeypatch.setattr(page, "revision", lambda: old_revision + 1)
    page.write_page(written)
    assert old_hash not in written.read_text("utf-8")


def test_the_command_finds_works_without_a_home(vita):
    def keys(*words):
        return [work["key"] for work in vita("cite", *words, "--json").json]

    assert "deload" in [topic["name"] for topic in vita("cite", "--json").json]
    assert keys("Deload") == ["bell2023", "rogerson2024"]
    assert keys("ricos", "2020") == ["ricos2020"]
    assert keys("sarcopenia") == ["ewgsop2019", "ewgsop2010"]
    assert keys("10.1093/ajcn/51.2.241") == ["mifflin1990"]
    assert "Superseded by acsm2026." in vita("cite", "ACSM2009").out
    assert vita("cite", "astrology").code == 1


def test_no_index_rests_on_a_superseded_work():
    superseded = {entry.supersedes for entry in bibliography().values()} - {None}
    assert superseded < set(bibliography())
    assert not superseded & {index.reference for index in INDICES}


def test_figures_and_inputs_name_markers_of_the_catalogue():
    named = {marker for entry in bibliography().values() for marker in entry.cvi_pct}
    named |= {marker for index in INDICES for marker in (*index.markers, index.printed_as)}
    assert named - set(load_catalogue().markers) == {None}
    assert not {index.id for index in INDICES} & set(load_catalogue().markers)


def test_the_facts_match_the_checked_references():
    path = ROOT.parent / "shared" / "reference" / "references.json"
    if not path.is_file():
        pytest.skip("the checked references are not beside this checkout")
    for checked in json.loads(path.read_bytes())["references"]:
        entry = bibliography()[checked["key"]]
        for field in ("title", "first_author", "year", "journal", "doi", "supersedes"):
            assert getattr(entry, field) == checked[field]
        assert entry.caveat or "caveat" not in checked
        figures = checked.get("cvi_pct") or checked.get("cvi_pct_provisional", {})
        assert set(entry.cvi_pct.values()) == set(figures.values())
        assert entry.vo2_deciles == checked.get("vo2_deciles", {})
