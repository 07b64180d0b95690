import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from scipy import ndimage

import faintly as ft

FLAT = np.full((160, 200), 128)


@pytest.fixture(scope="module")
def detector(shapes):
    return ft.from_outlines(shapes)


@pytest.fixture(scope="module")
def video(shapes):
    return ft.simulate(12, (160, 200), outlines=shapes, style="video", objects=2, contrast=50)


def with_noise(image, deviation=0.1):
    return image + np.random.default_rng(0).normal(0, deviation, np.shape(image))


def placed(polygon, left, top, **pose):
    cover = ft.outline.draw(polygon, **pose).cover
    image = np.zeros((260, 300))
    image[top + 50 :, left + 50 :][: cover.shape[0], : cover.shape[1]] = cover
    return image[50:-50, 50:-50]


@pytest.mark.parametrize("style", ["paper", "camera"])
def test_patchy_objects_are_named_and_placed(detector, shapes, style):
    frames, truth = ft.simulate(4, outlines=shapes, style=style)
    result = ft.evaluate(detector.detect(frames, stills=True), truth, 2)
    assert result.cost <= 1.5
    assert result.position_error < 0.5


@pytest.mark.parametrize("noise", [0, 0.1])
def test_one_object_gives_one_detection(detector, shapes, noise):
    (found,) = detector.detect(with_noise(placed(shapes["boot"], 60, 50), noise)).itertuples()
    assert (found.label, found.width, found.height) == ("boot", 36, 40)
    assert_allclose([found.x, found.y], [77.5, 69.5], atol=0.15)
    centroid = ft.outline.centroid(shapes["boot"]) + np.array([59.5, 49.5])
    assert_allclose([found.centroid_x, found.centroid_y], centroid, atol=0.15)


@pytest.mark.parametrize(("angle", "scale", "mirrored"), [(33, 1.17, False), (-140, 0.9, True)])
def test_the_pose_is_reported(shapes, angle, scale, mirrored):
    detector = ft.from_outlines(shapes["boot"], angles=(-180, 180), scales=(0.8, 1.25), mirror=True)
    image = placed(shapes["boot"], 60, 50, angle=angle, scale=scale, mirrored=mirrored)
    (found,) = detector.detect(with_noise(image)).itertuples()
    assert found.mirrored == mirrored
    assert found.angle == pytest.approx(angle, abs=3)
    assert found.scale == pytest.approx(scale, abs=0.05)


@pytest.mark.parametrize(("left", "top"), [(-18, 50), (168, 50), (60, -14), (-12, 134)])
def test_an_outline_cut_by_the_edge_is_found(detector, shapes, left, top):
    (found,) = detector.detect(with_noise(placed(shapes["arrow"], left, top))).itertuples()
    assert found.label == "arrow"
    assert_allclose([found.x, found.y], [left + 22.5, top + 17.5], atol=0.5)


@pytest.mark.parametrize(("gain", "offset"), [(1 / 255, 0), (-3, 8050), (1e-12, 0), (1e20, 0)])
def test_gain_and_offset_change_nothing(detector, video, gain, offset):
    expected = detector.detect(video.frames)
    found = detector.detect(video.frames.astype(float) * gain + offset)
    assert len(expected) > 15
    assert_frame_equal(found, expected, rtol=0.01, atol=0.02)


def test_threads_files_and_pickles_change_nothing(detector, video, tmp_path):
    expected = detector.detect(video.frames, threads=1)
    detector.save(tmp_path / "model.json")
    for copy in (ft.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(detector))):
        assert copy.labels == ("boot", "arrow", "tent")
        assert_frame_equal(copy.detect(video.frames, threads=3), expected, check_exact=True)


def test_missing_masked_and_wild_pixels_spoil_nothing_else(detector, shapes):
    image = with_noise(placed(shapes["boot"], 20, 50) + placed(shapes["tent"], 130, 50))
    image[5, 5], image[150, 20], image[60, 22] = np.inf, 1e25, np.nan
    assert set(detector.detect(image).label) == {"boot", "tent"}
    assert detector.detect(image, mask=np.indices(image.shape)[1] < 100).label.tolist() == ["boot"]


@pytest.mark.parametrize("blur", [0, 2])
def test_nothing_is_found_in_noise_or_on_flat_ground(detector, blur):
    frames = ndimage.gaussian_filter(with_noise(np.zeros((30, 160, 200))), (0, blur, blur))
    assert detector.detect(frames).empty
    frames[..., 70:] = 0
    assert detector.detect(frames).empty
    assert detector.detect([FLAT, FLAT + 1]).empty


def test_a_faint_outline_builds_up_over_a_video(detector, shapes):
    frames, truth = ft.simulate(80, outlines=shapes, background=FLAT, style="video", contrast=9)
    single, several = (
        ft.evaluate(detector.detect(frames, stills=stills, top=6), truth, 4).recall_at(0.1)
        for stills in (True, False)
    )
    assert several > single + 0.15


def test_a_faint_outline_that_never_moves_builds_up_too(detector, shapes):
    frames = with_noise([placed(shapes["boot"], 60, 50)] * 30, 1.7)
    assert len(detector.detect(frames, stills=True)) < 8
    assert ((detector.detect(frames).x - 77.5).abs() < 2).sum() > 18


def test_still_clutter_does_not_build_up(detector):
    blocks = np.kron(np.random.default_rng(1).normal(0, 1, (16, 20)), np.ones((10, 10)))
    frames = with_noise([ndimage.rotate(blocks, 20, reshape=False, mode="reflect")] * 40, 0.7)
    assert len(detector.detect(frames)) <= len(detector.detect(frames, stills=True)) + 4


def test_the_covariance_foretells_the_error(detector, shapes):
    frames, truth = ft.simulate(40, (240, 320), outlines=shapes, style="video", speed=15)
    pairs = detector.detect(frames, stills=True).merge(truth, on=["frame", "label"])
    errors = pairs[["x_x", "y_x"]].to_numpy() - pairs[["x_y", "y_y"]].to_numpy()
    near = np.hypot(*errors.T) < 4
    ratio = np.sum(errors[near] ** 2) / (pairs.cov_xx + pairs.cov_yy)[near].sum()
    assert near.sum() > 100
    assert 0.5 < ratio < 2


def test_shapes_that_are_nearly_alike_are_told_apart(shapes):
    twins = {f"toe {k}": shapes["boot"] + np.outer([0, 0, 0, 1, 0, 0], [0, k]) for k in range(4)}
    detector = ft.from_outlines(twins)
    for name, polygon in twins.items():
        assert detector.detect(with_noise(placed(polygon, 60, 50))).label.tolist() == [name]
