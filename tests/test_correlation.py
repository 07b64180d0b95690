import pickle

import cv2
import numpy as np
import pytest
import references
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from references import blob, noise

import faintly as ft


@st.composite
def image_and_templates(draw):
    shape = draw(st.tuples(st.integers(2, 150), st.integers(2, 300)))
    sizes = st.tuples(st.integers(2, min(shape[0], 20)), st.integers(2, min(shape[1], 20)))
    shapes = draw(st.lists(sizes, min_size=1, max_size=3))
    return noise(shape), [noise(each, seed + 1) for seed, each in enumerate(shapes)]


@given(image_and_templates())
def test_a_bank_of_mixed_sizes_equals_direct_sums(case):
    image, templates = case
    bank = ft.Bank(templates)
    for template, raw, ncc in zip(templates, bank.correlate(image), bank.ncc(image), strict=True):
        assert_allclose(raw, references.correlate(image, template), atol=5e-5)
        assert_allclose(ncc, references.ncc(image, template), atol=1e-3)


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (37, 1), (64, 64), (61, 97)])
def test_a_template_may_fill_the_image(shape):
    image, template = noise(shape), noise(shape, 1)
    assert_allclose(ft.correlate(image, template), references.correlate(image, template), atol=2e-4)


def test_ncc_equals_opencv_inside_the_border():
    image, template = noise((200, 300)).astype("f4"), noise((31, 24), 1).astype("f4")
    theirs = cv2.matchTemplate(image, template, cv2.TM_CCOEFF_NORMED)
    assert_allclose(ft.ncc(image, template)[15:-15, 12:-11], theirs, atol=1e-5)


def test_masked_ncc_ignores_what_the_mask_leaves_out():
    image, template = noise((50, 70)), noise((9, 12), 1)
    mask = noise(template.shape, 2) > -0.3
    expected = references.ncc(image, template, mask)
    assert_allclose(ft.ncc(image, np.where(mask, template, np.nan), mask), expected, atol=1e-5)


def test_flat_ground_scores_zero_under_a_masked_template():
    image = 40 + 30 * blob((128, 128), 60, 70)
    plane = ft.ncc(image, blob((15, 15), 7, 7), blob((15, 15), 7, 7) > 0.01)
    assert not plane[:40].any()
    assert_allclose(ft.peaks(plane, 0.9)[["x", "y"]], [[60, 70]], atol=0.01)


@pytest.mark.parametrize(
    ("dtype", "offset"), [("u2", 8050), ("f4", 1e6), ("f8", 1e12), (">i8", 2**40)]
)
def test_an_offset_changes_no_ncc(dtype, offset):
    image = np.rint(20 + 3 * noise((512, 640)) + 15 * blob((512, 640), 300, 200))
    template = blob((13, 13), 6, 6)
    plane = ft.ncc((image + offset).astype(dtype), template)
    assert_allclose(plane, ft.ncc(image, template), atol=1e-5)
    assert_allclose(ft.peaks(plane, 0.5)[["x", "y"]], [[300, 200]], atol=0.7)


@pytest.mark.parametrize("gain", [1e-25, 1e25])
def test_a_gain_changes_no_ncc_or_psr(gain):
    image, template = noise((60, 80)), noise((9, 9), 1)
    assert_allclose(ft.ncc(gain * image, gain * template), ft.ncc(image, template), atol=1e-5)
    assert_allclose(ft.psr(gain * image), ft.psr(image), atol=1e-5)


@pytest.mark.parametrize("dead", [np.nan, np.inf, -np.inf, np.finfo("f4").min])
def test_a_dead_pixel_spoils_nothing_else(dead):
    image, template = 100 + noise((80, 90)), noise((9, 9), 1)
    broken = image.copy()
    broken[20, 30] = dead
    broken[60:, 70:] = dead
    plane = ft.ncc(broken, template)
    assert np.isfinite(plane).all()
    assert_allclose(plane[30:55], ft.ncc(image, template)[30:55], atol=1e-5)
    assert_allclose(plane[:30], ft.ncc(image, template)[:30], atol=0.1)


def test_layouts_and_colour_give_the_same_plane():
    image = np.rint(100 + 10 * noise((40, 50)))
    template = noise((7, 7), 1)
    expected = ft.correlate(image.astype("u1"), template)
    for variant in (
        image.astype(">u2"),
        image.astype("i2"),
        np.asfortranarray(image.astype("f4")),
        image.astype("u1")[::-1].copy()[::-1],
        image.astype("f2").repeat(2, axis=1)[:, ::2],
        np.dstack([image] * 3).astype("u1"),
        np.dstack([image] * 4).astype("u2"),
        np.ma.masked_array(image.astype("u1")),
    ):
        assert_array_equal(ft.correlate(variant, template), expected)
    colour = 100 + 10 * noise((40, 50, 3))
    assert_allclose(ft.correlate(colour, [[1]]), colour @ [0.299, 0.587, 0.114], rtol=1e-6)


@given(st.integers(1, 30), st.integers(2, 40), st.integers(0, 5), st.integers(1, 30), st.booleans())
def test_psr_equals_a_direct_loop(rows, columns, inner, width, holes):
    plane = (1000 + noise((rows, columns))).astype("f4")
    plane[rows // 2, columns // 2] += 500
    if holes:
        plane[noise(plane.shape, 1) > 1.5] = np.nan
    expected = references.psr(plane, inner + width, inner)
    assert_allclose(ft.psr(plane, inner + width, inner), expected, rtol=1e-4, atol=1e-4)


def test_psr_has_no_seams_and_is_zero_on_a_flat_plane():
    plane = noise((600, 9))
    assert_allclose(ft.psr(plane, 6, 2), references.psr(plane, 6, 2), atol=1e-5)
    assert not ft.psr(np.full((2, 20, 20), 7.0)).any()


def test_each_filter_has_its_own_scoring():
    image, template = noise((60, 70)), noise((9, 9), 1)
    bank = ft.Bank(
        [template, ft.Filter(template, "ncc"), ft.Filter(template, "psr", outer=9, inner=2)]
    )
    raw, ncc, psr = pickle.loads(pickle.dumps(bank)).score(image)
    assert_allclose(raw, references.correlate(image, template), atol=1e-4)
    assert_allclose(ncc, references.ncc(image, template), atol=1e-5)
    assert_allclose(psr, ft.psr(raw, 9, 2), atol=1e-5)


def test_threads_change_nothing_and_results_are_not_shared():
    image, templates = noise((400, 500)), noise((3, 16, 16), 1)
    one = ft.Bank(templates, threads=1).ncc(image)
    kept = one.copy()
    bank = ft.Bank(templates, threads=3)
    bank.ncc(-image)
    assert_array_equal(bank.ncc(image), one)
    assert_array_equal(one, kept)
    assert_array_equal(ft.psr(one, threads=3), ft.psr(one, threads=1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ft.ncc(noise((20, 20)), np.full((5, 5), 3.0)), "no contrast"),
        (lambda: ft.correlate(noise((20, 30)), noise((21, 5))), "5x21.*30x20"),
        (lambda: ft.correlate(noise((20, 20)), [[np.nan]]), "mask"),
        (lambda: ft.correlate(noise((5, 20, 20)), [[1]]), "shape"),
        (lambda: ft.correlate(np.zeros((0, 4)), [[1]]), "empty"),
        (lambda: ft.correlate(np.zeros((4, 4), complex), [[1]]), "real numbers"),
        (lambda: ft.ncc(noise((20, 20)), noise((5, 5)), np.ones((4, 4))), "mask is 4x4"),
        (lambda: ft.ncc(noise((20, 20)), noise((5, 5)), np.zeros((5, 5))), "every pixel"),
        (lambda: ft.Bank([]), "at least one"),
        (lambda: ft.psr(noise((9, 9)), 4, 4), "inner < outer"),
        (lambda: ft.psr(noise((9, 9)), threads=-1), "threads"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_no_data_value_spoils_only_the_windows_that_hold_it():
    random = np.random.default_rng(0)
    image, template = random.normal(0.3, 0.01, (200, 200)), random.normal(size=(9, 9))
    clean = ft.ncc(image, template)
    image[20, 20] = -9999
    errors = np.abs(ft.ncc(image, template) - clean)
    errors[16:25, 16:25] = 0
    assert errors.max() < 0.05
