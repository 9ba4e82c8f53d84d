"""All that a reader finds in a real export is stored. The readers' tests check what it finds."""

import shutil
from zoneinfo import ZoneInfo

import pytest

from tests.support.views import record
from vita_pipeline.home.settings import load_settings
from vita_pipeline.imports.adding import ExportAdder
from vita_pipeline.imports.answers import Given
from vita_pipeline.imports.importing import import_exports
from vita_pipeline.runner.exports import TABLES, count_rows
from vita_pipeline.store.build import build_record
from vita_pipeline.wearables.reading import read_export, recognise_export
from vita_pipeline.wearables.records import Answers

FOLDERS = "apple_health dexcom fit garmin_api garmin_export hevy libreview oura strong whoop"


@pytest.mark.slow
@pytest.mark.parametrize("folder", FOLDERS.split())
def test_the_record_has_each_row_of_a_real_export_once(home, samples, folder):
    files = [file for file in (samples / folder).rglob("*") if recognise_export(file)]
    answers = Answers(ZoneInfo("UTC"), load_settings(home).today(), "lb")
    record(home)
    assert files
    for file in files:
        shutil.rmtree(home.data)
        ExportAdder(home, Given("lb")).claim(file.name, file)
        import_exports(home)
        build_record(home)
        read = read_export(file, answers)
        expected = {table: len(getattr(read, table)) for table in TABLES}
        assert count_rows(home) == expected | {"outranked_sets": 0}, file.name
