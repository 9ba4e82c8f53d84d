"""`memory/episodes/YYYY-MM-DD.md`, as it is read back."""

import datetime as dt
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vita_pipeline.home import Home
from vita_pipeline.recall.entities.lines import Said, read_line, unescaped
from vita_pipeline.recall.entities.sheets import MARK, load_sheet, refuse_links

ABOUT = "About: "


@dataclass(frozen=True, slots=True)
class Episode:
    day: dt.date
    names: list[str]  # of the entities that it mentions
    sections: dict[str, list[Said]]  # by heading
    prose: str  # the person's Markdown
    text: str  # all of it


def episodes_folder(home: Home) -> Path:
    return home.root / "memory" / "episodes"


def episode_path(home: Home, day: dt.date) -> Path:
    return episodes_folder(home) / f"{day}.md"


def episode_days(home: Home) -> list[dt.date]:
    """Oldest first."""
    refuse_links(home, folder := episodes_folder(home))
    days = []
    for name in os.listdir(folder) if folder.is_dir() else ():  # noqa: PTH208 (for speed)
        with suppress(ValueError):
            if name == f"{(day := dt.date.fromisoformat(name[:10]))}.md":
                days.append(day)
    return sorted(days)


def load_episode(home: Home, day: dt.date) -> Episode:
    lines = [MARK.sub("", line) for line in load_sheet(home, episode_path(home, day)).lines]
    names, sections, prose, heading = list[str](), dict[str, list[Said]](), list[str](), ""
    for at, line in enumerate(lines):
        said = read_line(line)
        if line.startswith(ABOUT) and not names:
            names = [each.strip() for each in unescaped(line[len(ABOUT) :]).split(" · ")]
        elif said and said.path:
            sections.setdefault(heading, []).append(said)
        elif at or not line.startswith("# "):
            heading = line[3:].strip() if line.startswith("## ") else heading
            prose.append(line)
    own = "\n".join(e for e in prose if not (e.startswith("## ") and e[3:].strip() in sections))
    return Episode(day, names, sections, own.strip(), "\n".join(lines).strip())
