import pytest

from tests.docs import manual

PAGES = [manual.ROOT / "README.md", *sorted((manual.ROOT / "docs").glob("*.md"))]
REFERENCE = (manual.ROOT / "docs" / "commands.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_commands_settings_and_links_exist(page):
    text = page.read_text("utf-8")
    faults = *manual.wrong_commands(text), *manual.wrong_settings(text), *manual.wrong_links(page)
    assert faults == ()


def test_the_reference_has_every_command_argument_and_option():
    assert list(manual.wrong_in_the_reference(REFERENCE)) == []


def test_every_setting_is_named_somewhere():
    texts = [page.read_text("utf-8") for page in PAGES]
    named = {(section, key) for text in texts for _, section, key in manual.settings_in(text)}
    spans = {code for text in texts for each in manual.passages(text) for code in each.code}
    every = {(section, key) for section, keys in manual.SETTINGS.items() for key in keys}
    assert {(section, key) for section, key in every - named if key not in spans} == set()


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("| `vita rebuild` |", "| |", "vita rebuild is missing"),
        ("`vita food void ID [--reason TEXT]`", "`vita food void ID`", "food void lacks --reason"),
        ("`vita food again ID [", "`vita food again [", "food again lacks an argument"),
        ("--writes\\|--no-writes", "--writes", "vita connect lacks --no-writes"),
        ("`--protein`, ", "", "vita food add lacks --protein"),
        ("`--energy`, ", "`--energy`, `--sleep`, ", "has no --sleep"),
    ],
)
def test_a_fault_in_the_reference_is_found(old, new, fault):
    assert old in REFERENCE
    assert fault in "\n".join(manual.wrong_in_the_reference(REFERENCE.replace(old, new)))


@pytest.mark.parametrize(
    "text",
    [
        "`vita mend`",
        "`vita goal finish NAME`",
        "`vita now --force`",
        "`vita view training status`",
        "```\nVITA_NOW=2026-01-01 ./run demo \\\n  --year 2\n```",
        "```\ncd x && vita --home x bord\n```",
        "| a |\n|---|\n| `vita session note\\|revue` |",
        "`model.enable`",
        "`VITA_MODLE__ENABLED=true`",
        "```toml\n[coach]\nmode = 'rules'\nbrief_time = 07:00:00\n```",
        "[a](gone.md)",
        "[a](#gone)",
        "![a](gone.png)",
    ],
)
def test_a_fault_in_a_page_is_found(text, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"# Here\n\n[fine](page.md#here), `vita trend ldl --json`\n\n{text}\n")
    text = page.read_text()
    faults = *manual.wrong_commands(text), *manual.wrong_settings(text), *manual.wrong_links(page)
    assert len(faults) == 1
