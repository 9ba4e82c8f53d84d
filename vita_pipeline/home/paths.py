"""Where a home is, and what lives where in it."""

import os
from dataclasses import dataclass
from pathlib import Path

from vita_pipeline.home.errors import VitaError
from vita_pipeline.home.stamp import load_stamp, refuse_other_format

CATEGORIES = ("medical", "imaging", "performance")


@dataclass(frozen=True)
class Home:
    root: Path

    @property
    def settings_file(self) -> Path:
        return self.root / "vita.toml"

    @property
    def markers_file(self) -> Path:
        return self.root / "markers.toml"

    @property
    def exercises_file(self) -> Path:
        return self.root / "exercises.toml"

    @property
    def sources(self) -> Path:
        return self.root / "memory" / "sources"

    @property
    def extracted(self) -> Path:
        return self.root / "memory" / "extracted"

    @property
    def corrections_file(self) -> Path:
        return self.root / "memory" / "corrections.jsonl"

    @property
    def model_answers(self) -> Path:
        return self.root / "memory" / "model-answers"

    @property
    def briefs(self) -> Path:
        return self.root / "memory" / "briefs"

    @property
    def training_log(self) -> Path:
        return self.root / "memory" / "training-log.md"

    @property
    def profile_file(self) -> Path:
        return self.root / "profile" / "profile.toml"

    @property
    def goals(self) -> Path:
        return self.root / "goals"

    @property
    def checkins(self) -> Path:
        return self.root / "checkins"

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def training(self) -> Path:
        return self.root / "training"

    @property
    def ledger_file(self) -> Path:
        return self.root / "ledger.sqlite"

    @property
    def secrets(self) -> Path:
        return self.root / "secrets"

    @property
    def meta(self) -> Path:
        return self.root / "memory" / "_meta"

    @property
    def manifest_file(self) -> Path:
        return self.meta / "manifest.json"

    @property
    def trends(self) -> Path:
        return self.root / "trends"

    @property
    def cache(self) -> Path:
        """Everything here can be deleted without loss."""
        return self.root / ".vita"

    def exists(self) -> bool:
        return self.meta.is_dir()

    def is_checkout(self) -> bool:
        return (self.root / "vita_pipeline").is_dir()

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def required(self, *, may_be_older: bool = False) -> "Home":
        """It exists, and is in the format that this VITA reads."""
        if not self.exists():
            raise VitaError(
                f"{self.root} is not a VITA home. Make one with `vita init`, or name yours "
                "with --home or VITA_HOME."
            )
        (load_stamp if may_be_older else refuse_other_format)(self.root)
        return self


def find_home(given: Path | str | None = None) -> Home:
    """`given`, else `VITA_HOME`, else the nearest home upward, else `~/vita`. It may not exist."""
    if named := given or os.environ.get("VITA_HOME"):
        return Home(Path(named).expanduser().resolve())
    here = Path.cwd()
    homes = (Home(folder) for folder in (here, *here.parents))
    return next((home for home in homes if home.exists()), Home(Path.home() / "vita"))
