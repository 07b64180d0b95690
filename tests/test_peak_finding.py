import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from references import blob, noise
from scipy import ndimage

import faintly as ft


@given(st.integers(2, 90), st.integers(2, 90), st.integers(1, 12), st.floats(-3, 3))
def test_peaks_are_the_maxima_of_their_squares(rows, columns, radius, threshold):
    plane = noise((rows, columns)).astype("f4")
    highest = ndimage.maximum_filter(plane, 2 * radius + 1, mode="nearest")
    expected = np.sort(plane[(plane == highest) & (plane >= threshold)])[::-1]
    assert_allclose(ft.peaks(plane, threshold, radius).score, expected)


@given(st.floats(10, 30), st.floats(10, 30))
def test_peaks_are_placed_between_pixels(x, y):
    assert_allclose(ft.peaks(blob((40, 40), x, y), 0.5)[["x", "y"]], [[x, y]], atol=0.03)


def test_a_plateau_gives_one_peak_at_its_middle():
    plane = np.minimum(255, 4000 * blob((64, 64), 30, 25, s=3))
    assert_allclose(ft.peaks(plane, 100, 2), [[30, 25, 255]], atol=1e-9)


def test_a_shelf_and_a_constant_plane_have_no_peak():
    plane = np.zeros((30, 60))
    assert ft.peaks(plane, -1).empty
    plane[10:20, 5:50] = 1
    plane[15, 50] = 2
    assert ft.peaks(plane, 0.5, 2).score.tolist() == [2]


def test_missing_values_hide_no_neighbour():
    plane = blob((30, 30), 15, 15)
    plane[15, 16] = np.nan
    assert_allclose(ft.peaks(plane, 0.5)[["x", "y"]], [[15, 15]], atol=1e-6)


def test_a_large_offset_hides_no_peak():
    plane = np.random.default_rng(0).standard_normal((60, 60))
    raised = ft.peaks(plane + 1e9, 1e9 + 1) - np.array([0, 0, 1e9])
    np.testing.assert_allclose(raised, ft.peaks(plane, 1), atol=1e-4)
