"""The home that the assets build in."""

import dagster as dg

from vita_pipeline.home import Home, find_home
from vita_pipeline.home.permissions import close_home


class HomeResource(dg.ConfigurableResource[Home]):
    """The folder that holds one person's record."""

    path: str

    def create_resource(self, context: dg.InitResourceContext) -> Home:
        home = find_home(self.path).required()
        close_home(home)
        return home
