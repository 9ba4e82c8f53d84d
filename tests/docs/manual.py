"""Read the manual's command lines, settings and links, and say which are not true."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise, product
from pathlib import Path
from urllib.parse import unquote

import typer.main
from markdown_it import MarkdownIt

from vita_pipeline.cli.app import app
from vita_pipeline.home.settings import Settings

ROOT = Path(__file__).parents[2]
VITA = typer.main.get_command(app)
SHARED = {"--home", "--json", "--help"}
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
SETTINGS = {
    name: set(each.annotation.model_fields)
    for name, each in Settings.model_fields.items()
    if name != "version"
}
_LINE = re.compile(r"(?:^|[;&|(] *|\$ )(?:\w+=\S+ +)*(vita|\./run) +([^;&#<>)\n]*)", re.MULTILINE)
_SCRIPT = (ROOT / "run").read_text("utf-8")
_CASES = re.findall(r'(?m)(?:^ +|"\$\{1:-\}" = )([a-z][a-z |-]*?)(?:\)$| \])', _SCRIPT)
_OF_THE_SCRIPT = {word.strip() for case in _CASES for word in case.split("|")}
_FILE_ENDINGS = {"toml", "md", "json", "jsonl", "py", "sqlite", "csv", "sql", "lock", "log"}
_MARKDOWN = MarkdownIt("commonmark").enable("table")


def commands(command=VITA, path=()):
    for name, each in getattr(command, "commands", {}).items():
        if not each.hidden:
            yield (*path, name), each
            yield from commands(each, (*path, name))


COMMANDS = dict(commands())


def options_of(command):
    return [e for e in command.params if e.param_type_name == "option" and not e.hidden]


def spellings(options):
    return {name for each in options for name in (*each.opts, *each.secondary_opts)}


def arguments_of(command):
    return [each for each in command.params if each.param_type_name == "argument"]


@dataclass
class Passage:
    """A paragraph, a table's row or a block of code."""

    line: int
    code: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)


@cache
def passages(text):
    found, in_row = [], False
    for token in _MARKDOWN.parse(text):
        if token.type in ("tr_open", "tr_close"):
            in_row = token.type == "tr_open"
            found += [Passage(token.map[0] + 1)] if in_row else []
        elif token.type in ("fence", "code_block"):
            code = token.content.replace("\\\n", " ")
            found.append(Passage(token.map[0] + 1, [code]))
        elif token.type == "inline":
            found += [] if in_row else [Passage(token.map[0] + 1)]
            for child in token.children:
                found[-1].code += [child.content] if child.type == "code_inline" else []
                found[-1].links += filter(None, map(child.attrs.get, ("href", "src")))
    return found


@dataclass
class Line:
    text: str
    path: tuple[str, ...]
    words: list[str]  # after the command's name, without the options and their values
    options: list[str]


def lines_in(passage):
    for code in passage.code:
        for program, text in _LINE.findall(re.sub(r'"[^"]*"|\'[^\']*\'', "TEXT", code)):
            text = text.partition(" | ")[0].strip()
            if program == "./run" and text.partition(" ")[0] in _OF_THE_SCRIPT:
                continue
            yield from _parse(text, re.sub(r"--home[ =]\S+|--json", "", text).split(), ())


def _parse(text, words, path):
    names = words[0].split("|") if words else [""]
    if all((*path, name) in COMMANDS for name in names):
        for name in names:
            yield from _parse(text, words[1:], (*path, name))
        return
    params = COMMANDS[path].params if path else []
    valued = {o for p in params if p.param_type_name == "option" and not p.is_flag for o in p.opts}
    plain, is_value = [], False
    for word in words:
        if not is_value and not word.lstrip("[").startswith("--"):
            plain.append(word)
        is_value = word.lstrip("[") in valued
    yield Line(text, path, plain, OPTION.findall(" ".join(words)))


def wrong_commands(text):
    for passage in passages(text):
        for line in lines_in(passage):
            command = COMMANDS.get(line.path, VITA)
            known = SHARED | spellings(options_of(command))
            own = arguments_of(command)
            is_open = any(each.nargs == -1 for each in own)
            faults = [f"no option {each}" for each in line.options if each not in known]
            named = [word for word in line.words if re.search("[a-z]", OPTION.sub("", word))]
            if named and len(line.words) > len(own) and not is_open:
                faults.append(f"{named[-1]} is no command or argument")
            yield from (f"{passage.line}: vita {line.text}: {fault}" for fault in faults)


def wrong_in_the_reference(text):
    """Each option and argument stands beside its own command, and none beside another's."""
    every = passages(text)
    groups = {p.code[0]: p.code[1:] for p in every if p.code and re.fullmatch("[A-Z]+", p.code[0])}
    options, shown = {}, {}
    for passage in every:
        lines = [line for line in lines_in(passage) if line.path]
        loose = [each for each in passage.code if each.startswith("--")]
        for line in lines:
            named = [e for word in re.findall("[A-Z]+", line.text) for e in groups.get(word, ())]
            options.setdefault(line.path, set()).update(
                line.options, OPTION.findall(" ".join([*loose, *named]))
            )
            own = [word for word in line.words if word.strip("[]").split("|")[0] not in groups]
            shown[line.path] = max(shown.get(line.path, 0), len(own))
        in_a_line = SHARED.union(*(line.options for line in lines))
        for line, option in product(lines, {*OPTION.findall(" ".join(loose))} - in_a_line):
            if option not in spellings(options_of(COMMANDS[line.path])):
                yield f"{passage.line}: vita {line.text} has no {option}"
    for path, command in COMMANDS.items():
        name = " ".join(("vita", *path))
        if path not in options:
            if not hasattr(command, "commands") or command.invoke_without_command:
                yield f"{name} is missing"
            continue
        for each in options_of(command):
            # `--serve` says what holds anyway.
            needed = each.secondary_opts if each.default is True else spellings([each])
            for option in sorted({*needed} - options[path]):
                yield from [f"{name} lacks {option}"] * option.startswith("--")
        if shown[path] < len(arguments_of(command)):
            yield f"{name} lacks an argument"


def settings_in(text):
    for passage in passages(text):
        for code in passage.code:
            named = re.findall(r"\bVITA_(?!SECTION__)([A-Z]+)__([A-Z_]+)", code)
            found = [(section.lower(), key.lower()) for section, key in named]
            dotted = re.match(r"([a-z]+)\.([a-z_]+|\*)(?:\.\w+)?(?: = .*)?$", code)
            if dotted and dotted[1] in SETTINGS and not _is_a_file(*dotted.groups()):
                found.append(dotted.groups())
            tables = re.findall(r"(?m)^\[([a-z]+)(?:\.(\w+))?\]((?:.|\n(?!\[))*)", code)
            for section, table, body in tables:
                keys = [table] if table else re.findall(r"(?m)^ ?(?:# )?(\w+)(?:\.\w+)? *=", body)
                found += [(section, key) for key in keys if section in SETTINGS]
            yield from ((passage.line, section, key) for section, key in found)


def _is_a_file(first, second):
    """Such as `model.toml`, or the package `coach.briefs`."""
    module = ROOT / "vita_pipeline" / first / second
    is_code = module.is_dir() or module.with_suffix(".py").exists()
    return second not in SETTINGS[first] and (second in _FILE_ENDINGS or is_code)


def wrong_settings(text):
    for line, section, key in settings_in(text):
        if key != "*" and key not in SETTINGS.get(section, ()):
            yield f"{line}: {section}.{key} is no setting"


@cache
def anchors(text):
    """As GitHub makes them."""
    tokens, found = _MARKDOWN.parse(text), []
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            title = "".join(child.content for child in inline.children)
            found.append(re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-"))
    return {f"{e}-{n}" if (n := found[:at].count(e)) else e for at, e in enumerate(found)}


def wrong_links(page):
    for passage in passages(page.read_text("utf-8")):
        for link in (each for each in passage.links if not re.match("[a-z]+:", each)):
            name, _, anchor = unquote(link).partition("#")
            target = page.parent / name if name else page
            if not target.exists():
                yield f"{passage.line}: {link}: no such file"
            elif anchor and anchor not in anchors(target.read_text("utf-8")):
                yield f"{passage.line}: {link}: no such heading"
