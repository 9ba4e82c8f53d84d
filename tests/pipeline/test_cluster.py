import hashlib
import json
import shutil
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import dask
import pytest
from distributed import KilledWorker, Security

from tests.ocr import scans
from tests.support.bad_files import BAD_FILES
from tests.support.cluster import LocalCluster, until
from tests.support.pdfs import glucose_report, lab_report, row
from vita_pipeline.home import Home, VitaError
from vita_pipeline.home.settings import load_settings
from vita_pipeline.ingest import cluster, remote
from vita_pipeline.ingest.passwords import keep_password
from vita_pipeline.ingest.reader_process import Request
from vita_pipeline.ingest.survey import survey
from vita_pipeline.ingest.sync import sync_extractions

# The real reader, but for files with certain endings. It cannot open the home.
READER = """
import os, sys, time
from pathlib import Path
from vita_pipeline.ingest import worker
def apart(event, arguments):
    if event == "open" and str(arguments[0]).startswith({home!r}):
        raise PermissionError
sys.addaudithook(apart)
real = worker.extract_file
def extract(path, content, **options):
    if content.endswith(b"%crash"):
        os.abort()
    if content.endswith(b"%hang"):
        time.sleep(600)
    if content.endswith(b"%stall") and not Path("stalled").exists():
        Path("pid").write_text(str(os.getppid()))
        Path("pid").rename("stalled")
        time.sleep(600)
    return real(path, content=content, **options)
worker.extract_file = extract
worker.main(sys.argv[1])
"""


def faulty_reader(home):
    command = [sys.executable, "-c", READER.format(home=str(home.root))]
    return f"from vita_pipeline.ingest import reader_process as r; r._COMMAND = {command!r}"


def kill_the_stalled_worker(local):
    until((local.folder / "stalled").exists)
    pid = int((local.folder / "stalled").read_text())
    (worker,) = (each for each in local.processes if each.pid == pid)
    worker.kill()


def written(home):
    files = [home.manifest_file, *home.extracted.glob("*/*")]
    return {home.relative(path): json.loads(path.read_bytes()) for path in files}


def results(home):
    return {
        each["source_file"]: [
            (r["marker_id"], r["value"]) for p in each["panels"] for r in p["results"]
        ]
        for each in written(home).values()
        if "panels" in each
    }


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_reads_as_this_machine_does(
    home, drop, tmp_path, monkeypatch
):
    monkeypatch.setenv("VITA_PIPELINE__BATCH_SECONDS", "3600")
    home.markers_file.write_text('version = 1\n[iron]\naliases = "Järnhalt"\n', "utf-8")
    drop("own name.pdf", lab_report(row("Järnhalt", "91", "ug/dL", "38-169")))
    drop("scan.pdf", scans.scanned())
    drop("stall.pdf", glucose_report(77) + b"\n%stall")
    drop("cut.pdf", BAD_FILES["truncated"]())
    locked = drop("locked.pdf", BAD_FILES["encrypted"]()).read_bytes()
    keep_password(home, hashlib.sha256(locked).hexdigest(), "a")
    for value in range(80, 84):
        drop(f"{value}.pdf", glucose_report(value))
    usual = Home(shutil.copytree(home.root, tmp_path / "usual"))

    with LocalCluster(tmp_path / "cluster") as local, ThreadPoolExecutor(1) as threads:
        local.add_workers(2, faulty_reader(home))
        monkeypatch.setenv("VITA_NOW", "2025-03-01T08:00:00Z")  # which the workers lack
        sync_extractions(usual)
        monkeypatch.setenv("VITA_PIPELINE__CLUSTER", local.address)
        killing = threads.submit(kill_the_stalled_worker, local)
        assert sync_extractions(home).read == 9
        killing.result()

        assert written(home) == written(usual)
        found = results(home)
        assert [value for _, value in found["medical/scan.pdf"]] == scans.VALUES
        assert found["medical/own name.pdf"] == [("iron", 91)]
        assert found["medical/stall.pdf"] == [("glucose", 77)]
        assert found["medical/locked.pdf"] == [("glucose", 92)]

        monkeypatch.setenv("VITA_PIPELINE__DOCUMENT_SECONDS", "5")
        drop("crash.pdf", glucose_report(60) + b"\n%crash")
        drop("hang.pdf", glucose_report(61) + b"\n%hang")
        drop("later.pdf", glucose_report(62))
        failures = sync_extractions(home).manifest.failures
        assert "crashed" in failures.pop("memory/sources/medical/crash.pdf").error
        assert "longer than 5" in failures.pop("memory/sources/medical/hang.pdf").error
        assert list(failures) == ["memory/sources/medical/cut.pdf"]
        assert results(home)["medical/later.pdf"] == [("glucose", 62)]

    left = b"".join(path.read_bytes() for path in local.folder.rglob("*") if path.is_file())
    assert b"Starting worker" in left
    assert not [word for word in (b"%PDF", b"Glucose", b"Cholesterol", b".pdf") if word in left]


@pytest.mark.slow
def test_a_cluster_over_tls_with_a_wrong_worker_and_then_with_none(
    home, drop, tmp_path, monkeypatch
):
    keys = Security.temporary()
    (tmp_path / "cert.pem").write_text(keys.tls_ca_file)
    (tmp_path / "key.pem").write_text(keys.tls_client_key)
    tls = {"distributed.comm.tls.ca-file": str(tmp_path / "cert.pem")}
    for role in ("scheduler", "worker", "client"):
        for part in ("cert", "key"):
            tls[f"distributed.comm.tls.{role}.{part}"] = str(tmp_path / f"{part}.pem")
    environment = {"DASK_" + k.replace(".", "__").replace("-", "_").upper(): tls[k] for k in tls}
    monkeypatch.setattr(cluster, "_ALONE_SECONDS", 2)
    monkeypatch.setenv("VITA_PIPELINE__BATCH_SECONDS", "3600")
    drop("a.pdf", glucose_report(80))
    drop("b.pdf", glucose_report(81) + b"\n%stall")
    drop("c.pdf", glucose_report(82))

    with LocalCluster(tmp_path / "cluster", "tls", **environment) as local, dask.config.set(tls):
        monkeypatch.setenv("VITA_PIPELINE__CLUSTER", local.address)
        assert local.address.startswith("tls://127.0.0.1:")
        (bare,) = local.add_workers(1, "sys.modules['rapidocr'] = None")
        with pytest.raises(VitaError, match=r"worker, tls:.*the `ocr` extra \(none; this machine"):
            sync_extractions(home)
        assert not list(home.extracted.glob("*/*"))
        bare.kill()

        local.add_workers(1, faulty_reader(home))
        with ThreadPoolExecutor(1) as threads:
            threads.submit(kill_the_stalled_worker, local)
            with pytest.raises(VitaError, match=r"has no workers.*pipeline\.cluster"):
                sync_extractions(home)

    monkeypatch.delenv("VITA_PIPELINE__CLUSTER")
    synced = sync_extractions(home)
    assert (synced.read, synced.manifest.failures) == (2, {})
    assert sorted(results(home).values()) == [[("glucose", value)] for value in (80, 81, 82)]


@pytest.mark.slow
def test_a_cluster_that_cannot_be_reached(home, drop, vita, monkeypatch):
    drop("a.pdf", glucose_report())
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("VITA_PIPELINE__CLUSTER", address)
        outcome = vita("update-trends")
    assert outcome.code == 1
    assert f"The cluster at {address} cannot be reached" in outcome.err
    assert not survey(home).manifest.failures


def test_without_the_extra(home, drop, monkeypatch):
    drop("a.pdf", glucose_report())
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.setenv("VITA_PIPELINE__CLUSTER", "tcp://127.0.0.1:1")
    with pytest.raises(VitaError, match="needs the `dask` extra"):
        sync_extractions(home)


@pytest.mark.parametrize("address", ["host", "host:8786", "http://host:8786", "tcp://host"])
def test_an_address_of_another_form(home, monkeypatch, address):
    monkeypatch.setenv("VITA_PIPELINE__CLUSTER", address)
    with pytest.raises(VitaError, match="like tcp://host:8786"):
        load_settings(home)


@pytest.mark.parametrize("name", ["VITA", "pymupdf", "the `ocr` extra"])
def test_a_worker_that_joins_later_reads_nothing_with_another_version(name):
    request = Request("report.pdf", None, "hunter2", glucose_report())
    fault, reply = remote.read(request, 60, remote.versions() | {name: "0.0"})
    assert f"another version of {name}" in fault
    assert not reply
    assert "hunter2" not in repr(request)


@pytest.fixture
def unconnected(home, monkeypatch):
    for step in ("_connect", "_wait_for_workers", "_check_workers"):
        monkeypatch.setattr(cluster.Cluster, step, lambda self: 8)
    return cluster.Cluster(home, "tcp://127.0.0.1:1")


def test_only_so_many_bytes_are_on_their_way(unconnected, drop, monkeypatch):
    monkeypatch.setattr(cluster, "_MOST_BYTES", 25)
    request, sent, go_on = Request(str(drop("a.pdf", b"x" * 10)), None, None), [], threading.Event()

    def send(request, seconds):
        sent.append(request)
        go_on.wait()
        return cluster.failed_extraction("", "")

    monkeypatch.setattr(unconnected, "_send", send)
    with ThreadPoolExecutor(5) as threads:
        for _ in range(5):
            threads.submit(unconnected.read, request, 60)
        until(lambda: len(sent) >= 2)
        go_on.wait(0.2)
        at_once = len(sent)
        go_on.set()
    assert (at_once, len(sent)) == (2, 5)


def test_a_report_whose_workers_keep_dying_is_read_here(unconnected, drop, monkeypatch):
    def send(request, seconds):
        raise KilledWorker("task", None, 3)

    monkeypatch.setattr(unconnected, "_send", send)
    extraction = unconnected.read(Request(str(drop("a.pdf", glucose_report())), None, None), 60)
    assert [result.value for result in extraction.results()] == [92]
