"""Input past a limit is refused before it costs memory or time."""

import contextlib
import json
import os
import resource
from pathlib import Path

import numpy as np
import pytest
import tifffile
from kept_models import kept_frames

import faintly as ft

MODELS = Path(__file__).parent / "models"
SQUARE = np.array([(0, 0), (9, 0), (9, 9), (0, 9)])
FRAMES, TRUTH = kept_frames("video")


@contextlib.contextmanager
def capped(megabytes=500):
    """As `ulimit -v` does, above what the process has already."""
    before = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20), before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def vast(*shape, dtype="i4"):
    """It takes no memory until it is copied."""
    return np.broadcast_to(np.ones((), dtype), shape)


def detect(frame, **options):
    return ft.load(MODELS / "video.v1.json").detect([frame], **options)


PAST_A_LIMIT = {
    "a frame's side": lambda: detect(vast(9, 65537)),
    "a frame's area": lambda: detect(vast(16385, 16384)),
    "sensors' area": lambda: detect(vast(2, 30000, 30000), channel_axis=0),
    "a mask": lambda: detect(FRAMES[0], mask=vast(60000, 60000)),
    "an image": lambda: ft.correlate(vast(60000, 60000), [[1]]),
    "a training frame": lambda: ft.train([vast(60000, 60000)], TRUTH[:2]),
    "a template": lambda: ft.Filter(vast(9, 4097)),
    "a bank": lambda: ft.Bank(vast(16385, 1, 1)),
    "subclasses": lambda: ft.Accumulator([[[1]]] * 257),
    "velocities": lambda: ft.Accumulator(ft.Motion([[[1]]], velocity_reach=9)),
    "a step": lambda: ft.Accumulator([np.full((515, 515), 515.0**-2)]),
    "states": lambda: ft.Accumulator(ft.Motion([[[1]]], velocity_reach=8)).update(
        vast(2800, 2800, dtype="f4")
    ),
    "labels": lambda: ft.train(FRAMES, TRUTH.iloc[[0] * 257].assign(label=range(257)), threads=1),
    "speed": lambda: ft.train(FRAMES, TRUTH, speed=1025, threads=1),
    "an outline": lambda: ft.from_outlines(SQUARE, size=1e6),
    "an outline's poses": lambda: ft.from_outlines(
        SQUARE, size=900, angles=(0, 360), scales=(1, 3)
    ),
    "a label": lambda: ft.from_outlines({"a" * 1025: SQUARE}),
}


@pytest.mark.parametrize("what", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(what):
    with capped(), pytest.raises(ValueError, match=r"limit|from \d to|at most"):
        PAST_A_LIMIT[what]()


def test_a_vast_frame_in_a_file_is_not_decoded(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", shape=(30000, 30000), dtype="u1")
    with capped(), pytest.raises(ValueError, match=r"a\.tif is 30000x30000, over the limit"):
        ft.read(tmp_path / "a.tif")[0]


def test_a_vast_model_is_not_read(tmp_path):
    (tmp_path / "a.json").touch()
    os.truncate(tmp_path / "a.json", 2**34)
    with capped(100), pytest.raises(ValueError, match="over the limit"):
        ft.load(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("binning", "message"),
    [(2**32 + 1, "out of range"), (1e300, "out of range"), (1.5, "whole number")],
)
def test_a_model_s_number_is_never_cast_to_another(tmp_path, binning, message):
    model = json.loads((MODELS / "design.v1.json").read_text())
    model["targets"][0]["binning"] = binning
    (tmp_path / "a.json").write_text(json.dumps(model))
    with pytest.raises(ValueError, match=message):
        ft.load(tmp_path / "a.json")


def test_the_limit_on_poses_holds_for_the_whole_model(tmp_path):
    model = json.loads((MODELS / "outlines.v1.json").read_text())
    target = model["targets"][0]
    shape = target["outlines"]["shapes"][0] | {"angles": [0] * 200, "scales": [1] * 100}
    model["targets"] = [target | {"outlines": {"shapes": [shape | {"name": n}]}} for n in "ab"]
    (tmp_path / "a.json").write_text(json.dumps(model))
    with pytest.raises(ValueError, match="40000 poses"):
        ft.load(tmp_path / "a.json")


@pytest.mark.parametrize(("count", "message"), [(10**6, "not a faintly"), (2**23, "limit")])
def test_a_long_list_of_objects_is_refused(tmp_path, count, message):
    (tmp_path / "a.json").write_text("[" + "{}," * count + "0]")
    with capped(), pytest.raises(ValueError, match=message):
        ft.load(tmp_path / "a.json")


def test_a_bad_model_is_named_whatever_its_name_s_encoding(tmp_path):
    path = tmp_path / os.fsdecode(b"mod\xe8le.json")
    path.write_text("{}")
    with pytest.raises(ValueError, match=r"le\.json: this is not a faintly model"):
        ft.load(path)
