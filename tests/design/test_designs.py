"""Each design against a dense solution or its defining property."""

import itertools
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from references import noise
from scipy import linalg, signal

import faintly as ft
from faintly import design
from faintly.design.by_name import options_of

SHAPE = (7, 8)
SIZE = 56
CHIPS, FALSE = noise((5, *SHAPE)) + noise(SHAPE, 1), noise((4, *SHAPE), 2)
BOTH = np.concatenate([CHIPS, FALSE])
WANTED = np.repeat([1.0, 0.0], [5, 4])
BASIS = linalg.null_space(np.ones((1, SIZE)))
EYE = np.eye(SIZE)


def centred(chips):
    return chips - chips.mean(axis=(-2, -1), keepdims=True)


def rows(chips):
    return centred(chips).reshape(len(chips), -1)


def shifts(chip):
    moved = [np.roll(chip, lag, (-2, -1)).ravel() for lag in np.ndindex(SHAPE)]
    return np.array(moved)


def energy(images, chips):
    """The matrix of the images' mean circular correlation energy, on the chips' scale."""
    total = np.mean([shifts(each).T @ shifts(each) for each in centred(images)], axis=0)
    return total / SIZE / np.mean(centred(chips) ** 2)


def inverse(matrix, basis=BASIS):
    return basis @ np.linalg.inv(basis.T @ matrix @ basis) @ basis.T


def least(t_inverse, x, u):
    return t_inverse @ x.T @ np.linalg.solve(x @ t_inverse @ x.T, u)


def mixed(alpha, matrix):
    return alpha * np.eye(len(matrix)) + np.sqrt(1 - alpha**2) * matrix


def assert_parallel(filter, expected):
    weights = filter.weights.ravel()
    assert_allclose(weights, expected * (weights @ expected) / (expected @ expected), atol=1e-10)


def test_constrained_designs_equal_dense_solutions():
    d, c = energy(BOTH, BOTH), energy(FALSE, FALSE)
    spectrum = np.mean(abs(np.fft.fft2(centred(FALSE))) ** 2, axis=0)
    envelope = np.max(abs(np.fft.fft2(centred(BOTH))) ** 2, axis=0) / SIZE / rows(BOTH).var()
    envelope = shifts(np.fft.ifft2(np.maximum(0.9, 0.19**0.5 * envelope)).real)
    for filter, t in [
        (design.ecp_sdf(CHIPS, clutter=FALSE), EYE),
        (design.mvsdf(CHIPS, clutter=FALSE, noise=spectrum), c),
        (design.mace(CHIPS, clutter=FALSE), d),
        (design.otsdf(CHIPS, clutter=FALSE, circular=True), mixed(0.6, d)),
        (design.minace(CHIPS, clutter=FALSE), envelope),
        (design.eigen(CHIPS, clutter=FALSE, rank=9, hdgd=2), mixed(0.6, d)),
    ]:
        assert_allclose(filter.weights.ravel(), least(inverse(t), rows(BOTH), WANTED), atol=1e-10)
        assert_allclose([filter.response(chip) for chip in BOTH], WANTED, atol=1e-10)
    assert_parallel(design.matched(CHIPS[0], noise=spectrum), inverse(c) @ rows(CHIPS)[0])


@pytest.mark.parametrize("coloured", [False, True])
def test_otsdf_minimises_the_linear_correlation(coloured):
    units = EYE.reshape(-1, *SHAPE)
    planes = np.array([[signal.correlate2d(x, e) for x in centred(CHIPS)] for e in units])
    d = planes.reshape(SIZE, -1) @ planes.reshape(SIZE, -1).T / np.sum(rows(CHIPS) ** 2)
    spectrum = np.mean(abs(np.fft.fft2(centred(FALSE))) ** 2, axis=0) if coloured else None
    t = 0.3 * (energy(FALSE, FALSE) if coloured else EYE) + 0.91**0.5 * d
    u = noise(5, 3)
    weights = design.otsdf(CHIPS, responses=u, noise=spectrum).weights
    assert_allclose(weights.ravel(), least(inverse(t), rows(CHIPS), u), atol=1e-5)


def test_unconstrained_designs_equal_dense_solutions():
    mean, d = rows(CHIPS).mean(axis=0), energy(CHIPS, CHIPS)
    s = energy(CHIPS - CHIPS.mean(axis=0), CHIPS)
    assert_parallel(design.uotsdf(CHIPS), inverse(mixed(0.6, d)) @ mean)
    assert_parallel(design.mach(CHIPS), inverse(mixed(0.3, s)) @ mean)
    t = 0.3 * energy(FALSE, FALSE) + 0.91**0.5 * s
    assert_parallel(design.mach(CHIPS, clutter=FALSE), inverse(t) @ mean)

    y = rows(CHIPS) - 0.1 * mean
    t = inverse(mixed(0.3, energy(CHIPS - 0.9 * CHIPS.mean(axis=0), CHIPS)))
    values, vectors = np.linalg.eig(t @ y.T @ y)
    assert_parallel(design.emach(CHIPS), vectors[:, values.real.argmax()].real)
    assert_parallel(design.eemach(CHIPS), t @ np.linalg.svd(y)[2][0])

    lags = [min(r, 7 - r) ** 2 + min(c, 8 - c) ** 2 for r, c in np.ndindex(SHAPE)]
    aims = [shifts(x).T @ np.exp(-np.array(lags) / 0.98) for x in centred(CHIPS)]
    assert_parallel(design.mosse(CHIPS), inverse(d + 0.3 * EYE) @ sum(aims))
    exact = [inverse(energy(x[None], CHIPS) + 0.3 * EYE) for x in CHIPS]
    assert_parallel(design.asef(CHIPS), sum(map(np.matmul, exact, aims)))


def test_the_eigen_filter_takes_the_best_subset():
    space, u = design.eigen_space(BOTH), noise(9, 4)
    responses = np.tensordot(BOTH, space.images, ((1, 2), (1, 2)))
    subsets = itertools.combinations(range(9), 3)
    best = min(np.linalg.lstsq(responses[:, each], u, rcond=None)[1][0] for each in subsets)
    filter = space.fit(u)
    assert_allclose(np.sum((np.array([filter.response(x) for x in BOTH]) - u) ** 2), best)


def test_quadratic_designs():
    exact = design.ssqsdf(CHIPS, clutter=FALSE, rank=9)
    assert_allclose([exact.response(chip) for chip in BOTH], 2 * WANTED - 1, atol=1e-9)

    true, false = rows(CHIPS), rows(FALSE)
    t = inverse(mixed(0.3, energy(BOTH, BOTH)))
    values = np.sort(np.linalg.eigvals(t @ (true.T @ true / 5 - false.T @ false / 4)).real)
    filter = design.rqqcf(CHIPS, clutter=FALSE, rank=(2, 1))
    gap = np.subtract(*(np.mean([filter.response(x) for x in each]) for each in (CHIPS, FALSE)))
    assert_allclose(gap, values[-2:].sum() - values[0])


def test_polynomial_designs_equal_dense_solutions():
    chips = np.stack([CHIPS, 30 * CHIPS**2], axis=1)
    scales = np.sqrt(np.mean(centred(chips) ** 2, axis=(0, 2, 3)))[:, None, None]
    t = inverse(mixed(0.9, energy(chips / scales, chips / scales)), linalg.block_diag(BASIS, BASIS))
    x, units = rows(chips / scales), np.repeat(scales, SIZE)
    assert_allclose(design.cpcf(chips).weights.ravel(), least(t, x, np.ones(5)) / units, atol=1e-10)
    assert_parallel(design.upcf(chips), t @ x.mean(axis=0) / units)


def spots(angle=0.0, scale=1.0):
    """An object that sums to 0, drawn exactly at any pose."""
    rows, columns = np.indices((48, 48))
    z = (columns - 24 + 1j * (24 - rows)) * np.exp(-1j * angle) / scale
    places = zip([10 + 4j, -8 + 10j, -6 - 9j, 2 - 2j], [1, -1, 1, -1], strict=True)
    return sum(sign * np.exp(-(abs(z - place) ** 2) / 4) for place, sign in places)


def test_continuous_designs_follow_their_curves():
    def turned(angle):
        return 0.5 + np.sin(angle) + 0.3 * np.cos(2 * angle)

    def grown(scale):
        return np.exp(-0.5 * (np.log(scale / 1.05) / 0.15) ** 2)

    angles, scales = np.linspace(-3, 3, 9), np.linspace(0.75, 1.4, 9)
    filter = design.otchf(spots(), response=turned)
    assert_allclose([filter.response(spots(a)) for a in angles], turned(angles), atol=2e-3)
    filter = design.mace_mrh(spots(), response=grown)
    assert_allclose([filter.response(spots(0, q)) for q in scales], grown(scales), atol=0.01)


@pytest.mark.parametrize("name", design.NAMES)
def test_gain_offset_and_duplicates_change_nothing(name):
    exact = {"ridge": 0} if "ridge" in options_of(name) else {}
    plain = design.design_filter(name, CHIPS, FALSE, **exact)
    twice = design.design_filter(
        name, *(1e3 * np.tile(x, (2, 1, 1)) + 5e4 for x in (CHIPS, FALSE)), **exact
    )
    image = noise((40, 40), 5)
    assert_allclose(
        ft.Bank([twice]).score(1e3 * image + 5e4), ft.Bank([plain]).score(image), atol=2e-3
    )


@pytest.mark.parametrize("name", design.NAMES)
def test_bad_chips_are_refused(name):
    for chips, cause in [
        (np.full((3, 8, 8), 7.0), "no contrast"),
        (np.where(CHIPS > 2, np.nan, CHIPS), "not finite"),
        ([CHIPS[0], CHIPS[1, 1:]], "differ in size"),
    ]:
        with pytest.raises(ValueError, match=cause):
            design.design_filter(name, chips, np.resize(FALSE, (2, *chips[0].shape)))


def test_a_missing_false_class_is_refused():
    for make in (design.ssqsdf, design.rqqcf, lambda chips: design.eigen(chips, hdgd=1)):
        with pytest.raises(ValueError, match="false chips"):
            make(CHIPS)


@pytest.mark.parametrize("name", ["minace", "eemach", "eigen", "ssqsdf", "cpcf"])
def test_many_chips_need_little_memory(name):
    chips = noise((200, 64, 64))
    tracemalloc.start()
    design.design_filter(name, chips[:180], chips[180:])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
