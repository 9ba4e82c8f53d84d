import pytest

from tests.support.gate import NOW
from tests.support.telegram import TOKEN, Push, Telegram, serving
from vita_pipeline.coach.delivery import sending
from vita_pipeline.coach.delivery.channels import Channel, save_channel
from vita_pipeline.coach.delivery.message import Message
from vita_pipeline.coach.delivery.telegram import pairing


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that a delivery would have slept."""
    slept = []
    monkeypatch.setenv("VITA_NOW", NOW)
    monkeypatch.setattr(sending, "_sleep", slept.append)
    monkeypatch.setattr(pairing, "_sleep", lambda seconds: None)
    return slept


@pytest.fixture(autouse=True)
def telegram(_own_environment, monkeypatch):
    """In every test, so that none can reach the real one."""
    with serving(Telegram()) as service:
        monkeypatch.setenv("VITA_TELEGRAM_URL", service.url)
        yield service
    assert service.violations == []


@pytest.fixture
def bot(home, telegram):
    channel = pairing.pair(home, TOKEN, lambda name, code: telegram.write(code))
    telegram.sent.clear()
    telegram.requests.clear()
    return channel


@pytest.fixture
def push():
    with serving(Push()) as service:
        service.apprise_url = service.url.replace("http://", "json://robin:invented-secret@")
        yield service


@pytest.fixture
def pushed(home, push):
    """Its channel, without the two processes that setting it up takes."""
    made = Channel(name="json", kind="apprise", shown="JSON", address=push.apprise_url)
    return save_channel(home, made)


@pytest.fixture
def detail(monkeypatch):
    return lambda level: monkeypatch.setenv("VITA_DELIVERY__DETAIL", level)


@pytest.fixture
def brief():
    def make(key="2026-05-18", decisions=(), **texts):
        usual = {"notice": "It is ready.", "training": "Squat today.", "full": "LDL is 131."}
        return Message(key, "Morning brief", usual | texts, list(decisions))

    return make
