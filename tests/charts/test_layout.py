import random
from datetime import date, timedelta
from itertools import pairwise

import pytest

from vita_pipeline.charts import Bars, Datum, Days, Hours, Ribbon, Span, Trace, lay_out, sparkline
from vita_pipeline.charts.axes import Values

DAY = date(2024, 3, 1)


def on(*values, days=None):
    return [Datum(DAY + timedelta(n), v) for n, v in zip(days or range(99), values, strict=False)]


def test_every_shape_is_inside_and_the_ticks_tell_the_truth():
    chance = random.Random(7)
    for _ in range(300):
        scale, size = (
            10 ** chance.randint(-4, 6),
            (chance.randint(200, 900), chance.randint(80, 300)),
        )
        days = sorted(
            chance.sample(range(chance.choice([9, 70, 800, 20_000])), chance.randint(1, 8))
        )
        data = on(
            *(chance.uniform(chance.choice([-1, 0, 0.98]), 1) * scale for _ in days), days=days
        )
        drawing = lay_out(Days.around(data), [Span(None, scale / 2), Trace(data)], size)
        assert all(0 <= m.x <= size[0] and 0 <= m.y <= size[1] for m in drawing.marks)
        for ticks in (drawing.x_ticks, drawing.y_ticks):
            assert len({tick.label for tick in ticks}) == len(ticks) >= 1
        first, *_, last = drawing.y_ticks
        per_step = (float(last.label) - float(first.label)) / (last.at - first.at)
        for datum, mark in zip(data, drawing.marks, strict=True):
            read_off = float(first.label) + (mark.y - first.at) * per_step
            assert read_off == pytest.approx(datum.value, abs=abs(per_step) / 10)


@pytest.mark.parametrize(
    ("last", "labels"),
    [
        (date(2024, 3, 3), ["1 Mar 2024", "2 Mar", "3 Mar"]),
        (date(2024, 3, 26), ["4 Mar 2024", "11 Mar", "18 Mar", "25 Mar"]),
        (date(2025, 1, 5), ["Apr 2024", "Jul 2024", "Oct 2024", "Jan 2025"]),
        (date(2033, 6, 1), ["2026", "2028", "2030", "2032"]),
    ],
)
def test_time_ticks_follow_the_calendar(last, labels):
    assert [label for _, label in Days.between(DAY, last).ticks(4)] == labels


@pytest.mark.parametrize("values", [[0], [5, 5], [0, 0.004], [-2.5], [1e6, 1e6 + 1]])
def test_a_scale_has_room_and_is_negative_only_for_negative_values(values):
    scale = Values.holding(values, 5)
    assert scale.low <= min(values) <= max(values) < scale.high
    assert (scale.low < 0) == (min(values) < 0)
    assert len(scale.ticks()) >= 2


def test_a_gap_stays_a_gap_and_a_lone_value_is_still_seen():
    data = on(1, 2, 3, 4, 5, days=[0, 1, 10, 20, 21])
    layers = [Trace(data, has_marks=False, gap=2), Ribbon([(d.when, 0, 6) for d in data], gap=2)]
    drawing = lay_out(Days.around(data), layers)
    assert [len(line.points) for line in drawing.lines] == [2, 2]
    assert (len(drawing.marks), len(drawing.areas)) == (1, 3)


def test_bars_start_at_zero_and_do_not_touch():
    data = on(100, 200, 150)
    drawing = lay_out(Days.between(data[0].when, data[-1].when), [Bars(data)], (300, 100))
    assert all(bar.y + bar.height == pytest.approx(100) for bar in drawing.bars)
    assert drawing.bars[1].height == pytest.approx(2 * drawing.bars[0].height, abs=0.02)
    assert all(one.x + one.width < other.x for one, other in pairwise(drawing.bars))


def test_data_beyond_the_axis_is_neither_drawn_nor_scaled_for():
    drawing = lay_out(Hours(), [Trace([Datum(6, 90), Datum(12, 110), Datum(30, 900)])], (240, 99))
    assert [mark.x for mark in drawing.marks] == [60, 120]
    assert float(drawing.y_ticks[-1].label) < 120


def test_a_mark_has_less_room_on_a_narrow_screen():
    drawing = lay_out(Hours(), [Trace([Datum(6, 1), Datum(7, 1), Datum(12, 1)])], (720, 99))
    assert [drawing.room_around(each, 240) for each in drawing.marks] == pytest.approx([10, 10, 50])


def test_a_sparkline_ends_in_one_mark_and_is_empty_without_values():
    assert sparkline([]).is_empty
    for data in (on(3), on(3, 4, 5)):
        drawing = sparkline([(each.when, each.value) for each in data])
        assert (len(drawing.marks), drawing.x_ticks, drawing.y_ticks) == (1, [], [])
