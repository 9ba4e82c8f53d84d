"""No regular expression takes exponential time. Random text seldom finds the few that would."""

import ast
import importlib
import re
from contextlib import suppress
from random import Random
from re import _parser

import pytest

from tests.parsers.harness import MOST_SECONDS, ROOT, check

MEMBERS = {"CATEGORY_DIGIT": "1", "CATEGORY_SPACE": " ", "CATEGORY_NOT_WORD": " "}


def patterns():
    """Those that are not put together from a function's own values."""
    found = {}
    for file in sorted([*ROOT.glob("vita_pipeline/**/*.py"), *ROOT.glob("adapter/**/*.py")]):
        source, name = file.read_text("utf-8"), ".".join(file.relative_to(ROOT).parts)
        if "\nimport re\n" not in source:
            continue
        names = vars(importlib.import_module(name.removesuffix(".py").removesuffix(".__init__")))
        found |= {each.pattern: name for each in names.values() if isinstance(each, re.Pattern)}
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call) and _is_matching(node.func):
                with suppress(NameError):
                    written = compile(ast.Expression(node.args[0]), name, "eval")
                    found[eval(written, names)] = name
    return {pattern: name for pattern, name in found.items() if isinstance(pattern, str)}


def _is_matching(called):
    is_of_re = isinstance(called, ast.Attribute) and getattr(called.value, "id", "") == "re"
    return is_of_re and called.attr != "escape"


def example(parts, chance, text, repeats):
    """`text` with what the parts match. `repeats` gets each endless repeat and what precedes it."""
    for kind, of in parts:
        match str(kind):
            case "LITERAL":
                text += chr(of)
            case "ANY" | "NOT_LITERAL":
                text += chance.choice(" a1")
            case "IN":
                text += _member(of, chance)
            case "BRANCH":
                text = example(chance.choice(of[1]), chance, text, repeats)
            case "SUBPATTERN":
                text = example(of[3], chance, text, repeats)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                once = example(of[2], chance, text, repeats)[len(text) :]
                repeats[text, once] = of[1] == _parser.MAXREPEAT
                text += once * max(of[0], chance.randint(0, 1))
    return text


def _member(members, chance):
    kind, of = chance.choice(members)
    if str(members[0][0]) == "NEGATE":
        return chance.choice(" a1")
    return {"LITERAL": lambda: chr(of), "RANGE": lambda: chr(of[0])}.get(
        str(kind), lambda: MEMBERS.get(str(of), "a")
    )()


def pump(pattern, seconds=MOST_SECONDS):
    """Each repeat fifty times, and then what makes the match fail."""
    parts, chance, repeats = _parser.parse(pattern), Random(0), {}
    for _ in range(6):
        example(parts, chance, "", repeats)
    texts = [
        before + once * 50 + "\0!\n!"
        for (before, once), is_endless in repeats.items()
        if is_endless
    ]
    if texts:
        check(
            lambda each: sum(map(bool, map(re.compile(pattern).fullmatch, each))),
            texts,
            seconds=seconds,
        )


@pytest.mark.slow
def test_no_pattern_is_exponential():
    found = patterns()
    assert len(found) > 500
    for pattern, name in found.items():
        try:
            pump(pattern) if re.search(r"\)[*+{]", pattern) else None
        except AssertionError as error:
            pytest.fail(f"{name}: {pattern}: {error}")


@pytest.mark.parametrize("pattern", [r"\((?:[A-Z]\w* ?)+\)", r"(?:can |will |(?:i )?can )*go"])
def test_a_planted_one_is_found(pattern):
    with pytest.raises(AssertionError, match="processor time"):
        pump(pattern, seconds=0.05)
