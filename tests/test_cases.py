"""Inputs that break other tools, through every scorer and interface."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from kept_models import kept_frames, make
from numpy.testing import assert_allclose
from PIL import Image
from references import noise
from user import call, write_video

import faintly as ft

SHAPE = (96, 128)
SCORERS = ["video", "design", "outlines"]


@cache
def trained(scorer):
    frames, truth = kept_frames("video")
    return ft.train(frames, truth[::3], design="mach") if scorer == "design" else make(scorer)


def disc(x, y, shape=SHAPE):
    rows, columns = np.indices(shape)
    return np.clip(7 - np.hypot(columns - x, rows - y), 0, 1)


def scene(x=40, y=30, shape=SHAPE, seed=0):
    return 100 + 2 * noise(shape, seed) + 30 * disc(x, y, shape)


def with_area(value, area=np.s_[:, 70:]):
    frame = scene()
    frame[area] = value
    return frame


ONE = [(0, 40, 30)]
# The frames, and each object's frame, x and y.
CASES = {
    "flat ground": ([40 + 30 * disc(40, 30)], ONE),
    "thermal counts": ([(scene(shape=(512, 640)) + 7950).astype("u2")], ONE),
    "a NaN": ([with_area(np.nan, np.s_[80, 100])], ONE),
    "an infinity": ([with_area(-np.inf, np.s_[80, 100])], ONE),
    "between pixels": ([scene(23.5, 33.5)], [(0, 23.5, 33.5)]),
    "the border": ([scene() + 30 * disc(90, 5)], [*ONE, (0, 90, 5)]),
    "a plateau": ([np.minimum(scene() + 400 * disc(40, 30) ** 4, 255).astype("u1")], ONE),
    "nothing there": ([100 + 2 * noise(SHAPE, seed) for seed in range(16)], []),
    "a frozen camera": ([100 + 2 * noise(SHAPE)] * 16, []),
    "blank frames": ([np.zeros(SHAPE, "u1")] * 3, []),
    "a lost frame": ([scene(), np.full(SHAPE, np.nan), scene(seed=1)], [*ONE, (2, 40, 30)]),
    "a new size": ([scene(), scene(60, 50, (80, 90), 1)], [*ONE, (1, 60, 50)]),
    "big-endian": ([(scene() - 110).astype(">i2")], ONE),
    "half floats": ([scene().astype("f2")], ONE),
    "large integers": ([scene().astype("i8") + 2**45], ONE),
    "huge values": ([(1e27 * scene()).astype("f4")], ONE),
    "tiny values": ([1e-27 * scene()], ONE),
    "booleans": ([disc(40, 30) > 0.5], ONE),
    "strides": ([np.asfortranarray(np.repeat(scene()[::-1], 2, 1))[::-1, ::2]], ONE),
    "read-only colour": ([np.broadcast_to(scene()[..., None], (*SHAPE, 3))], ONE),
}


def by_detect(detector, frames, folder):
    return detector.detect(frames)


def by_stream(detector, frames, folder):
    return ft.tabulate(detector.stream(iter(frames)))


def by_command(detector, frames, folder):
    detector.save(folder / "model.json")
    for index, frame in enumerate(frames):
        np.save(folder / f"f{index}.npy", frame)
    if call(folder, "detect model.json f*.npy -o found.csv"):
        raise ValueError("the command failed")
    return ft.read_boxes(folder / "found.csv")


each_scorer = pytest.mark.parametrize("scorer", SCORERS)
each_interface = pytest.mark.parametrize("search", [by_detect, by_stream, by_command])


def assert_finds(found, expected):
    places = found[["frame", "x", "y"]].sort_values(["frame", "x"]).to_numpy(float)
    assert_allclose(places, np.reshape(expected, (-1, 3)), atol=0.4)


@each_interface
@each_scorer
@pytest.mark.parametrize("case", CASES)
def test_each_object_is_found_once_and_nothing_else(tmp_path, case, scorer, search):
    frames, expected = CASES[case]
    assert_finds(search(trained(scorer), frames, tmp_path), expected)


@each_interface
@each_scorer
@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (np.ones((1, 1)), "larger than the"),
        (np.ones((0, 64)), "empty"),
        (np.ones(SHAPE, complex), "real numbers"),
        (np.full(SHAPE, 1e35), "over the limit"),
        (np.full(SHAPE, 1e35, "f4"), "over the limit"),
    ],
)
def test_a_frame_that_cannot_be_searched_is_refused(
    tmp_path, capsys, frame, message, scorer, search
):
    with pytest.raises(ValueError, match=r"frame 1|command failed") as caught:
        search(trained(scorer), [scene(), frame], tmp_path)
    assert message in str(caught.value) + capsys.readouterr().err


@each_interface
@each_scorer
@pytest.mark.parametrize("value", [0, 100, 255, np.nan])
def test_a_flat_or_missing_area_shifts_no_threshold_elsewhere(tmp_path, value, scorer, search):
    assert_finds(search(trained(scorer), [with_area(value)], tmp_path), ONE)


@pytest.mark.parametrize("search", [by_detect, by_stream])
def test_a_lost_signal_holds_nothing(detector, search):
    frames = ft.simulate(70, snr=18).frames
    frames[40:50] = 0
    found = search(detector, frames, None)
    assert set(found.frame) == {*range(40), *range(50, 70)}


@each_scorer
def test_a_masked_area_shifts_no_threshold(scorer):
    mask = np.indices(SHAPE)[1] < 64
    frame = scene() + 30 * disc(100, 60)
    assert_finds(trained(scorer).detect([frame], mask=mask), ONE)
    assert_finds(trained(scorer).detect([np.ma.array(frame, mask=~mask)]), ONE)


@each_scorer
@pytest.mark.parametrize("source", ["f*.png", "f*.tif", "a.mkv"])
def test_16_bit_files_are_searched_in_order(tmp_path, scorer, source):
    frames = np.array([scene(30 + 9 * time, seed=time) + 7600 for time in range(3)], "u2")
    write_video(tmp_path / "a.mkv", frames, "ffv1", "gray16le")
    names = [source.replace("*", number) for number in ("1", "2", "10")]
    for name, frame in zip(names, frames if "*" in source else [], strict=False):
        Image.fromarray(frame).save(tmp_path / name)
    trained(scorer).save(tmp_path / "model.json")
    assert call(tmp_path, f"detect model.json {source} -o found.csv") == 0
    for found in (ft.read_boxes(tmp_path / "found.csv"), trained(scorer).detect(tmp_path / source)):
        assert_finds(found, [(time, 30 + 9 * time, 30) for time in range(3)])
        assert list(found.file) == names


@pytest.mark.parametrize("design", [None, "mach"])
@pytest.mark.parametrize(
    ("change", "message"),
    [({"x": 500}, "outside"), ({"frame": 30}, "frame 30"), ({"width": 0}, "width|size")],
)
def test_a_box_that_is_not_in_the_frames_is_refused(design, change, message):
    frames, truth = kept_frames("video")
    with pytest.raises(ValueError, match=message):
        ft.train(frames, pd.concat([truth[:9], truth[9:10].assign(**change)]), design=design)


@pytest.mark.parametrize("design", [None, "mach"])
def test_blank_examples_are_refused(design):
    frames, truth = kept_frames("video")
    with pytest.raises(ValueError, match="contrast"):
        ft.train(np.full_like(frames, 40), truth, design=design)
