from datetime import date, time

import pytest

from tests.support import vendors
from tests.support.web import words_of
from vita_pipeline.home.settings import load_settings
from vita_pipeline.journal.profile import load_profile
from vita_pipeline.provider.connecting import connect_any_simulator
from vita_pipeline.provider.switch import enabled_providers

UNITS = {
    "timezone": "Europe/Berlin",
    "weight_unit": "lb",
    "distance_unit": "mi",
    "lab_units": "si",
    "brief_at": "06:30",
}


def test_an_empty_home_is_set_up_from_its_first_page(home, visit):
    home.settings_file.write_text("# mine\n" + home.settings_file.read_text())
    client = visit(home)
    assert "Nothing. VITA opens no connection" in client.read("/")
    client.press("/settings/profile", birth_date="1985-03-14", sex="female", height="5 ft 6 in")
    assert client.press("/settings/units", **UNITS, back="/").url.path == "/"
    profile, settings = load_profile(home), load_settings(home)
    assert (profile.birth_date, profile.sex, profile.height_cm) == (
        date(1985, 3, 14),
        "female",
        167.6,
    )
    assert (settings.zone().key, settings.coach.brief_at) == ("Europe/Berlin", time(6, 30))
    assert (settings.person.weight_unit, settings.person.lab_units) == ("lb", "si")
    assert home.settings_file.read_text().startswith("# mine\n")
    client.press("/settings/profile", birth_date="", sex="", height="170cm")
    assert (load_profile(home).birth_date, load_profile(home).height_cm) == (None, 170)


@pytest.mark.parametrize(
    ("address", "fields", "cause"),
    [
        ("/settings/profile", {"sex": "male", "height": "70"}, "does not settle a height"),
        ("/settings/profile", {"birth_date": "2999-01-01"}, "birth_date"),
        ("/settings/units", {**UNITS, "timezone": "Mars/Base"}, "Mars/Base"),
        ("/settings/model", {"use": "always"}, "use"),
        ("/settings/connect/hevy", {"key": " "}, "Paste the key"),
        ("/settings/writes/hevy", {"on": "true"}, "not connected"),
    ],
)
def test_a_mistake_is_named_and_saves_nothing(home, visit, address, fields, cause):
    before = home.settings_file.read_text()
    response = visit(home).press(address, **fields)
    assert 400 <= response.status_code < 500 and cause in words_of(response)
    assert home.settings_file.read_text() == before
    assert not home.profile_file.exists() and not enabled_providers(home)


def test_the_model_is_on_only_by_choice_and_the_page_says_where_things_go(home, visit, monkeypatch):
    client = visit(home)
    client.press("/settings/units", **UNITS)
    assert not load_settings(home).model.enabled
    page = words_of(client.press("/settings/model", use="pipeline"))
    assert (load_settings(home).model.enabled, load_settings(home).coach.mode) == (True, "pipeline")
    assert (
        "To api.anthropic.com:" in page and "No key" in page and "opens no connection" not in page
    )
    assert "opens no connection" in words_of(client.press("/settings/model", use="off"))
    monkeypatch.setenv("VITA_MODEL__ENABLED", "true")
    assert "VITA_MODEL__ENABLED decides" in words_of(client.press("/settings/model", use="off"))


@pytest.mark.slow
def test_a_key_connects_and_is_never_shown(home, visit, monkeypatch):
    client = visit(home)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(client.site.chores, "start", (started := []).append)
    with vendors.serving(vendors.Hevy()) as address:
        for name in vendors.VARIABLES:
            monkeypatch.setenv(name, address)
        refused = client.press("/settings/connect/hevy", key="a-wrong-key")
        page = client.press("/settings/connect/hevy", key=f" {vendors.KEY}\n")
    assert refused.status_code == 409 and "a-wrong-key" not in refused.text
    assert "To Hevy: your key" in words_of(page) and vendors.KEY not in page.text
    assert started == ["sync"]
    assert "opens no connection" in words_of(client.press("/settings/disconnect/hevy"))


def test_writes_are_switched(home, visit):
    connect_any_simulator(home)
    client = visit(home)
    assert "Gets what you accept" in words_of(client.press("/settings/writes/simulator", on="True"))
    assert enabled_providers(home) == ["simulator"]
    client.press("/settings/writes/simulator", on="False")
    assert enabled_providers(home) == []


def test_a_mistake_in_the_settings_file_is_named_and_left_alone(home, visit):
    home.settings_file.write_text("[person\n")
    client = visit(home)
    assert "vita.toml" in words_of(client.get("/"))
    assert "vita.toml" in words_of(client.press("/settings/units", **UNITS))
    assert home.settings_file.read_text() == "[person\n"
