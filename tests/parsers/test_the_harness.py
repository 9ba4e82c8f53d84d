"""Each check fails against a planted fault."""

import sys
from contextlib import suppress

import pytest

from tests.parsers import inputs
from tests.parsers.harness import check, holds
from vita_pipeline.wearables.records import Daily


def hanging(_):
    while True:
        with suppress(Exception):
            sum(range(100))


def refusing(cause):
    def parse(_):
        raise ValueError(cause)

    return parse


def hiding(_):
    try:
        bytes(2**32)
    except Exception:
        raise ValueError("it is unreadable") from None


def test_a_hang():
    with pytest.raises(AssertionError, match="processor time"):
        check(hanging, "", seconds=0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")
@pytest.mark.parametrize("parse", [lambda _: bytes(2**32), hiding])
def test_a_blow_up(parse):
    with pytest.raises(AssertionError, match="cap on memory"):
        check(parse, "", ValueError)
    assert len(bytes(2**31))  # the cap is lifted, and these pages are never touched


@pytest.mark.parametrize(
    ("parse", "complaint"),
    [
        (lambda text: int(text), "a crash"),
        (refusing("bad"), "without a cause"),
        (refusing("invalid literal for int()"), "Python's words"),
        (lambda _: {"rows": [Daily("a", None, "steps", float("nan"))]}, "not finite"),
        (lambda _: iter([10**400]), "not finite"),
        (lambda _: "\ud800", "cannot be saved"),
    ],
)
def test_an_unsound_end(parse, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check(parse, b"x", ValueError)


def test_the_inputs_find_a_naive_parser_out():
    def parse(text):
        return [10 / int(word) for word in text.split() if word.isdecimal()]

    with pytest.raises((ZeroDivisionError, ValueError, ExceptionGroup)):
        holds(parse, ["3 sets of 5"], inputs.text(), examples=100)
