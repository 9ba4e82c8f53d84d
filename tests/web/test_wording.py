"""What commands say, as pages say it."""

import pytest

from tests.support import exports
from tests.support.desk import Desk
from tests.support.pdfs import glucose_report
from vita_pipeline.web.pages.wording import for_a_page


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("It was 5 on 2026-03-04 (today).", "It was 5 on 4 Mar 2026 (today)."),
        ("From 2026-12-28 to 2027-01-03.", "From 28 Dec 2026 to 3 Jan 2027."),
        ("On 2026-03-04: 1.5 mg.", "On 4 Mar 2026: 1.5 mg."),
        ("Add a report with `vita add`.", "Add a report under Documents."),
        ("2 to accept or reject (`vita board`): a", "2 to accept or reject: a"),
    ],
)
def test_days_are_in_letters_and_a_command_gives_way_to_its_page(text, shown):
    assert for_a_page(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "Measured, 2026-03-04 Resting test.pdf, p. 1",
        "In labs/2026-03-04 and notes-2026-03-04",
        "Your note “sore since 2026-03-04”",
        "`vita food --date 2026-03-04` lists them, and `vita goal add` sets one.",
        "Sample 2026-13-45",
    ],
)
def test_names_quotes_and_commands_with_no_page_stay(text):
    assert for_a_page(text) == text


@pytest.mark.slow
def test_files_that_were_not_read_are_pointed_to_and_not_told_as_a_failure(home, visit):
    client = visit(home)
    strong = exports.strong(("2024-05-01", 100)).encode()
    Desk.send(client, {"strong.csv": strong, "Annual.pdf": glucose_report()})
    client.settle()
    assert "--weight-unit" in client.site.chores.failures["update-trends"]
    page = client.get("/trends").text
    assert 'href="/documents#needs"' in page
    assert not [e for e in ("--weight-unit", "Building the record", "notice refused") if e in page]
    page = client.get("/documents").text
    assert 'id="needs"' in page and 'action="/dismiss"' not in page


@pytest.mark.slow
@pytest.mark.parametrize("address", ["/trends", "/documents"])
@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        ("Reading files: 1 of 2\nNot read: a.pdf: cut\nThe disk is full.", "The disk is full."),
        ("Reading files: 1 of 2", "The work was cut short."),
    ],
)
def test_any_other_fault_of_an_update_shows_everywhere(home, visit, address, printed, shown):
    client = visit(home)
    client.site.chores.failures["update-trends"] = printed
    said = client.read(address)
    assert shown in said and "Reading files" not in said
