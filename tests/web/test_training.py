import codecs
import random
import re
from datetime import date, timedelta
from html import unescape

import pytest

from tests.support import gate
from tests.support.gate import MON, TUE, put
from tests.support.web import HOSTILE, words_of
from vita_pipeline.evidence import bibliography
from vita_pipeline.journal.training_log.lines import read_log
from vita_pipeline.ledger.meals import load_meals
from vita_pipeline.training.gate import deciding
from vita_pipeline.training.planning.logged import holds_in_force
from vita_pipeline.training.sessions.capture import load_notes
from vita_pipeline.training.sessions.listing import load_listed
from vita_pipeline.training.sessions.verdicts import load_cards
from vita_pipeline.web.pages.training.merging import merge

PAGES = ("/training", "/training/log", "/training/food", "/training/references")
LOG = "## 2026-05-16\n\n- Flag: knee clicks\n\n## 2026-05-17\n\n- Aside: café\n"


@pytest.fixture
def client(home, visit, monkeypatch):
    monkeypatch.setenv("VITA_NOW", gate.NOW)
    return visit(home)


def editor(page):
    """The log's form, as a browser sends it."""
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    fields["text"] = re.search(r'(?s)<textarea id="text"[^>]*>\n(.*?)</textarea>', page.text)[1]
    return {name: unescape(value).replace("\n", "\r\n") for name, value in fields.items()}


def save(client, form, old="", new="", add=""):
    text = (form["text"].replace(old, new) if old else form["text"]) + add
    return client.post("/training/log", data=form | {"text": text})


def correct(client, *change, at="", **more):
    return save(client, editor(client.get(f"/training/log{at}")), *change, **more)


def long_log(days):
    entries = (MON - timedelta(days=n) for n in range(days, 0, -1))
    return "".join(f"## {day}\n\n- Aside: day {day}\n\n" for day in entries)


def meals(home):
    return [each for each in load_meals(home, MON - timedelta(7), MON)[0] if not each.voided_at]


def test_an_empty_home_has_every_page_and_a_guest_no_form(home, client, visit):
    assert "Add an export" in client.read("/training")
    client.press("/training/food/add", words="Toast, 200 kcal")
    for address in PAGES:
        assert "Training" in client.read(address)
        assert (
            'method="post" action="/training/food'
            not in visit(home, is_guest=True).get(address).text
        )
    assert client.get("/training/session/garmin:1").status_code == 404
    assert "is no day" in words_of(client.get("/training?day=0001-01-01"))


@pytest.mark.slow
def test_the_week_and_its_cards_are_those_of_the_commands(demo, visit):
    client, first = visit(demo), date(2026, 7, 13)
    sessions = load_listed(demo, first, first + timedelta(days=6))
    page = client.get("/training?day=2026-07-16")
    assert "13 to 19 Jul 2026" in words_of(page)
    assert 'href="/training?day=2026-07-20"' in page.text
    cards = load_cards(demo, sessions)
    assert any(card.sets for card in cards)
    for card in cards:
        assert card.quality.summary.replace(", with no plan", "") in words_of(page)
        text = client.read(f"/training/session/{card.id}")
        facts = [e.text for e in (*card.records, *card.went_well, *card.worth_watching)]
        assert all(each in text for each in [*facts, *(e.done for e in card.sets if e.done)])

    lifted = next(card for card in cards if card.sets)
    words = f"Left knee hurt.\r\n{HOSTILE}"
    page = client.press("/training/note", session=lifted.id, text=words)
    assert "You noted pain" in words_of(page)
    assert "<img" not in page.text
    assert "/share/session/" in page.text
    assert words.replace("\r", "") in [e.text for e in load_notes(demo, first, lifted.date).entries]

    assert re.search(r"of [\d,]+ kcal", client.read("/training/food"))
    (demo.training / "holds.toml").write_text("[[hold")
    text = client.read("/training?day=2026-07-16")
    assert "holds.toml" in text
    assert cards[0].name in text


def test_a_proposal_is_no_plan_and_takes_a_note(home, client):
    planned, proposed = gate.propose(home, put(MON)), gate.propose(home, put(TUE, "Arms"))
    deciding.accept(home, [planned])
    assert "0 of 1 planned done · 1 proposed" in client.read("/training")
    assert client.press("/training/note", session=proposed, text=" ").status_code == 409
    page = client.press("/training/note", session=proposed, text="Bring chalk")
    assert "It is not in your plan" in words_of(page)
    assert "Bring chalk" in client.read(f"/training/session/{proposed}")


def test_an_edit_of_the_log_is_told_as_the_planner_understands_it(home, client):
    lines = "Hold: squat at 100 kg until 3 clean sessions\r\nCommit: book a scan by 2026-06-30"
    text = words_of(correct(client, add=lines))
    assert "is read as a hold on Squat (Barbell)" in text
    assert "is read as a commitment, due 2026-06-30" in text
    assert [(e.load, e.clean_sessions) for e in holds_in_force(home, MON)] == [(100, 3)]
    assert "on hold at 90 kg" in words_of(correct(client, "100 kg", "90 kg"))
    text = words_of(correct(client, "Commit: book a scan by 2026-06-30", "bench felt odd"))
    assert "“bench felt odd” is not understood" in text
    assert "No longer open: the commitment “book a scan”" in text
    assert "/training/log?line=2#text" in client.get("/training").text


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_the_log_keeps_its_encoding_and_line_endings(home, client, mark, encoding, ending):
    def stored(text):
        return mark + text.replace("\n", ending).encode(encoding)

    home.training_log.write_bytes(stored("\n" + LOG.rstrip()))
    assert "Nothing was changed" in words_of(correct(client))
    correct(client, "knee", "genou usé", add="Aside: more")
    expected = "\n" + LOG.replace("knee", "genou usé") + "Aside: more\n"
    assert home.training_log.read_bytes() == stored(expected)


def test_lines_that_were_not_edited_keep_their_bytes_in_a_mixed_log(home, client):
    rest = b"Aside: caf\xe9\r\n" + "Flag: hip\r\n".encode("utf-16-le")
    home.training_log.write_bytes(b"Flag: knee\n" + rest)
    correct(client, "knee", "膝", add="Flag: wrist")
    assert home.training_log.read_bytes() == "Flag: 膝\n".encode() + rest + b"Flag: wrist\n"
    assert [e.text for e in read_log(home).lines][1:] == ["Aside: café", "Flag: hip", "Flag: wrist"]


def test_a_log_that_changed_meanwhile_is_not_overwritten_and_can_be_merged(home, client):
    home.training_log.write_text(LOG)
    form = editor(client.get("/training/log"))
    home.training_log.write_text(meanwhile := f"{LOG}\n## 2026-05-18\n\n- Flag: new\n")
    page = save(client, form, "knee", "hip", add=f"- Aside: </textarea>{HOSTILE}\r\n")
    assert home.training_log.read_text() == meanwhile
    assert "Nothing was saved: the log changed" in words_of(page)
    assert "Added - Flag: new" in words_of(page)
    assert "<img" not in page.text
    save(client, editor(client.get(page.url)))
    mine = LOG.replace("knee", "hip") + f"- Aside: </textarea>{HOSTILE}\n"
    assert home.training_log.read_text() == mine + meanwhile.removeprefix(LOG)
    assert not list((home.cache / "log-drafts").iterdir())


def test_a_line_changed_on_both_sides_is_shown_in_both_versions(home, client):
    home.training_log.write_text(LOG)
    form = editor(client.get("/training/log"))
    home.training_log.write_text(LOG.replace("knee", "ankle"))
    page = save(client, form, "knee", "hip")
    assert "Both changed the same line" in words_of(page)
    assert "- Flag: hip clicks\r\n- Flag: ankle clicks\r\n" in editor(page)["text"]


def test_years_of_entries_are_edited_a_part_at_a_time(home, client):
    home.training_log.write_text(whole := long_log(800))
    page = client.get("/training/log")
    assert editor(page)["text"].count("## ") == 21
    starts = re.findall(r'<option value="(\d+)"', page.text)[::-1]
    parts = [editor(client.get(f"/training/log?line={line}")) for line in starts]
    assert "".join(each["text"] for each in parts) == whole.replace("\n", "\r\n")

    old = re.search(r"day \S+", parts[5]["text"])[0]
    home.training_log.write_text(whole := f"Aside: moves every line down\n{whole}")
    page = save(client, parts[5], old, "mended")
    assert "in another part of the log" in words_of(page)
    assert "mended" in editor(save(client, editor(page)))["text"]
    assert home.training_log.read_text() == whole.replace(old, "mended")


def test_a_linked_private_log_stays_so_and_a_newer_one_is_left_alone(home, client, tmp_path):
    (real := tmp_path / "kept.md").write_text(LOG)
    real.chmod(0o600)
    home.training_log.symlink_to(real)
    correct(client, "knee", "hip")
    assert (real.read_text(), real.stat().st_mode & 0o777) == (LOG.replace("knee", "hip"), 0o600)
    real.write_text("Log format 99.\n")
    assert "newer VITA" in words_of(correct(client, add="Flag: x"))
    assert real.read_text() == "Log format 99.\n"
    assert client.get("/training/log?draft=../../secrets/x").status_code == 422


def test_a_merge_loses_no_new_line_and_brings_back_no_deleted_one():
    chance, base = random.Random(7), [f"line {n}" for n in range(8)]

    def edited(by):
        options = ([[e], [e], [e], [], [f"{by} {e}"], [e, f"{by} {e}"]] for e in base)
        return [line for each in options for line in chance.choice(each)]

    for _ in range(300):
        mine, theirs = edited("my"), edited("their")
        merged, _ = merge(base, mine, theirs)
        assert sorted(merged) == sorted({*mine, *theirs} - {*base} | {*mine} & {*theirs})
        assert merge(base, mine, base) == merge(base, mine, mine) == (mine, False)


def test_a_meal_is_added_corrected_removed_and_brought_back(home, client):
    words = "Porridge, 380 kcal, 14 g protein"
    client.press("/training/food/add", words=words, fat_g="9,5", date=str(MON))
    page = client.press("/training/food/add", words=HOSTILE, kcal="1900 kJ")
    assert "<img" not in page.text
    assert "Energy 834 kcal Protein 14 + ? g" in words_of(page)
    form = {"words": words, "kcal": "380", "protein_g": "14", "fat_g": "9.5", "date": str(MON)}
    form["time"] = f"{meals(home)[0].time:%H:%M}"
    assert client.press("/training/food/1/fix", **form).status_code == 409
    client.press("/training/food/1/fix", **form | {"kcal": "400", "fat_g": ""})
    assert [(e.kcal, e.protein_g, e.fat_g) for e in meals(home)][1] == (400, 14, None)
    assert client.press("/training/food/1/fix", **form | {"kcal": "1"}).status_code == 409

    form |= {"kcal": "400", "fat_g": ""}
    client.press("/training/food/3/fix", **form | {"words": words.replace("Porridge", "Oats")})
    client.press("/training/food/2/void")
    assert [(e.words[:4], e.kcal) for e in meals(home)] == [("Oats", 400)]
    client.press("/training/food/2/again", restore="true")
    assert [each.kcal for each in meals(home)] == [400, 454.1]


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("words", " ", "Say what you ate"),
        ("kcal", "lots", "Energy: 'lots' is no amount"),
        ("fat_g", "-3", "Fat: '-3' is no amount"),
        ("time", "25:00", "no time of day"),
        ("date", "2026-05-19", "in the future"),
    ],
)
def test_a_mistyped_meal_is_refused_with_its_cause(home, client, field, text, cause):
    assert cause in words_of(client.press("/training/food/add", **{"words": "Toast", field: text}))
    assert not meals(home)


def test_in_kilojoules_a_correction_leaves_the_energy_exact_and_doubts_are_told(home, client):
    client.press("/training/food/add", words="Rice, 333.3 kcal", date="2026-05-17")
    with home.settings_file.open("a") as file:
        file.write('\n[food]\nenergy_unit = "kJ"\n')
    assert 'name="kcal" value="1395"' in client.get("/training/food?day=2026-05-17").text
    form = {"words": "Rice, 333.3 kcal", "kcal": "1395", "date": "2026-05-17", "fat_g": "90"}
    page = client.press("/training/food/1/fix", **form)
    assert [(e.kcal, e.time) for e in meals(home)] == [(333.3, None)]
    assert "It has 1,395 kJ, but the macros that it gives already make" in words_of(page)
    page = client.press("/training/food/add", words="2 x 250 kcal bars")
    assert "No amounts were taken from your words" in words_of(page)


def test_each_work_has_one_anchor(client):
    def anchors(query):
        return re.findall(r'<li id="(\w+)"', client.get(f"/training/references{query}").text)

    assert sorted(anchors("")) == sorted(bibliography())
    assert anchors("?q=bell2023") == ["bell2023"]
