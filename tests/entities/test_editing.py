"""What a person does to the files stays done."""

import codecs
import shutil

import pytest

from tests.support.remembering import delete_line, edit, entity, episode, files, note, remember
from vita_pipeline.home import VitaError
from vita_pipeline.recall.entities.consolidating import consolidate
from vita_pipeline.recall.entities.seeding import seed

ONE, TWO, NEW = "My left knee hurts.", "Knee is better.", "Knee again."


@pytest.fixture
def knee(home):
    note(home, ONE, TWO)
    assert remember(home) == {"Knee": [TWO, ONE]}
    return entity(home, "topics/knee")


@pytest.fixture
def month(home, knee):
    return home.checkins / "2024-03.toml"


def test_the_file(knee):
    assert knee.read_text().startswith("# Knee\n\nAliases: left knee\n")
    assert knee.read_text().endswith(f"- 2024-03-01, Check-in: {ONE} `checkins/2024-03.toml`\n")


@pytest.mark.parametrize(
    ("bom", "encoding", "ending"),
    [
        (b"", "utf-8", "\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\r\n"),
    ],
)
def test_prose_stays_however_it_was_saved(home, knee, bom, encoding, ending):
    text = knee.read_text().replace("## Mentions", "Since Málaga.\n\n## Mentions")
    text += "  That was the hill.\n\n## Plan\n\nRest.\n"
    knee.write_bytes(bom + text.replace("\n", ending).encode(encoding))
    note(home, NEW, day=5)
    note(home, "Knee, earlier.", day=-5)
    assert remember(home) == {"Knee": [NEW, TWO, ONE, "Knee, earlier."]}
    text = text.replace(
        "- 2024-03-02", f"- 2024-03-06, Check-in: {NEW} `checkins/2024-03.toml`\n- 2024-03-02"
    )
    text = text.replace(
        "hill.\n", "hill.\n- 2024-02-25, Check-in: Knee, earlier. `checkins/2024-02.toml`\n"
    )
    assert knee.read_bytes() == bom + text.replace("\n", ending).encode(encoding)


def test_a_formatter_is_no_edit(home, knee, month):
    edit(knee, "- 2024", "*   2024")
    edit(month, "better", "worse")
    assert remember(home) == {"Knee": ["Knee is worse.", ONE]}


def test_edited_and_deleted_mentions(home, knee, month):
    edit(knee, "is better.", "is MUCH better.")
    delete_line(knee, "hurts")
    note(home, NEW, day=5)
    assert remember(home) == {"Knee": [NEW, "Knee is MUCH better."]}
    month.rename(month.with_name("march.toml"))
    assert remember(home) == {"Knee": [NEW, "Knee is MUCH better."]}
    assert "march.toml" in knee.read_text()


def test_a_corrected_source_changes_its_mention_and_alias(home, knee, month):
    edit(month, "left", "right")
    assert remember(home) == {"Knee": [TWO, "My right knee hurts."]}
    assert "left" not in knee.read_text() + episode(home).read_text()


def test_a_removed_source_takes_only_untouched_files(home, knee, month):
    note(home, "Started creatine.", day=3)
    remember(home)
    edit(knee, "## Mentions", "Mine.\n## Mentions")
    edit(episode(home, 1), "## In", "Mine too.\n\n## In")
    month.unlink()
    assert remember(home) == {"Knee": []}
    assert not episode(home).exists()
    assert TWO not in episode(home, 1).read_text()
    assert "Mine too." in episode(home, 1).read_text()
    note(home, "Started creatine.", day=3)
    assert "Creatine" in remember(home)


def test_a_mistyped_source_loses_nothing(home, knee, month, vita):
    before = files(home)
    edit(month, f'{ONE}"', ONE)
    outcome = vita("memory", "consolidate")
    assert (outcome.code, "checkins/2024-03.toml" in outcome.err) == (1, True)
    assert files(home)[knee] == before[knee]
    assert ONE in episode(home).read_text()
    edit(month, ONE, f'{ONE}"')
    remember(home)
    assert files(home) == before


def test_aliases_added_and_taken_out(home, knee):
    note(home, "The old hinge creaks.", "膝が痛い", day=3)
    edit(knee, "Aliases: left knee", "aliases: Old Hinge, 膝")
    assert remember(home) == {"Knee": ["膝が痛い", "The old hinge creaks.", TWO]}
    assert "aliases: Old Hinge, 膝\n" in knee.read_text()


def test_a_file_of_ones_own(home, knee):
    note(home, "Tea with noor.", "Back at the Shed.", day=3)
    entity(home, "people/noor").parent.mkdir()
    entity(home, "people/noor").write_text("")
    entity(home, "topics/gym").write_text("# My gym\nAliases: the shed")
    entity(home, "topics/back").write_text("# Back\n")
    assert remember(home) == {
        "Noor": ["Tea with noor."], "My gym": ["Back at the Shed."], "Back": [], "Knee": [TWO, ONE]
    }  # fmt: skip


def test_a_deleted_file_stays_so_until_it_is_made_again(home, knee):
    knee.unlink()
    note(home, NEW, day=5)
    seed(home)
    assert remember(home) == {}
    shutil.rmtree(home.cache)
    assert remember(home) == {}
    assert "About" not in episode(home).read_text()
    knee.write_text("# Knee\n")
    assert remember(home) == {"Knee": [NEW, TWO, ONE]}


def test_a_renamed_and_retitled_file(home, knee):
    delete_line(knee, TWO)
    edit(knee, "# Knee", "# Rehab")
    entity(home, "projects/x").parent.mkdir()
    knee.rename(entity(home, "projects/rehab"))
    note(home, NEW, day=5)
    assert remember(home) == {"Rehab": [NEW, ONE]}
    assert "About: Rehab" in episode(home).read_text()


@pytest.mark.parametrize("way", ["whole", "lines", "alias"])
def test_merged_files(home, knee, way):
    note(home, "Shin is sore.", day=3)
    remember(home)
    shin = entity(home, "topics/shin")
    carried = {"whole": shin.read_text(), "lines": shin.read_text().splitlines()[-1], "alias": ""}
    knee.write_text(knee.read_text() + carried[way])
    if way == "alias":
        edit(knee, "Aliases: ", "Aliases: Shin, ")
    shin.unlink()
    note(home, "Shin splints again.", day=5)
    assert remember(home) == {"Knee": ["Shin splints again.", "Shin is sore.", TWO, ONE]}


def test_episodes_keep_edits(home, knee):
    edit(episode(home), "hurts.", "hurts (it rained).")
    episode(home, 1).unlink()
    note(home, "Started creatine.", "More.")
    remember(home)
    text = episode(home).read_text()
    assert (text.count("hurts"), "(it rained)" in text) == (1, True)
    assert "About: Creatine · Knee\n" in text
    assert not episode(home, 1).exists()


def test_deleting_the_folders_starts_afresh(home, knee):
    before = files(home)
    knee.unlink()
    remember(home)
    shutil.rmtree(knee.parents[1])
    shutil.rmtree(episode(home).parent)
    remember(home)
    assert files(home) == before


def test_a_run_that_was_killed_before_its_list_was_saved(home, knee):
    written = {path: content for path, content in files(home).items() if path.suffix == ".json"}
    note(home, NEW, "Started creatine.", day=5)
    whole = remember(home)
    for path, content in written.items():
        path.write_bytes(content)
    assert remember(home) == whole


@pytest.mark.parametrize(("text", "said"), [("{", "damaged"), ('{"version": 9}', "newer")])
def test_a_list_that_cannot_be_read_changes_nothing(home, knee, text, said):
    (knee.parents[1] / "_written.json").write_text(text)
    before = files(home)
    with pytest.raises(VitaError, match=said):
        consolidate(home)
    assert files(home) == before


def test_links_into_private_folders_are_not_followed(home, knee):
    secret = home.root / "vault" / "a.toml"
    secret.parent.mkdir(exist_ok=True)
    secret.write_text(text := '[[checkin]]\ndate = 2024-01-01\ntext = "Saw Dr. Hidden"\n')
    (home.checkins / "2024-01.toml").symlink_to(secret)
    knee.unlink()
    knee.symlink_to(secret)
    note(home, NEW, day=5)
    assert len(consolidate(home).problems) == 2
    assert secret.read_text() == text
    assert [path for path, content in files(home).items() if b"Hidden" in content] == [knee]


def test_spaces_that_do_not_break_lose_no_mention(home, knee):
    edit(knee, "- 2024-03-01, Check-in: ", "-\u00a02024-03-01,\u00a0Check-in:\u00a0")
    assert remember(home) == {"Knee": [TWO, ONE]}
