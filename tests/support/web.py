"""A client of the web app that fills in forms as a browser would, and a real server."""

import re
import threading
import time
from contextlib import contextmanager
from functools import cache
from html import unescape

import uvicorn
from fastapi import FastAPI
from fastapi.testclient import TestClient

from vita_pipeline.web.address import Address
from vita_pipeline.web.app import _PAGES, create_app
from vita_pipeline.web.site import Site

NOW = "2026-07-20T08:00:00Z"  # a Monday
HOSTILE = '<img src=x onerror="alert(1)">{{7*7}}</script>'


class Client(TestClient):
    def __init__(self, site, base_url="http://127.0.0.1:33801"):
        super().__init__(create_app(site), base_url=base_url)
        self.site = site

    def press(self, address, **fields):
        return self.post(address, data={"csrf": self.site.token, **fields})

    def read(self, address):
        """A page's words, without its markup."""
        response = self.get(address)
        assert response.status_code == 200, words_of(response)
        return words_of(response)

    def settle(self):
        while self.site.chores.doing:
            time.sleep(0.05)


@cache
def routes(method):
    """Of every page, so that a new one cannot be forgotten."""
    app = FastAPI()
    for page in _PAGES:
        app.include_router(page.router)
    found = [path for path, methods in app.openapi()["paths"].items() if method.lower() in methods]
    assert len(found) > 10
    return found


def words_of(response):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


@contextmanager
def served(home, **options):
    """The address of a real server on loopback."""
    with Address("127.0.0.1", 0).listen() as listener:
        config = uvicorn.Config(create_app(Site(home, **options)), log_config=None, ws="none")
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
