import pytest

from tests.support.web import Client
from vita_pipeline.home import Home
from vita_pipeline.safekeeping.backing_up import back_up, stream_backup
from vita_pipeline.safekeeping.last import last_backup
from vita_pipeline.safekeeping.restoring import restore_backup
from vita_pipeline.safekeeping.vault import open_vault
from vita_pipeline.web.site import Site


@pytest.fixture
def client(home):
    with Client(Site(home, is_tended=True)) as opened:
        yield opened


def test_the_page_tells_of_the_last_backup(home, client, tmp_path, monkeypatch):
    assert "None yet" in client.read("/safekeeping")
    monkeypatch.setenv("VITA_NOW", "2026-05-18T08:00:00Z")
    back_up(home, str(path := tmp_path / "<img src=x>.tar.gz"))
    words = client.read("/safekeeping")
    assert all(each in words for each in ("Today", "18 May 2026 at 08:00", str(path)))
    assert "<img" not in client.get("/safekeeping").text
    assert "not there now" not in words
    path.unlink()
    monkeypatch.setenv("VITA_NOW", "2026-07-01T08:00:00Z")
    words = client.read("/safekeeping")
    assert all(each in words for each in ("44 days ago", "Time for another", "not there now"))


def test_a_download_restores_and_counts_only_when_it_ended(home, client, tmp_path):
    (home.data / "a.csv").write_text("a")
    next(blocks := stream_backup(home))
    blocks.close()
    assert last_backup(home) is None
    response = client.press("/safekeeping/download")
    assert 'attachment; filename="vita-backup-' in response.headers["content-disposition"]
    (tmp_path / "b").write_bytes(response.content)
    restore_backup(tmp_path / "b", new := Home(tmp_path / "new"), ask=None)
    assert (new.data / "a.csv").read_text() == "a"
    assert "Sent to your browser" in client.read("/safekeeping")


def test_of_the_vault_it_shows_the_count_alone(home, client, passphrase):
    open_vault(home, lambda _: passphrase, may_make=True).add("zygomatic.txt", [b"x"])
    page = client.get("/safekeeping").text
    assert "1 item<" in page
    assert "zygomatic" not in page
    assert 'type="password"' not in page


def test_a_guest_gets_neither_page_nor_backup(home):
    with Client(Site(home, is_guest=True)) as guest:
        assert guest.get("/safekeeping").status_code == 403
        assert guest.press("/safekeeping/download").status_code == 403
