import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import faintly as ft


def test_a_seed_fixes_the_video_and_the_snr_changes_only_the_noise():
    assert_array_equal(ft.simulate(5, seed=4).frames, ft.simulate(5, seed=4).frames)
    clean, noisy = (ft.simulate(40, snr=snr, objects=1, clutter=0, seed=4) for snr in (np.inf, 12))
    assert clean.truth.equals(noisy.truth)
    frame, x, y = clean.truth.query("20 < x < 100 and 20 < y < 100").iloc[0][["frame", "x", "y"]]
    chip = clean.frames[frame][round(y) - 10 : round(y) + 11, round(x) - 10 : round(x) + 11]
    snr = np.linalg.norm(chip - chip.mean()) / np.std(noisy.frames - clean.frames)
    assert 20 * np.log10(snr) == pytest.approx(12, abs=0.4)

    weights = clean.frames[frame].astype(float) - clean.frames[frame].min()
    centroid = [np.average(axis, weights=weights) for axis in np.indices(weights.shape)]
    assert_allclose(centroid, [y, x], atol=0.05)


def test_objects_keep_to_their_speed():
    truth = ft.simulate(200, speed=6).truth
    steps = truth.groupby("id")[["frame", "x", "y"]].diff().query("frame == 1")
    assert np.hypot(steps.x, steps.y).between(2, 6).all()


@pytest.mark.parametrize("arguments", [{"frames": 0}, {"size": 99}, {"snr": [1, 2]}, {"speed": -1}])
def test_bad_input_is_refused(arguments):
    with pytest.raises(ValueError, match=next(iter(arguments)).rstrip("s")):
        ft.simulate(**arguments)


WEDGE = {"wedge": [(0, 0), (40, 0), (40, 12), (0, 30)]}


def test_the_papers_scenes_change_only_the_objects():
    grounds = [np.full((200, 300), level, np.uint8) for level in (100, 150)]
    frames, truth = ft.simulate(4, outlines=WEDGE, background=grounds, noise=0)
    assert truth.groupby("frame").size().between(10, 15).all()
    mask = ft.outline.draw(WEDGE["wedge"]).cover >= 0.5
    for index, frame in enumerate(frames):
        expected = np.zeros(frame.shape, int)
        for x, y in truth[truth.frame == index][["x", "y"]].to_numpy():
            expected[round(y - 14.5) :, round(x - 19.5) :][:30, :40] += mask
        change = np.abs(frame - grounds[index % 2])
        assert_array_equal(change > 0, expected)
        assert 10 <= change[change > 0].min() < change.max() <= 50


def test_a_camera_puts_noise_on_all_and_keeps_deep_values():
    frames, _ = ft.simulate(
        1, outlines=WEDGE, background=np.full((99, 99), 8000), style="camera", objects=0
    )
    assert (frames.mean(), frames.std()) == pytest.approx((8000, 10), abs=0.4)
    with pytest.raises(ValueError, match="'wedge' is larger"):
        ft.simulate(1, (20, 20), outlines=WEDGE)
    with pytest.raises(ValueError, match="style"):
        ft.simulate(1, outlines=WEDGE, style="film")
