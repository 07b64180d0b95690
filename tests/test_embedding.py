import io
import subprocess
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

import faintly as ft

ROOT = Path(__file__).parents[1]


def test_an_outside_project_finds_what_python_finds(detector, faint, tmp_path):
    """It installs the library that `make cpp` built."""
    prefix, build = tmp_path / "prefix", tmp_path / "build"
    for arguments in (
        ["--install", ROOT / "build/cpp", "--prefix", prefix],
        ["-S", ROOT / "tests/consumer", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"],
        ["--build", build],
    ):
        subprocess.run(["cmake", *arguments], check=True)

    detector.save(tmp_path / "model.json")
    frames = (8 * faint.frames).astype(np.uint16)
    command = [build / "consumer", tmp_path / "model.json", *map(str, frames.shape[1:])]
    output = subprocess.run(command, input=frames.tobytes(), capture_output=True, check=True).stdout
    expected = ft.tabulate(detector.stream(frames))[["frame", "x", "y", "score"]]
    assert len(expected) > 50
    assert_allclose(np.loadtxt(io.BytesIO(output)), expected, rtol=1e-9)
