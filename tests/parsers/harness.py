"""Any input ends in a sound result or in the parser's own refusal, within the caps.

VITA_TEST_SEEDS is the number of inputs for each parser, where its own is too few.
"""

import dataclasses
import dis
import os
import re
import resource
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st
from pydantic import BaseModel

ROOT = Path(__file__).parents[2]
SEEDS = int(os.environ.get("VITA_TEST_SEEDS", "0"))
# Guards against hangs and blow-ups, and no targets: the usual input takes milliseconds.
MOST_SECONDS, MOST_BYTES = 10, 2**30
_SIZES = Path("/proc/self/statm")
_PYTHONS_WORDS = re.compile(
    r"set_int_max_str_digits|invalid literal for|could not convert string|codec can't|"
    r"object has no attribute|object is not|date value out of range|embedded null|Traceback"
)


class _OutOfTime(BaseException):
    """No `except Exception` of a parser's takes it."""


def holds(parse, samples, vary, *, refusal=(), examples=40):
    """`parse` must take each sample. `vary(chance, sample)` makes the other inputs of them."""
    for sample in samples:  # outside the caps, as the first call pays for imports
        _check_result(parse(sample), sample)
    count, name = max(examples, SEEDS), os.environ["PYTEST_CURRENT_TEST"].rpartition("::")[2]

    # Hypothesis mixes in constants of whichever modules are loaded. Drawing every seed of a range
    # keeps the inputs the same, whatever tests ran before.
    @settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(st.integers(0, count - 1))
    def each(seed):
        chance = Random(f"{name} {seed}")
        content = vary(chance, chance.choice(samples))
        note(shown(content))
        check(parse, content, refusal)

    each()


def check(parse, content, refusal=(), *, seconds=MOST_SECONDS):
    try:
        with _caps(seconds):
            result = parse(content)
            result = list(result) if isinstance(result, Iterator) else result
    except _OutOfTime as stop:
        raise AssertionError(f"over {seconds} s of processor time") from stop
    except MemoryError as stop:
        raise AssertionError("over the cap on memory") from stop
    except refusal as error:
        _check_refusal(error)
    else:
        _check_result(result, content)


def shown(content):
    return re.sub(
        r"(.{1,40}?)\1{20,}", lambda run: f"<{run[1]}>*{len(run[0]) // len(run[1])}", ascii(content)
    )[:4000]


@contextmanager
def _caps(seconds):
    """Memory is capped on Linux only."""

    def stop(*_):
        raise _OutOfTime

    limits, handler = resource.getrlimit(resource.RLIMIT_DATA), signal.signal(signal.SIGPROF, stop)
    if _SIZES.exists() and limits[1] == resource.RLIM_INFINITY:
        used = int(_SIZES.read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + MOST_BYTES, limits[1]))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_DATA, limits)


def _check_refusal(error):
    """A ValueError that `int` raises is no refusal, though the parser's own are ValueErrors."""
    trace = error.__traceback__
    while trace.tb_next:
        trace = trace.tb_next
    code = trace.tb_frame.f_code
    is_raised = dis.opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS"
    is_own = trace.tb_frame.f_globals["__name__"].startswith(("vita_pipeline", "adapter", "tests"))
    assert is_raised and is_own, f"a crash, and no refusal: {error!r:.200}"
    assert not isinstance(error.__context__, MemoryError), "over the cap on memory"
    assert len(str(error).split()) >= 2, "a refusal without a cause"
    assert not _PYTHONS_WORDS.search(str(error)), f"Python's words for a cause: {error!s:.300}"


def _check_result(result, content):
    waiting, seen = [result], {}
    while waiting:
        part = waiting.pop()
        if isinstance(part, int | float):
            assert abs(part) <= sys.float_info.max, "a number that is not finite"
        elif isinstance(part, str):
            assert not _PYTHONS_WORDS.search(part), f"Python's words for a cause: {part:.300}"
            if isinstance(content, bytes):
                assert not re.search("[\ud800-\udfff]", part), "text that cannot be saved"
        elif id(part) not in seen:
            seen[id(part)] = part
            waiting += _parts(part)


def _parts(whole):
    if isinstance(whole, BaseModel):
        return vars(whole).values()
    if dataclasses.is_dataclass(whole) and not isinstance(whole, type):
        return [getattr(whole, each.name) for each in dataclasses.fields(whole) if each.compare]
    if isinstance(whole, Mapping):
        return [*whole, *whole.values()]
    return whole if isinstance(whole, list | tuple | set | frozenset) else ()
