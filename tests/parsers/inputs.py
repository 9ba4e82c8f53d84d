"""Ways to spoil a valid sample a little, so that a parser gets far before it meets the fault."""

import ast
import copy
import io
import json
import re
import zipfile
from functools import cache

from tests.parsers.harness import ROOT

NUMBERS = (
    *("0", "-1", "-0", "00", "0.0", "1", "13", "31", "60", "99", "366", "9999", "0.0000001"),
    *("1,5", "1.000,5", "1,000", "1.2.3", ".", ",5", "5.", "1 000", "1_0", "1/0", "0x10", "1e5"),
    *("nan", "inf", "-inf", "NaN", "Infinity", "1e999", "1e308", "1e-320", "10^999", "10^-999"),
    *("999999", "2147483648", "99999999999", "9" * 20, "9" * 310, "9" * 310 + ".5", "9" * 4400),
    *("0." + "0" * 330 + "1", "٣", "٢٠٢٤", "５", "²", "½", "①", "1²"),
)
DAYS = (
    *("0001-01-01", "9999-12-31", "0000-00-00", "2025-02-29", "2024-02-29", "1900-01-01"),
    *("1969-12-31", "2026-13-01", "12/31/9999", "01/01/0001", "31.12.9999", "1 Jan 0001"),
    *("December 9999", "2026-W53-7", "9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00+23:59"),
)
SIGNS = (
    *"\0\t\n\r\f\x1b\x1f\x7f\x85\xa0\xad\u0301\u200b\u2028\u202e\ufeff\ud800\udcffİıſßǅﬁKµ🏋",
    *"\"'`\\/|,;:.=#*_-–+~^%&@?!<>≤()[]{}“”’× ",
    *("", "\n\n", "<!--", "-->", "```", '"""', "@0@", "@9@", "{0}", "\\1", "..", " - "),
)
_RUNS = (
    " ",
    "\n",
    "1",
    "1 ",
    "1.",
    "1,",
    "a",
    "a ",
    "A",
    "(",
    "[",
    "*",
    "-",
    ".",
    '"',
    "\\",
    "<!--",
)
_TOKEN = re.compile(
    r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}|\d+(?:\.\d+)?|[^\W\d]+|\s+|.", re.DOTALL
)
_TOML_VALUE = re.compile(r'(?<== )(?:"[^"\n]*"|\[[^\[\]\n]*\]|[\w.:+-]+)')
_TOML_VALUES = (
    *("true", '""', '" "', '"x"', '"\\u0000"', "[]", "[[]]", "[0]", "[nan]", '[""]', "[1, 0]"),
    *("{}", "[{}]", "{a = 1}", "07:00:00", "2026-05-14T07:00:00Z", "[" * 300 + "]" * 300),
    *("[" * 2000 + "]" * 2000, "0x" + "f" * 4000, "[1e308, 1e308]", "[1e-300]"),
)
_JSON_VALUES = (None, True, False, "", "x", "\0", "\ud800", [], {}, [None], [[]], [{}], {"": {}})
_JSON_NUMBERS = (0, -1, 0.5, 1e-320, 1e18, 1e308, 2**63, 10**400, float("nan"), float("inf"))
# What `json.dumps` cannot write stands under a name until the text is made.
_UNWRITABLE = {"<deep>": "[" * 5000 + "]" * 5000, "<long>": "9" * 4400, "<vast>": "1e999"}


@cache
def vocabulary(*places):
    """The words and phrases that these modules and their data files look for."""
    texts = []
    for place in (ROOT / "vita_pipeline" / each for each in places):
        for file in sorted(place.rglob("*.*")) if place.is_dir() else [place]:
            if file.suffix == ".toml":
                texts += re.findall(r'"([^"]*)"', file.read_text("utf-8"))
            elif file.suffix == ".py":
                nodes = ast.walk(ast.parse(file.read_text("utf-8")))
                texts += [str(node.value) for node in nodes if isinstance(node, ast.Constant)]
    phrases = re.findall(r"[^\W_]+(?:[ /'-][^\W_]+)*", re.sub(r"\\\w", "|", "|".join(texts)))
    return sorted({each for each in phrases if each.count(" ") < 4})


def text(*places, longest=5000):
    """Edits and soups, with the words of `places`. `longest` is the length of a long repeat."""

    def vary(chance, sample):
        tokens = _TOKEN.findall(sample) or [""]
        words = vocabulary(*places) or tokens
        if chance.random() < 0.15:
            kinds = (words, words, words, words, tokens, tokens, NUMBERS, DAYS, SIGNS)
            count = chance.randint(1, 12)
            return " ".join(chance.choice(chance.choice(kinds)) for _ in range(count))
        for _ in range(chance.choice((1, 1, 2, 3, 5))):
            _edit(chance, tokens, words)
        if chance.random() < 0.08:
            at = chance.randrange(len(tokens))
            own = "".join(tokens[at : at + chance.randint(1, 6)]) or " "
            run = chance.choice((own, chance.choice(_RUNS)))
            tokens[at] = run * (longest // len(run)) + tokens[at]
        return "".join(tokens)

    return vary


def _edit(chance, tokens, words):
    at, kind = chance.randrange(len(tokens)), chance.random()
    numbers = [place for place, token in enumerate(tokens) if token[:1].isdigit()]
    if kind < 0.4 and numbers:
        at = chance.choice(numbers)
        tokens[at] = chance.choice(DAYS if len(tokens[at]) in (8, 9, 10) else NUMBERS)
    elif kind < 0.55:
        tokens[at] = chance.choice(words)
    elif kind < 0.65:
        tokens[at] += f" {chance.choice(chance.choice((words, words, NUMBERS, DAYS)))} "
    elif kind < 0.77:
        tokens[at] = chance.choice((tokens[at], "")) + chance.choice(SIGNS)
    elif kind < 0.81:  # letters that match without case, and are not the same in lower case
        tokens[:] = [each.replace(*chance.choice(("iİ", "iı", "sſ"))) for each in tokens]
    elif kind < 0.9:
        del tokens[at + 1 : at + chance.choice((2, 3, 8, len(tokens)))]
    else:
        start = chance.randrange(len(tokens))
        tokens[at:at] = tokens[start : start + chance.randint(1, 20)]


def saved(vary):
    """The same as a file, in one of the encodings that people save in."""

    def encode(chance, sample):
        encoding = chance.choice(("utf-8",) * 9 + ("utf-8-sig", "utf-16", "cp1252"))
        errors = "replace" if encoding == "cp1252" else "surrogatepass"
        return vary(chance, sample.decode()).encode(encoding, errors)

    return encode


def toml(*places):
    edit = text(*places, longest=50_000)

    def vary(chance, sample):
        if chance.random() < 0.3:
            return edit(chance, sample)
        for _ in range(chance.choice((1, 1, 2))):
            value = chance.choice(list(_TOML_VALUE.finditer(sample)))
            odd = chance.choice(chance.choice((NUMBERS, DAYS)))
            quoted = json.dumps(edit(chance, value[0].strip('"')), ensure_ascii=False)
            new = chance.choice((odd, f'"{odd}"', quoted, *chance.sample(_TOML_VALUES, 2)))
            sample = sample[: value.start()] + new + sample[value.end() :]
        return sample

    return saved(vary)


def swapped(chance, sample, edit=text()):  # noqa: B008
    """A JSON value with parts missing, changed or of another type."""
    root = [copy.deepcopy(sample)]
    for _ in range(chance.choice((1, 1, 2, 3))):
        places = list(_places(root))
        holder, key = chance.choice(places[1:] or places)
        old, kind = holder[key], chance.random()
        if kind < 0.1 and holder is not root:
            del holder[key]
        elif kind < 0.6 and isinstance(old, str):
            holder[key] = edit(chance, old)
        elif kind < 0.6 and isinstance(old, int | float):
            holder[key] = chance.choice(_JSON_NUMBERS)
        else:
            other, its_key = chance.choice(places)
            kinds = (
                _JSON_VALUES,
                _JSON_VALUES,
                _JSON_NUMBERS,
                [*_UNWRITABLE],
                [[old], other[its_key]],
            )
            holder[key] = copy.deepcopy(chance.choice(chance.choice(kinds)))
    return root[0]


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def json_lines(chance, sample):
    """Of a file with one JSON value on each line, which may be its only one."""
    if chance.random() < 0.1:
        return saved(text())(chance, sample)
    lines = sample.decode().splitlines()
    at = chance.randrange(len(lines))
    lines[at] = json.dumps(swapped(chance, json.loads(lines[at])))
    for name, written in _UNWRITABLE.items():
        lines[at] = lines[at].replace(f'"{name}"', written)
    return "\n".join(lines).encode()


def as_lines(*values):
    return "\n".join(map(json.dumps, values)).encode()


def damaged(chance, sample):
    content = bytearray(sample)
    for _ in range(chance.choice((1, 1, 2, 4))):
        at, size = chance.randrange(len(content)), chance.choice((1, 1, 2, 4))
        new = chance.choice((b"\0" * size, b"\xff" * size, b"\x7f" * size, chance.randbytes(size)))
        content[at : at + size] = new if chance.random() < 0.9 else new[:1]
    return bytes(content[: chance.randrange(len(content))] if chance.random() < 0.1 else content)


def within_zip(vary, part=""):
    """Mostly a sound archive, with one spoiled member among those whose name has `part`."""

    def repack(chance, sample):
        if chance.random() < 0.2:
            return damaged(chance, sample)
        packed = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(sample)) as old, zipfile.ZipFile(packed, "w") as new:
            chosen = chance.choice([name for name in old.namelist() if re.search(part, name)])
            for name in old.namelist():
                content = vary(chance, old.read(name)) if name == chosen else old.read(name)
                new.writestr(zipfile.ZipInfo(name), content)
        return packed.getvalue()

    return repack


def xml(*places):
    """Mostly still well-formed, with a spoiled attribute or text."""
    edit = text(*places, longest=20_000)

    def vary(chance, sample):
        if chance.random() < 0.15:
            return edit(chance, sample)
        for _ in range(chance.choice((1, 1, 2))):
            values = list(re.finditer(r'(?<==")(?!http)[^"]*(?=")|(?<=>)[^<>\n]+(?=</)', sample))
            value = chance.choice(values)
            new = re.sub('[<>&"\0-\x1f\ud800-\udfff]', "", edit(chance, value[0]))
            sample = sample[: value.start()] + new + sample[value.end() :]
        return sample

    return saved(vary)
