import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

from faintly import outline


def star(seed, count=9):
    random = np.random.default_rng(seed)
    turns = (np.arange(count) + random.uniform(0, 0.8, count)) * 2 * np.pi / count
    radii = random.uniform(6, 20, count)
    return (radii * [np.cos(turns), np.sin(turns)]).T[:: random.choice([1, -1])] + 50


def test_a_polygon_worked_on_paper():
    polygon = [(0, 0), (6, 0), (6, 2), (2, 2), (2, 5), (0, 5)]
    assert_allclose(outline.centroid(polygon), [7 / 3, 11 / 6])
    jacobians = 108 * outline.centroid_jacobians(polygon)
    assert_allclose(jacobians[:2], [[[35, 6], [2.5, 33]], [[22, -30], [-7, 33]]])
    covariance = outline.centroid_covariance(polygon, [np.eye(2)] * 6)
    assert_allclose(covariance, [[0.466049, -0.173697], [-0.173697, 0.340278]], atol=1e-6)


@given(st.integers(0, 1000))
def test_jacobians_match_finite_differences(seed):
    polygon = star(seed)
    nudges = 1e-5 * np.eye(polygon.size).reshape(-1, *polygon.shape)
    slopes = [outline.centroid(polygon + by) - outline.centroid(polygon - by) for by in nudges]
    expected = np.reshape(slopes, (-1, 2, 2)).transpose(0, 2, 1) / 2e-5
    assert_allclose(outline.centroid_jacobians(polygon), expected, atol=1e-7)


def test_covariance_matches_monte_carlo():
    random, polygon = np.random.default_rng(0), star(1)
    roots = random.normal(0, 0.05, (len(polygon), 2, 2))
    errors = np.einsum("nij,knj->kni", roots, random.standard_normal((10000, len(polygon), 2)))
    expected = np.cov([outline.centroid(polygon + error) for error in errors], rowvar=False)
    covariance = outline.centroid_covariance(polygon, roots @ roots.transpose(0, 2, 1))
    assert_allclose(covariance, expected, atol=0.03 * np.trace(expected))


@pytest.mark.parametrize("seed", range(5))
def test_a_drawing_covers_what_is_inside(seed):
    polygon = star(seed)
    cover, centroid, *_ = outline.draw(polygon, shift=(0.3, 0.6))
    rows, columns = (np.indices(np.multiply(cover.shape, 16)) + 0.5) / 16 - 0.5
    moved = polygon - outline.centroid(polygon) + centroid
    inside = Path(moved).contains_points(np.c_[columns.ravel(), rows.ravel()])
    assert_allclose(cover, inside.reshape(len(cover), 16, -1, 16).mean((1, 3)), atol=0.08)
    assert_allclose(moved.min(axis=0), [-0.2, 0.1])


def test_poses_are_mirrored_and_then_turned_anticlockwise(shapes):
    upright = outline.draw(shapes["arrow"]).cover
    posed = outline.draw(shapes["arrow"], angle=90, mirrored=True).cover
    assert_allclose(posed, np.rot90(np.fliplr(upright)), atol=0.07)


@given(st.integers(0, 1000))
def test_a_chain_walks_the_outermost_pixels(seed):
    pieces, _ = ndimage.label(np.random.default_rng(seed).random((9, 9)) < 0.55, np.ones((3, 3)))
    mask = ndimage.binary_fill_holes(pieces == 1)
    chain = outline.boundary_chain(mask).astype(int)
    edge = np.argwhere(mask & ~ndimage.binary_erosion(mask))[:, ::-1]
    assert set(map(tuple, chain)) == set(map(tuple, edge))
    assert np.abs(chain - np.roll(chain, 1, axis=0)).max() <= 1


def test_a_traced_mask_draws_as_itself(ell):
    assert len(outline.boundary_chain(ell)) == 39
    assert_allclose(outline.centroid(outline.boundary_chain(ell)), [4.419664, 5.364508], atol=1e-6)
    assert_array_equal(outline.draw(outline.polygons(ell)["object"]).cover > 0.5, ell)


def test_bad_polygons_are_refused():
    with pytest.raises(ValueError, match="no area"):
        outline.centroid([(0, 0), (1, 1), (2, 2)])
    with pytest.raises(ValueError, match="9 vertices but 2"):
        outline.centroid_covariance(star(0), [np.eye(2)] * 2)
