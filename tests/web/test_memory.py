"""The memory's pages."""

from tests.support.remembering import edit, entity, episode, note, remember
from tests.support.web import HOSTILE


def test_an_empty_home(home, visit):
    client = visit(home)
    assert "Nothing is remembered yet" in client.read("/memory")
    for address in (
        "entities/topics/knee",
        "entities/x/..%2Fa",
        "episodes/2024-03-01",
        "episodes/x",
    ):
        assert client.get(f"/memory/{address}").status_code == 404


def test_from_a_name_to_a_day_and_back(home, visit):
    note(home, f"My coach Дмитрий says my knee hurts *a* {HOSTILE}", *["Knee again."] * 11)
    remember(home)
    edit(
        entity(home, "topics/knee"), "## Mentions", f"Since the **hill**. {HOSTILE}\n\n## Mentions"
    )
    edit(episode(home), "## In", "It rained.\n\n## In")
    client = visit(home)
    assert "Knee 12 mentions" in client.read("/memory")
    assert "/memory?until=2024-03-02" in client.get("/memory").text
    assert "Дмитрий says" in client.read("/memory?until=2024-03-02")
    knee, day = (
        client.get("/memory/entities/topics/knee"),
        client.get("/memory/episodes/2024-03-01"),
    )
    assert "<strong>hill</strong>" in knee.text
    assert 'href="/memory/episodes/2024-03-01"' in knee.text
    assert 'href="/memory/entities/topics/knee"' in day.text
    assert "It rained." in day.text
    assert "<img" not in knee.text + day.text
    assert f"*a* {HOSTILE}" in client.read("/memory/entities/people/дмитрий?page=x")


def test_a_file_that_cannot_be_read_is_named(home, visit):
    note(home, "My knee hurts. Started creatine.")
    remember(home)
    edit(entity(home, "topics/knee"), "vita:entity 1", "vita:entity 9")
    page = visit(home).read("/memory")
    assert "knee.md was written by a newer VITA" in page
    assert "Creatine 1 mention" in page
