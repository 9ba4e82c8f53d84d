import pytest

from tests.support.mornings import day


@pytest.fixture(autouse=True)
def at(_own_environment, monkeypatch):
    def pin(offset, time="07:00"):
        monkeypatch.setenv("VITA_NOW", f"{day(offset)}T{time}:00Z")

    pin(0)
    return pin
