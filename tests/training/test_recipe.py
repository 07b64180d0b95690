import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from references import boxes, noise

import faintly as ft


@pytest.mark.parametrize("speed", [2, 8])
def test_size_and_speed_are_measured(speed):
    frames, truth = ft.simulate(60, (200, 200), objects=6, snr=22, speed=speed, seed=3)
    detector = ft.train(frames, truth.sample(40, random_state=0))
    (target,) = detector._model.targets
    assert 0.65 * speed < target.speed < 1.3 * speed
    assert 8 <= target.width <= 11
    assert ft.evaluate(detector.detect(frames), truth, 3).f1 > 0.9


def test_examples_may_come_from_several_recordings():
    first, second = (ft.simulate(10, snr=22, seed=seed) for seed in (1, 2))
    examples = pd.concat([first.truth.assign(file="a.mp4"), second.truth.assign(file="b.mp4")])
    recordings = {"a.mp4": first.frames, "b.mp4": second.frames}
    detector = ft.train(recordings, examples)
    found = detector.detect(recordings)
    assert ft.evaluate(found, examples, 3).f1 > 0.9
    alone = found[found.file == "b.mp4"].drop(columns="file").reset_index(drop=True)
    assert_frame_equal(alone, detector.detect(second.frames))


def test_the_same_input_gives_the_same_model(tmp_path):
    frames, truth = ft.simulate(10, snr=20)
    for threads in (1, 2):
        ft.train(frames, truth, threads=threads).save(tmp_path / f"{threads}.json")
    assert (tmp_path / "1.json").read_bytes() == (tmp_path / "2.json").read_bytes()


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        (boxes(), "no examples"),
        (boxes((0, 9, 9)).assign(reject=True), "no examples"),
        (boxes((0, 9, 9)).drop(columns="width"), "width"),
        (boxes((0, 9, 9)).drop(columns="frame"), "frame"),
        (boxes((3, 9, 9)), "frame 3.*0 to 2"),
        (boxes((-1, 9, 9)), "frame -1"),
        (boxes((0, 90, 9)), "x=90.*outside"),
        (boxes((0, np.nan, 9)), "position"),
        (boxes((0, 9, 9), size=70), "70x70.*50x40"),
        (boxes((0, 9, 9), (1, 9, 9)).assign(label=["deer", ""]), "no label"),
    ],
)
def test_bad_examples_name_their_cause(examples, message):
    with pytest.raises(ValueError, match=message):
        ft.train(noise((3, 40, 50)), examples)


def test_a_blank_example_is_refused():
    with pytest.raises(ValueError, match="no contrast"):
        ft.train(np.full((2, 40, 40), 8050.3), boxes((0, 20.2, 20)))


@pytest.mark.parametrize("design", ft.design.NAMES)
def test_every_design_does_the_main_job(design):
    frames, truth = ft.simulate(24, (96, 96), snr=30, objects=3, seed=5)
    detector = ft.train(
        frames[:12], truth[truth.frame < 12].sample(20, random_state=0), design=design
    )
    assert design in detector.summary
    assert (
        ft.evaluate(
            detector.detect(frames, top=6), truth, 3, frames=range(12, 24)
        ).average_precision
        > 0.6
    )


def test_several_sensors_are_used_together():
    """Objects show in both sensors, and decoys in only one."""
    frames, truth = ft.simulate(24, snr=30, seed=1)
    layers = [frames + ft.simulate(24, snr=np.inf, clutter=0, seed=seed).frames for seed in (2, 3)]
    stack = np.stack(layers, axis=1)
    detector = ft.train(stack, truth[truth.frame < 12].sample(25, random_state=0), channel_axis=0)
    found = detector.detect(stack, channel_axis=0, top=12)
    assert ft.evaluate(found, truth, 3, frames=range(12, 24)).average_precision > 0.85
    with pytest.raises(ValueError, match="sensor"):
        detector.detect(frames)
