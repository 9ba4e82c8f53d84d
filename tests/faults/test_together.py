"""Two writers and four readers at once, each a process."""

import json
from itertools import pairwise

import pytest

from tests.faults import homes
from tests.support.pdfs import glucose_report
from vita_pipeline.corrections.log import load_corrections
from vita_pipeline.lineage.pending import pending_work

_GLUCOSE = ["sql", "SELECT value FROM results WHERE marker_id = 'glucose' ORDER BY 1", "--json"]


@pytest.mark.slow
def test_nothing_is_lost_or_doubled_and_readers_see_whole_records(launcher, used, tmp_path):
    paths = {}
    for year, value in enumerate((101, 102, 103), 2015):
        paths[value] = tmp_path / f"{value}.pdf"
        paths[value].write_bytes(glucose_report(value, f"05/14/{year}"))
    record = ["record", "glucose", "104", "mg/dL", "--date", "2019-05-14"]
    stop = tmp_path / "stop"
    reads = (_GLUCOSE, ["trend", "glucose"], ["search", "glucose"], ["freshness"])
    readers = [launcher.start(used, each, until=stop) for each in reads]
    writers = [
        launcher.start(used, ["add", paths[101], paths[102]], ["brief"]),
        launcher.start(used, ["add", paths[102], paths[103]], record, ["brief"]),
    ]
    for writer in writers:
        writer.wait()
    stop.touch()
    for process in (*writers, *(reader.wait() for reader in readers)):
        assert [each.said for each in process.outcomes if each.code] == []

    seen = [[row["value"] for row in json.loads(each.out)] for each in readers[0].outcomes]
    assert (seen[0], seen[-1]) == ([89, 92], [89, 92, 101, 102, 103, 104])
    for earlier, later in pairwise(seen):
        assert set(earlier) <= set(later) and len(set(later)) == len(later)
    assert len(list(used.sources.rglob("*.pdf"))) == 5
    assert [each.kind for each in load_corrections(used).entries].count("add") == 1
    assert used.training_log.read_text().count("## 2026-05-18") == 1
    after = homes.state(used)
    editions = sorted(path.stem for path in used.briefs.glob("*.json"))
    assert sorted(after["delivered"]) == sorted(f"VITA {key}.txt" for key in editions)
    assert after["leftovers"] == []
    assert pending_work(used).data == []
