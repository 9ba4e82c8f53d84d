"""What the reads of one reader share, each part loaded once."""

from contextlib import ExitStack
from datetime import date
from functools import cached_property

from vita_pipeline.home import Home
from vita_pipeline.home.settings import Person, Settings, load_settings
from vita_pipeline.measures.lifts import Lift, load_lifts
from vita_pipeline.store.generations import connect, current_generation
from vita_pipeline.trends.series import Series, load_series


class Context:
    def __init__(self, home: Home, today: date, stack: ExitStack, *, stays_local: bool) -> None:
        self.home, self.today, self.stack = home, today, stack
        self.stays_local = stays_local

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self.home)

    @property
    def person(self) -> Person:
        return self.settings.person

    @cached_property
    def has_record(self) -> bool:
        if current_generation(self.home) is None:
            return False
        self.stack.enter_context(connect(self.home))  # held open, each query's own costs little
        return True

    @cached_property
    def series(self) -> list[Series]:
        return load_series(self.home) if self.has_record else []

    @cached_property
    def lifts(self) -> list[Lift]:
        return load_lifts(self.home, self.today) if self.has_record else []
