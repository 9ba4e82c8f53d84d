"""`memory/entities/KIND/NAME.md`: its name, its aliases, its mentions and the person's prose."""

import re
from dataclasses import dataclass
from pathlib import Path

from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.files import printable
from vita_pipeline.recall.entities.finding.model import KINDS, Kind
from vita_pipeline.recall.entities.lines import Said, read_line, unescaped
from vita_pipeline.recall.entities.sheets import MARK, VERSION, Sheet, load_sheet, refuse_links
from vita_pipeline.trends.markdown import escape

MENTIONS = "## Mentions"
_ALIASES = re.compile(r"(?i)\s*(?:[-*]\s)?[*_]*alias(?:es)?[*_]*\s*[:：][*_]*(.*)")
_DATED = re.compile(r"\s*[-*+]\s+(?:(\d{4}-\d\d-\d\d)|Undated,)")


@dataclass(frozen=True, slots=True)
class Entity:
    kind: Kind
    slug: str
    sheet: Sheet

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.slug}"

    @property
    def path(self) -> str:
        return f"memory/entities/{self.key}.md"

    @property
    def name(self) -> str:
        titles = (unescaped(e[2:]).strip() for e in self.sheet.lines if e.startswith("# "))
        return next(titles, "") or printable(re.sub(r"[-_]", " ", self.slug).capitalize())

    @property
    def aliases(self) -> list[str]:
        listed = (found[1] for found in map(_ALIASES.fullmatch, self.sheet.lines) if found)
        names = (name for line in listed for name in re.split(r"[,，、]|;\s", unescaped(line)))
        return [name for each in names if (name := each.strip(' \t"“”[]'))]

    @property
    def marks(self) -> list[str]:
        return [each[2] for each in MARK.finditer("\n".join(self.sheet.lines)) if each[2]]

    @property
    def mentions(self) -> list[Said]:
        """Newest first."""
        found = filter(None, map(read_line, filter(_DATED.match, self.sheet.lines)))
        return sorted(found, key=lambda each: str(each.day or ""), reverse=True)

    @property
    def dated(self) -> list[str]:
        """The day of each mention, newest first, without reading the rest; empty if it has none."""
        found = filter(None, map(_DATED.match, self.sheet.lines))
        return sorted((each[1] or "" for each in found), reverse=True)

    @property
    def prose(self) -> str:
        """The Markdown that is neither its name, its aliases nor a mention."""
        lines = [MARK.sub("", line) for line in self.sheet.lines if not _DATED.match(line)]
        title = next((line for line in lines if line.startswith("# ")), None)
        own = (e for e in lines if e not in (title, MENTIONS) and not _ALIASES.fullmatch(e))
        return "\n".join(own).strip()

    def set_aliases(self, aliases: list[str]) -> None:
        lines, line = self.sheet.lines, f"Aliases: {', '.join(map(escape, aliases))}".strip()
        places = [at for at, each in enumerate(lines) if _ALIASES.fullmatch(each)]
        for at in reversed(places[1:]):
            del lines[at]
        if places:
            lines[places[0]] = line
        else:
            at = next((at + 1 for at, each in enumerate(lines) if each.startswith("# ")), 0)
            lines[at:at] = ["", line, *[""] * bool("".join(lines[at : at + 1]).strip())]


def entities_folder(home: Home) -> Path:
    return home.root / "memory" / "entities"


def new_entity(kind: Kind, slug: str, name: str, mark: str) -> Entity:
    head = [f"# {escape(name)}", "", "Aliases:", "", f"<!-- vita:entity {VERSION} {mark} -->"]
    return Entity(kind, slug, Sheet([*head, "", MENTIONS]))


def entity_files(home: Home) -> list[tuple[Kind, Path]]:
    found = []
    for kind in KINDS:
        refuse_links(home, folder := entities_folder(home) / kind)
        found += [(kind, path) for path in sorted(folder.glob("[!.#]*.md"))]
    return found


def load_entities(home: Home) -> tuple[list[Entity], dict[str, str]]:
    """Those that can be read, and by its key what is wrong with any other."""
    entities, problems = [], {}
    for kind, path in entity_files(home):
        try:
            entities.append(Entity(kind, path.stem, load_sheet(home, path)))
        except VitaError as error:
            problems[f"{kind}/{path.stem}"] = str(error)
    return entities, problems
