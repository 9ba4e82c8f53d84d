import os
import shutil
from contextlib import ExitStack

import pytest

from tests.support.web import NOW, Client
from vita_pipeline.demo.home import make_demo_home
from vita_pipeline.home import Home
from vita_pipeline.home.starter import init_home
from vita_pipeline.runner import update
from vita_pipeline.runner.briefing import todays_brief
from vita_pipeline.web.site import Site


@pytest.fixture(scope="session")
def built_demo(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("built") / "demo")
    with pytest.MonkeyPatch.context() as monkeypatch:
        for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "VITA_"))]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("VITA_NOW", NOW)
        init_home(home, timezone="UTC")
        make_demo_home(home, years=1)
        update(home)
        todays_brief(home)
    return home


@pytest.fixture
def demo(built_demo, tmp_path, monkeypatch):
    """A copy of the invented person's home, with today's brief and a proposed week."""
    monkeypatch.setenv("VITA_NOW", NOW)
    monkeypatch.setenv("VITA_HOME", str(tmp_path / "demo"))
    return Home(shutil.copytree(built_demo.root, tmp_path / "demo"))


@pytest.fixture
def visit():
    with ExitStack() as clients:

        def client_of(home, base_url="http://127.0.0.1:33801", **options):
            site = Site(home, **{"is_tended": True, **options})
            return clients.enter_context(Client(site, base_url))

        yield client_of
