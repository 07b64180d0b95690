import re
import subprocess
import sys

import pytest
from numpy.testing import assert_allclose

import faintly as ft


def run(folder, command):
    arguments = [sys.executable, "-m", "faintly", *command.split()]
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=False)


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
        ("train night.tif model.json -o a.json", "no header"),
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
