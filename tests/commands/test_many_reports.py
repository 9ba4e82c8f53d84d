import pytest

from vita_pipeline.cli.summary import _report_lines
from vita_pipeline.runner.report import FileReport


def reports(count):
    plain = [FileReport(f"{n}.pdf", "", in_trends=30, unmapped=1) for n in range(count - 2)]
    doubted = FileReport("doubted.pdf", "", in_trends=3, to_review=1, reasons=["a smudge"])
    return [doubted, FileReport("empty.pdf", ""), *plain]


def test_among_a_thousand_reports_those_that_need_a_look_stand_alone():
    assert _report_lines(reports(1000)) == [
        "doubted.pdf",
        "  3 in trends, 0 kept unmapped, 1 to review",
        "  review: a smudge",
        "empty.pdf",
        "  0 in trends, 0 kept unmapped, 0 to review",
        "998 reports with nothing to review",
        "  29,940 in trends, 998 kept unmapped",
    ]


@pytest.mark.parametrize("count", [3, 100])
def test_up_to_a_hundred_are_each_named(count):
    assert sum(line.endswith(".pdf") for line in _report_lines(reports(count))) == count
