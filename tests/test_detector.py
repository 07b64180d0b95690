import itertools
import json
import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from references import blob, boxes, noise

import faintly as ft


@pytest.fixture(scope="module")
def spots():
    frames = [100 + noise((64, 64), seed) + 10 * blob((64, 64), 20 + seed, 30) for seed in range(8)]
    return ft.train(frames, boxes(*[(frame, 20 + frame, 30) for frame in range(8)]))


def places(found):
    return found.sort_values("y")[["x", "y"]].to_numpy()


def test_memory_finds_what_single_frames_cannot(detector, faint):
    single, multi = (
        ft.evaluate(detector.detect(faint.frames, top=20, stills=stills), faint.truth, 3)
        for stills in (True, False)
    )
    assert single.recall_at(0.1) < 0.6
    assert multi.recall_at(0.1) > 0.8


def test_stream_answers_each_frame_before_it_takes_the_next(detector, faint):
    taken = []
    camera = (taken.append(0) or frame for frame in faint.frames)
    for index, found in enumerate(detector.stream(camera)):
        assert len(taken) == index + 1
        assert (found["frame"] == index).all()
        assert_allclose(found["probability"], 1 / (1 + np.exp(-found["score"])))
    assert found.dtype.names == (
        "frame",
        "x",
        "y",
        "width",
        "height",
        "label",
        "score",
        "probability",
    )


def test_threshold_and_top_only_select(detector, faint):
    every = detector.detect(faint.frames, threshold=0.001)
    default = detector.detect(faint.frames)
    assert len(every) > len(default) > 0
    assert_frame_equal(default, every[every.probability >= 0.5].reset_index(drop=True))
    best = detector.detect(faint.frames, top=7)
    assert (best.groupby("frame").size() == 7).all()
    assert_frame_equal(default, best[best.probability >= 0.5].reset_index(drop=True))


def test_gain_offset_and_threads_change_nothing(detector, faint):
    expected = detector.detect(faint.frames, threads=1)
    assert_frame_equal(detector.detect(faint.frames, threads=3), expected, check_exact=True)
    assert_frame_equal(
        detector.detect(faint.frames.astype(float) * 1e-3 + 1e6), expected, atol=0.02
    )


def test_noise_and_blank_frames_hold_nothing(detector):
    assert detector.detect(100 + 2 * noise((300, 128, 128))).empty
    assert detector.detect([np.full((64, 64), 7), np.full((64, 64), np.nan)]).empty


def test_a_frozen_camera_adds_no_evidence(detector, faint):
    once = ft.tabulate(detector.stream(faint.frames[:10], top=3))
    frozen = ft.tabulate(detector.stream(faint.frames[:10].repeat(16, axis=0), top=3))
    assert_allclose(frozen.score[frozen.frame % 16 == 15], once.score)


def test_raw_thermal_counts_give_one_hit(spots):
    frame = np.uint16(8050 + 3 * noise((512, 640)) + 15 * blob((512, 640), 300, 200))
    assert_allclose(places(spots.detect([frame])), [[300, 200]], atol=0.7)


@pytest.mark.parametrize("side", [64, 1000])
def test_one_object_on_flat_ground_gives_one_hit(spots, side):
    found = spots.detect([40 + 30 * blob((side, side), 30.3, 40.6)])
    assert_allclose(places(found), [[30.3, 40.6]], atol=0.15)


def test_objects_at_the_border_are_found(spots):
    frame = 10 * (blob((64, 64), 30, 2) + blob((64, 64), 30, 40)) + 0.3 * noise((64, 64))
    assert_allclose(places(spots.detect([frame])), [[30, 2], [30, 40]], atol=0.8)


def test_the_border_breeds_no_false_peaks(detector):
    best = detector.detect(noise((600, 64, 64)), top=1, stills=True)
    at_edge = (np.minimum(best[["x", "y"]], 63 - best[["x", "y"]]) < 4).any(axis=1)
    assert at_edge.mean() < 0.45  # The rim is 23% of the area, and a peak there has fewer rivals.


def test_an_even_box_is_found_at_its_centre():
    frame = np.zeros((48, 48))
    frame[10:18, 20:28] = 5 + noise((8, 8))
    found = ft.train([frame], boxes((0, 23.5, 13.5))).detect([frame])
    assert_allclose(found[["x", "y", "width", "height"]], [[23.5, 13.5, 8, 8]], atol=0.1)


def test_dead_pixels_hide_no_object(spots):
    frame = 100 + noise((90, 90)) + 10 * blob((90, 90), 30, 40)
    frame[5, 5], frame[40, 30], frame[60:, 50:] = np.inf, np.nan, np.nan
    assert_allclose(places(spots.detect([frame])), [[30, 40]], atol=0.5)


def test_a_mask_says_where_to_look(detector, faint):
    mask = np.zeros((128, 128), bool)
    mask[:, 40:] = True
    frames = faint.frames.copy()
    frames[:, :, :40] = 1e4 * noise((60, 128, 40))
    found = detector.detect(frames, mask=mask)
    assert found.x.min() > 39
    assert ft.evaluate(found, faint.truth[faint.truth.x > 40], 3).f1 > 0.75


def test_a_saturated_area_shifts_no_threshold(detector):
    frames = noise((50, 200, 200))
    frames[:, :, 60:] = 0
    assert detector.detect(frames).empty


def test_several_labels_are_told_apart():
    shape = (96, 96)

    def frame(seed):
        return 10 * (blob(shape, 20 + seed, 30) - blob(shape, 60, 70 - seed, 4)) + noise(
            shape, seed
        )

    examples = pd.concat(
        [
            boxes(*[(t, 20 + t, 30) for t in range(6)]).assign(label="spark"),
            boxes(*[(t, 60, 70 - t) for t in range(6)], size=16).assign(label="pit"),
        ]
    )
    found = ft.train([frame(t) for t in range(6)], examples).detect([frame(9)]).sort_values("y")
    assert found[["label", "width"]].to_numpy().tolist() == [["spark", 8], ["pit", 16]]
    assert_allclose(places(found), [[29, 30], [60, 61]], atol=0.5)


def test_a_new_frame_size_starts_afresh(detector, faint):
    mixed = ft.tabulate(detector.stream([*faint.frames[:5, :90], *faint.frames]))
    assert_allclose(mixed.score[mixed.frame >= 5], ft.tabulate(detector.stream(faint.frames)).score)


def test_a_model_survives_its_file_and_pickle(detector, faint, tmp_path):
    detector.save(tmp_path / "model.json")
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]
    for copy in (ft.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(detector))):
        assert_frame_equal(
            copy.detect(faint.frames), detector.detect(faint.frames), check_exact=True
        )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "damaged"),
        (lambda text: "{}", "not a faintly model"),
        (lambda text: "[" * 100000, "nested"),
        (lambda text: json.dumps({**json.loads(text), "version": 99}), "version 99"),
        (lambda text: json.dumps({**json.loads(text), "targets": []}), "labels"),
    ],
)
def test_a_damaged_model_is_refused(detector, tmp_path, damage, message):
    path = tmp_path / "model.json"
    detector.save(path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=message):
        ft.load(path)


def test_a_missing_file_or_folder_is_named(detector, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        ft.load(tmp_path / "absent.json")
    with pytest.raises(FileNotFoundError, match="absent"):
        detector.save(tmp_path / "absent" / "model.json")


@pytest.mark.parametrize(
    ("frames", "options", "message"),
    [
        ([], {}, "no frames"),
        ([np.zeros((4, 4))], {}, "frame 0.*larger than the image, 4x4"),
        ([np.zeros((64, 64))], {"mask": np.ones((5, 5))}, "mask is 5x5"),
        ([np.zeros((64, 64))], {"mask": np.zeros((64, 64))}, "every pixel"),
        ([np.zeros((64, 64))], {"threshold": 3}, "probability"),
        ([np.zeros((64, 64))], {"top": 0}, "top"),
        ([np.zeros((64, 64))], {"threshold": 0.5, "false_alarms": 1}, "not both"),
        ([np.zeros((64, 64))], {"min_distance": -1}, "min_distance"),
        (7, {}, "images or a path"),
    ],
)
def test_bad_input_names_its_cause(detector, frames, options, message):
    with pytest.raises(ValueError, match=message):
        detector.detect(frames, **options)


def test_threads_may_share_a_detector(detector, faint):
    with ThreadPoolExecutor(3) as pool:
        for found in pool.map(detector.detect, itertools.repeat(faint.frames, 3)):
            assert_frame_equal(found, detector.detect(faint.frames))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_finishes(detector, faint):
    expected = len(detector.detect(faint.frames, threads=2))

    def child():
        assert len(detector.detect(faint.frames, threads=2)) == expected

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(120)
    assert process.exitcode == 0


def test_the_gil_is_released(detector):
    """With no forced switches, the other thread can run only while the core has let go."""
    results = detector.stream(itertools.cycle(noise((2, 600, 600)).astype("f4")), threads=1)
    go, ran = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: go.wait() and ran.set())
    thread.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(ran.is_set() for _ in itertools.islice(results, 500))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
