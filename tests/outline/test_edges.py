import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import ndimage

from faintly import outline


def test_the_facet_recovers_each_term_of_a_cubic():
    y, x = np.mgrid[-2:3, -2:3]
    powers = [(i, j) for i in range(4) for j in range(4 - i)]
    fits = [[np.sum(outline.facet_kernel(*of) * x**i * y**j) for i, j in powers] for of in powers]
    assert_allclose(fits, np.eye(10), atol=1e-12)


def test_the_gradient_gives_a_steps_height():
    kernel = outline.derivative_kernel()
    assert_allclose(6720 * kernel[:3, 3:], [[116, 43], [257, 325], [304, 419]])
    image = np.random.default_rng(0).standard_normal((20, 30))
    for found, weights in zip(outline.contrast_gradient(image), (kernel, kernel.T), strict=True):
        assert_allclose(
            found, ndimage.correlate(image, weights * 64 / 21, mode="nearest"), atol=1e-5
        )
    step = 7.0 * np.tile([0, 0, 0.5, 1, 1], (5, 1))
    assert outline.contrast_gradient(step)[0][2, 2] == pytest.approx(7)


def test_edgel_variances_match_known_values():
    across, along = outline.edgel_covariance([0, 0.5, 1, 2, 5, 32, 1e9])
    expected = [0.0786471, 0.0826959, 0.103176, 0.0809317, 0.0128797, 2.24477e-4, 2.24477e-4]
    assert_allclose(across, expected, rtol=1e-5)
    expected = [0.0786471, 0.0679976, 0.0300779, 0.00551509, 1.36757e-4, 5.78938e-8, 5.78938e-8]
    assert_allclose(along, expected, rtol=1e-5)
    with pytest.raises(ValueError, match="SNR"):
        outline.edgel_covariance(-1)


@pytest.mark.parametrize("snr", [0.3, 1.7, 8.01])
def test_edgel_variances_match_draws_from_their_densities(snr):
    random, count = np.random.default_rng(0), 400_000
    quotient = random.standard_normal(count) / random.normal(snr * 72**0.5 / 12, 1, count)
    distance = quotient * (72 / 70) ** 0.5 / 3
    turn = random.vonmises(0, 3.787007 * snr**2, count)
    errors = (distance * [np.cos(turn), np.sin(turn)])[:, np.abs(distance) <= 1]
    assert_allclose(outline.edgel_covariance(snr), np.mean(errors**2, axis=1), rtol=0.02)
