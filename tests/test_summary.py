import pandas as pd
import pytest

import faintly as ft

FOUND = pd.DataFrame(
    [("b.mp4", "deer", frame) for frame in (10, 11, 11, 11, 30, 90)]
    + [("b.mp4", "boar", 11), ("a.mp4", "deer", 12)],
    columns=["file", "label", "frame"],
).assign(time=lambda table: table.frame / 10)


def rows(table):
    return [tuple(row) for row in table.to_numpy()]


def test_visits_bridge_short_absences():
    assert rows(ft.summarise(FOUND)) == [
        ("b.mp4", "deer", 10, 30, 1, 3, 3, 3),
        ("b.mp4", "boar", 11, 11, 1.1, 1.1, 1, 1),
        ("b.mp4", "deer", 90, 90, 9, 9, 1, 1),
        ("a.mp4", "deer", 12, 12, 1.2, 1.2, 1, 1),
    ]
    assert [len(ft.summarise(FOUND, gap)) for gap in (0, 1.7, 1.8, 6)] == [5, 5, 4, 3]


def test_without_times_the_gap_is_in_frames():
    assert [len(ft.summarise(FOUND.drop(columns="time"), gap)) for gap in (17, 18)] == [5, 4]


def test_a_visit_runs_across_the_files_of_a_time_lapse():
    series = pd.DataFrame({"frame": [3, 4], "time": [180, 240], "file": ["3.png", "4.png"]})
    assert rows(ft.summarise(series.assign(recording="dish"))) == [
        ("dish", "object", 3, 4, 180, 240, 1, 2)
    ]


def test_counts_include_empty_intervals():
    counts = ft.count(FOUND, 3).query("file == 'b.mp4' and label == 'deer'")
    assert rows(counts.iloc[:, 2:]) == [(0, 3, 4), (3, 1, 1), (6, 0, 0), (9, 1, 1)]


@pytest.mark.parametrize("function", [ft.summarise, ft.count])
def test_nothing_found_gives_an_empty_table(function):
    assert function(FOUND[:0]).greatest_count.empty
    with pytest.raises(ValueError, match="frame number"):
        function(FOUND.drop(columns="frame"))
