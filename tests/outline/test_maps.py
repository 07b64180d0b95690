import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import ndimage, stats

import faintly as ft
from faintly import outline

MEASURES = ["double_angle", "trace", "matched", "maryland", "likelihood_ratio"]
LEVELS = [4, 8, 12, 16, 24, 32, 48]
STEPS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1)])


@pytest.fixture
def image(ell):
    """The shape's corner is at (20, 20), which puts its anchor at (24, 25)."""
    ground = np.random.default_rng(0).normal(100, 6, (50, 60)).round()
    ground[20:30, 20:32] += 30 * ell
    return ground


def at_shape(image, mask, measure):
    return outline.score_maps(image, mask, measure, grey_level=1)[0, 25, 24]


def probes(image, mask):
    """For each point of the chain: its row, its column and its direction's plane of probes."""
    chain = outline.boundary_chain(mask).astype(int)
    for index, (x, y) in enumerate(chain):
        near = chain.take(range(index - 2, index + 3), axis=0, mode="wrap")
        normal = np.linalg.eigh(np.cov(near.T))[1][:, 0]
        dx, dy = STEPS[np.argmax(np.abs(STEPS @ normal) / np.hypot(*STEPS.T))]
        ahead, behind = (
            ndimage.shift(image, (k * dy, k * dx), order=0, mode="nearest") for k in (1, -1)
        )
        yield y + 20, x + 20, np.abs(ahead - behind)


def window_sum(plane, side):
    return ndimage.uniform_filter(plane.astype(float), side, mode="nearest") * side**2


def test_known_values(ell):
    image = np.full((32, 32), 100.0)
    image[10:20, 10:22] += 30 * ell

    def value(*measure, **options):
        return outline.score_maps(image, ell, *measure, grey_level=1, **options)[0, 15, 14]

    found = value(), value("trace"), value("trace", sigma=10)
    assert_allclose(found, [3.622229, 0.259027, 0.597855], rtol=1e-5)


def test_the_matched_filter_has_two_levels(image, ell):
    inside = np.pad(ell, 3)
    count, rest = inside.sum(), (~inside).sum()
    weights = np.where(inside, np.sqrt(rest / count), -np.sqrt(count / rest)) / np.sqrt(inside.size)
    expected = abs(np.sum(weights * image[17:33, 17:35]))
    assert at_shape(image, ell, "matched") == pytest.approx(expected, rel=1e-4)


def test_maryland_probes_take_the_least_binomial_tail(image, ell):
    surprises = []
    for level in LEVELS:
        hits = [plane[y, x] > level for y, x, plane in probes(image, ell)]
        counts = [window_sum(plane > level, 61)[25, 24] for *_, plane in probes(image, ell)]
        rate = (np.mean(counts) + 1) / (61**2 + 2)
        surprises.append(-stats.binom.logsf(sum(hits) - 1, len(hits), rate))
    assert at_shape(image, ell, "maryland") == pytest.approx(max(surprises), rel=2e-3)


def test_the_likelihood_ratio_sets_uniform_against_the_local_histogram(image, ell):
    expected = 0
    for y, x, plane in probes(image, ell):
        bins = np.digitize(plane, LEVELS, right=True)
        expected -= np.log(8 * (window_sum(bins == bins[y, x], 121)[y, x] + 1) / (121**2 + 8))
    assert at_shape(image, ell, "likelihood_ratio") == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("measure", MEASURES)
def test_gain_offset_and_threads_change_no_map(image, ell, measure):
    maps = outline.score_maps(image, ell, measure, threads=1)
    assert np.isfinite(maps).sum() == 41 * 49
    changed = outline.score_maps(8000 - image / 64, ell, measure, threads=3)
    assert_allclose(changed, maps, atol=1e-4 * np.nanmax(np.abs(maps)))
    standard = outline.score_maps(image, ell, measure, standardise=True)
    assert_allclose(standard, (maps - np.nanmean(maps)) / np.nanstd(maps), atol=1e-3)


def test_sequential_thresholding_keeps_one_shape_for_each_object(shapes):
    frames, truth = ft.simulate(1, (150, 200), outlines=shapes, objects=4, contrast=60)
    maps = outline.score_maps(frames[0], shapes, "trace", standardise=True)
    found = outline.threshold_sequentially(maps, shapes, -3, lower_is_better=True)
    assert found.score.is_monotonic_increasing
    assert ft.evaluate(found[:4].assign(frame=0), truth, 1.5).recall == 1
    apart = found[["centroid_x", "centroid_y"]].to_numpy()[:, None] - found[["x", "y"]].to_numpy()
    inside = (np.abs(apart) < found[["width", "height"]].to_numpy() / 2 - 1).all(axis=2)
    assert np.array_equal(inside, np.eye(len(found)))
    assert outline.threshold_sequentially(maps, shapes, 99).empty
