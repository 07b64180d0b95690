"""Runs the examples of the pages on files, tools and embedding, each page's in order."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from user import as_bytes

import faintly as ft

ROOT = Path(__file__).parents[1]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S)


def run_examples(page, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    programs = {"sh": ["sh", "-e"], "python": [sys.executable]}
    examples = [(programs[kind], code) for kind, code in blocks(page) if kind in programs]
    assert examples
    for program, code in examples:
        (folder / "example").write_text(code)
        environment = os.environ | {"PATH": path, "MPLBACKEND": "agg"}
        subprocess.run([*program, "example"], cwd=folder, env=environment, check=True)


def test_the_tutorial(tmp_path):
    """The truth stands in for the two downloads, which the pages' own tests make."""
    monday, tuesday = (ft.simulate(seed=seed).truth for seed in (1, 2))
    ft.write_boxes(monday[:30].assign(file="monday.tif"), tmp_path / "examples.csv")
    ft.write_boxes(tuesday[:10].assign(file="tuesday.tif"), tmp_path / "reviewed.csv")
    run_examples("tutorial.md", tmp_path)
    visits = pd.read_csv(tmp_path / "visits.csv")
    assert list(visits.file) == ["monday.tif", "tuesday.tif"]
    assert_allclose(visits[["end_time", "greatest_count"]], [[7.9, 4]] * 2, atol=1)


@pytest.mark.parametrize(
    "page",
    [
        "formats.md",
        "coordinates.md",
        "clusters.md",
        "coming-from.md",
        "detector.md",
        "multiframe.md",
    ],
)
def test_a_page_s_examples(page, detector, faint, tmp_path):
    detector.save(tmp_path / "model.json")
    for name in ("night.tif", "night2.tif"):
        ft.write_stack(faint.frames, tmp_path / name)
    run_examples(page, tmp_path)


def test_the_cpp_example(detector, faint, tmp_path):
    """It installs the library that `make cpp` built."""
    code = dict(blocks("cpp.md"))
    (tmp_path / "CMakeLists.txt").write_text(code["cmake"])
    (tmp_path / "main.cpp").write_text(code["cpp"])
    for arguments in (
        ["--install", ROOT / "build/cpp", "--prefix", "prefix"],
        ["-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}"],
        ["--build", "build"],
    ):
        subprocess.run(["cmake", *arguments], cwd=tmp_path, check=True)
    detector.save(tmp_path / "model.json")
    frames = as_bytes(faint.frames)
    output = subprocess.check_output("build/watcher", input=frames.tobytes(), cwd=tmp_path)
    expected = ft.tabulate(detector.stream(frames, threshold=0.9))[["frame", "x", "y", "score"]]
    assert len(expected) > 20
    assert_allclose(np.loadtxt(output.decode().splitlines()), expected, rtol=1e-4)
