import re
import subprocess
import sys

import pytest
from numpy.testing import assert_allclose
from user import run, succeed

import faintly as ft


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("job")
    assert run(folder, "simulate -o night.tif --snr 18 --frames 30").returncode == 0
    ft.write_boxes(ft.read_boxes(folder / "night.csv")[:30], folder / "examples.csv")
    assert run(folder, "train night.tif examples.csv -o model.json").returncode == 0
    return folder


def test_the_main_job(folder):
    assert (
        run(
            folder, "detect model.json night.tif -o found.csv --frames 10: --video out.mp4"
        ).returncode
        == 0
    )
    report = run(folder, "evaluate found.csv night.csv --frames 10:").stdout
    assert float(re.search(r"average precision +(\S+)", report)[1]) > 0.9
    assert len(ft.read(folder / "out.mp4")) == 20
    expected = ft.load(folder / "model.json").detect(ft.read(folder / "night.tif")[10:])
    found = ft.read_boxes(folder / "found.csv")
    assert_allclose(found[["frame", "x"]] - [10, 0], expected[["frame", "x"]], atol=1e-3)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("detect model.json absent.mp4 -o a.csv", "absent.mp4: No such file"),
        ("detect night.csv night.tif -o a.csv", "not a faintly model"),
        ("detect model.json night.tif -o night.tif", "overwrite"),
        ("detect model.json night.tif -o absent/a.csv", "does not exist"),
        ("detect model.json night.tif -o a.csv --frames 99:", "none of the 30"),
        ("detect model.json night.tif -o a.csv --top many", "--top"),
        ("detect model.json night.tif -o a.csv --threshold 7", "threshold"),
        ("detect model.json night.tif -o a.csv --pixel-size 0", "pixel size"),
        ("detect model.json night.tif -o a.csv --report a.csv", "overwrite"),
        ("detect model.json night.tif --format coco", "needs --output"),
        ("detect model.json night.tif --channel 2", "no channel 2"),
        ("mark night.tif -o night.tif", "overwrite"),
        ("summarise night.csv -o night.csv", "overwrite"),
        ("convert night.csv -o a.json", "needs the frames"),
        ("train night.tif model.json -o a.json", "model.json: "),
        ("train night.tif", "Missing argument"),
    ],
)
def test_an_error_is_one_line(folder, command, message):
    result = run(folder, command)
    assert result.returncode != 0
    assert result.stderr.count("\n") == 1
    assert message in result.stderr


def test_the_demo_shows_the_gain(tmp_path):
    single, multi = re.findall(r"(\d+)%$", run(tmp_path, "demo").stdout, re.MULTILINE)
    assert int(multi) > int(single) + 25
    assert (
        ft.read(tmp_path / "demo/demo.png")[0].shape == ft.read(tmp_path / "demo/demo.mp4")[0].shape
    )


def test_rows_are_printed_with_their_file_time_and_units(folder):
    text = succeed(folder, "detect model.json night.tif --rate 5 --pixel-size 0.5 --unit mm").stdout
    (folder / "printed.csv").write_text(text)
    found = ft.read_boxes(folder / "printed.csv")
    assert set(found.file) == {"night.tif"}
    assert_allclose(found[["time", "x_mm"]], found[["frame", "x"]] / [5, 2], atol=1e-3)


@pytest.mark.parametrize("output", ["a.json", "a.txt", "labels --format yolo"])
def test_detect_writes_other_tools_formats(folder, output):
    succeed(folder, f"detect model.json night.tif -o {output}")
    succeed(folder, f"convert {output.split()[0]} night.tif -o back.csv")
    expected = ft.load(folder / "model.json").detect(folder / "night.tif")
    found = ft.read_boxes(folder / "back.csv")
    assert list(found.frame) == list(expected.frame)
    assert (found.x - expected.x).abs().median() < 0.01
    assert not list(folder.glob("*.partial.csv"))


@pytest.mark.parametrize(
    ("command", "unused"),
    [("--help", "numpy"), ("detect model.json night.tif -o a.csv", "pandas scipy matplotlib av")],
)
def test_slow_libraries_load_only_when_needed(folder, command, unused):
    arguments = [sys.executable, "-X", "importtime", "-m", "faintly", *command.split()]
    log = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=True).stderr
    loaded = set(re.findall(r"\| +(\w+)$", log, re.MULTILINE))
    assert "typer" in loaded
    assert loaded.isdisjoint(unused.split())


@pytest.mark.parametrize(
    ("flag", "options"),
    [("--min-distance 60", {"min_distance": 60}), ("--false-alarms 5", {"false_alarms": 5})],
)
def test_a_flag_does_what_its_option_does(folder, flag, options):
    succeed(folder, f"detect model.json night.tif -o flagged.csv {flag}")
    expected = ft.load(folder / "model.json").detect(folder / "night.tif", **options)
    assert_allclose(ft.read_boxes(folder / "flagged.csv").x, expected.x, atol=1e-3)
