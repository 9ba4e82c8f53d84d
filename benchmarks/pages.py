"""On a ten-year demo home: how fast pages answer, and whether any fails during a rebuild.

python -m benchmarks.pages [--years 10] [--home COPY]
"""

import argparse
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import unescape
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import parse_qs, urljoin, urlsplit

import httpx2

from benchmarks.running import VITA, vita

_TARGET_MS, _ROUNDS, _MOST_OF_A_KIND = 100, 3, 12
_LINK = re.compile(r'<a\b[^>]*?\bhref="([^"#]+)[^>]*>')


def kind_of(address: str) -> str:
    parts = urlsplit(address)
    return f"{parts.path.rpartition('/')[0]}/ {sorted(parse_qs(parts.query))}"


def crawl(
    get: Callable[[str], httpx2.Response], *, most: int, kind: Callable[[str], str] = kind_of
) -> Iterator[tuple[str, httpx2.Response]]:
    """Follows the links from Today, at most so many of a kind, and no download."""
    waiting, seen, counts = ["/"], {"/"}, Counter[str]()
    while waiting:
        yield (address := waiting.pop(0)), (response := get(address))
        is_page = response.headers.get("content-type", "").startswith("text/html")
        for link in _LINK.finditer(response.text if is_page else ""):
            found = urljoin(address, unescape(link[1]))
            is_new = found.startswith("/") and found not in seen and " download" not in link[0]
            if is_new and counts[kind(found)] < most:
                seen.add(found)
                counts[kind(found)] += 1
                waiting.append(found)


@contextmanager
def _serving(home: Path) -> Iterator[httpx2.Client]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [VITA, "--home", str(home), "serve", "--tended", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            url = f"http://127.0.0.1:{port}"
            with httpx2.Client(base_url=url, trust_env=False, timeout=120) as client:
                assert server.stdout and server.stdout.readline()
                client.get("/status")
                yield client
        finally:
            server.terminate()


def _report(what: str, answers: list[tuple[str, httpx2.Response]]) -> bool:
    by_address: dict[str, list[float]] = defaultdict(list)
    for address, response in answers:
        by_address[address].append(response.elapsed.total_seconds() * 1000)
    times = [each for own in by_address.values() for each in own]
    p95 = quantiles(times, n=20)[-1]
    failed = [f"{e.status_code} {address}" for address, e in answers if e.status_code >= 400]
    slowest = sorted(by_address, key=lambda address: -median(by_address[address]))[:6]
    sys.stdout.write(
        f"{what}: {len(times)} answers of {len(by_address)} pages, median {median(times):.0f} ms, "
        f"95th percentile {p95:.0f} ms ({'under' if p95 < _TARGET_MS else 'OVER'} {_TARGET_MS}), "
        f"{len(failed)} failed {failed[:5] or ''}\n  slowest: "
        f"{', '.join(f'{each} {median(by_address[each]):.0f}' for each in slowest)}\n"
    )
    return not failed and p95 < _TARGET_MS


def _during_rebuilds(
    home: Path, client: httpx2.Client, pages: list[str]
) -> Iterator[tuple[str, httpx2.Response]]:
    """A typed-in value makes a new generation of the record, and new trends and views."""
    for value, marker in ((101, "ldl"), (61, "hdl"), (88, "glucose")):
        command = [VITA, "--home", str(home), "record", marker, str(value), "mg/dL"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            while run.poll() is None:
                pages.append(address := pages.pop(0))
                yield address, client.get(address)
        if run.returncode:
            sys.exit(f"vita record {marker} failed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=10)
    parser.add_argument("--home", type=Path, help="one to copy, in place of a new demo")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        if options.home:
            shutil.copytree(options.home, home)
        else:
            vita(home, "demo", home, "--years", options.years, "--no-serve")
        vita(home, "update-trends")
        vita(home, "brief")
        with _serving(home) as client:
            time.sleep(3)  # as long as a person takes to reach the browser
            found = crawl(client.get, most=_MOST_OF_A_KIND)
            first = [(a, e) for a, e in found if "html" in e.headers.get("content-type", "")]
            pages = [address for address, _ in first]
            again = [(address, client.get(address)) for address in pages * _ROUNDS]
            rebuilding = list(_during_rebuilds(home, client, pages))
    results = [("First view", first), ("Later views", again), ("During rebuilds", rebuilding)]
    sys.exit(not all([_report(*each) for each in results]))  # noqa: C419 (each is printed)


if __name__ == "__main__":
    main()
