"""The Documents pages with an update that runs when the test says, and without Dagster."""

import re

from vita_pipeline.imports.importing import import_exports
from vita_pipeline.ingest.sync import sync_extractions
from vita_pipeline.review.waiting import take_in
from vita_pipeline.store.build import build_record


class Desk:
    def __init__(self, client):
        self.client, self.home, self.started = client, client.site.home, []
        self.read, self.press = client.read, client.press
        client.site.chores.start = self.started.append

    @staticmethod
    def send(client, files):
        """As the plain form does, with its token first."""
        pairs = files.items() if isinstance(files, dict) else files
        parts = [("csrf", (None, client.site.token)), *(("files", pair) for pair in pairs)]
        return client.post("/documents/upload", files=parts)

    def add(self, files):
        assert self.send(self.client, files).status_code == 200
        assert self.started.pop() == "update-trends"
        self.update()

    def update(self):
        take_in(self.home)
        sync_extractions(self.home)
        import_exports(self.home)
        build_record(self.home)

    def waiting(self):
        return re.findall(r'id="item-(\w+)"', self.client.get("/documents/review").text)

    def decide(self, item, action, **fields):
        return self.press(f"/documents/review/{item}", action=action, **fields)

    def take_back(self):
        """The latest decision."""
        correction = self.field(self.client.get("/documents/review"), "correction")
        return self.press("/documents/undo", correction=correction)

    @staticmethod
    def field(response, name):
        return re.search(rf'name="{name}" value="([^"]*)"', response.text)[1]
