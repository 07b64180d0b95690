"""What holds whatever the input, the process or the version."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from kept_models import KINDS, kept_frames
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from references import blob, noise

import faintly as ft

MODELS = Path(__file__).parent / "models"


@pytest.fixture(scope="module", params=["video", "outlines"])
def any_detector(request):
    return ft.load(MODELS / f"{request.param}.v1.json")


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_of_an_earlier_release_finds_the_same_objects(kind):
    """Scores may improve from release to release, but not the loss of what was found surely."""
    expected = pd.read_csv(MODELS / f"{kind}.v1.csv")
    found = ft.load(MODELS / f"{kind}.v1.json").detect(kept_frames(kind)[0])
    assert ft.evaluate(found, expected[expected.probability > 0.9], 0.5).recall == 1
    assert ft.evaluate(found, expected, 0.5).precision > 0.9


@settings(max_examples=15)
@given(gain=st.floats(-12, 12), offset=st.floats(-1e6, 1e6))
def test_gain_and_offset_change_no_detection(any_detector, gain, offset):
    frames = kept_frames("video")[0][:10].astype(float)
    expected = any_detector.detect(frames)
    assert len(expected) > 5
    found = any_detector.detect(10**gain * (frames + offset))
    assert_allclose(found[["frame", "x", "y"]], expected[["frame", "x", "y"]], atol=0.05)


@settings(max_examples=15)
@given(dx=st.integers(0, 70), dy=st.integers(0, 70))
def test_a_shift_moves_the_detection_with_it(detector, dx, dy):
    scene = noise((260, 260)) + 10 * blob((260, 260), 130.3, 120.6, 3)
    found, expected = (
        detector.detect([scene[y : y + 180, x : x + 180]]) for x, y in ((dx, dy), (0, 0))
    )
    assert_allclose(found[["x", "y"]] + [dx, dy], expected[["x", "y"]], atol=1e-3)


@given(
    hnp.arrays(
        hnp.floating_dtypes() | hnp.integer_dtypes() | hnp.unsigned_integer_dtypes(), (9, 41, 43)
    )
)
def test_any_values_give_probabilities(any_detector, frames):
    frames.setflags(write=False)
    assume(np.abs(frames[np.isfinite(frames)].astype(float)).max(initial=0) < 1e30)
    found = any_detector.detect(frames[:, ::-1], top=3)
    assert found.probability.between(0, 1).all()
    assert np.isfinite(found[["x", "y", "score"]].to_numpy()).all()


@given(st.integers(1, 70), st.integers(1, 70))
def test_tiles_leave_no_seam_at_any_template_size(rows, columns):
    image = noise((211, 389))
    impulse = np.zeros((rows, columns))
    impulse[rows // 2, columns // 2] = 1
    assert_allclose(ft.correlate(image, impulse), image, atol=1e-5)


def test_a_detector_works_in_a_spawned_process(any_detector):
    frames = kept_frames("video")[0]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert_frame_equal(
            pool.submit(any_detector.detect, frames).result(), any_detector.detect(frames)
        )


def test_threads_may_share_a_bank_and_an_accumulator():
    bank, images = ft.Bank(noise((2, 9, 9))), [noise((60 + side, 80)) for side in range(12)]
    accumulator, alone = (ft.Accumulator([np.full((3, 3), 1 / 9)]) for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        for image, planes in zip(images, pool.map(bank.ncc, images), strict=True):
            assert_allclose(planes, ft.Bank(bank.filters).ncc(image))
        list(pool.map(accumulator.update, [images[0]] * 11))
    assert_allclose(accumulator.update(images[0]), [alone.update(images[0]) for _ in range(12)][-1])


def test_the_floating_point_mode_is_left_alone(any_detector):
    any_detector.detect(kept_frames("video")[0])
    assert np.float32(1e-38) * np.float32(0.01) > 0


def test_ctrl_c_ends_a_call_inside_the_core():
    """Left alone, this update would take minutes."""
    kernel = np.random.default_rng(0).random((301, 301))
    accumulator = ft.Accumulator([kernel / kernel.sum()], threads=1)
    log_ratios = np.zeros((4000, 2000), "f4")
    timer = threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        accumulator.update(log_ratios)
    assert accumulator.update(np.zeros((3, 3))).shape == (3, 3)
