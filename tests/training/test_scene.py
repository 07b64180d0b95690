import numpy as np
from numpy.testing import assert_allclose
from references import noise
from scipy import ndimage

from faintly.design.scene import scene_spectrum, whiten


def test_white_noise_has_a_flat_spectrum():
    spectrum = scene_spectrum(noise((20, 120, 120)), (12, 12))
    assert_allclose(spectrum[5:-5, 5:], 1, atol=0.15)


def test_whitening_equals_the_dense_solution():
    chip = noise((7, 9))
    spectrum = 0.3 + scene_spectrum([ndimage.gaussian_filter(noise((99, 99)), (1, 2))], chip.shape)
    covariance = np.fft.irfft2(spectrum, (14, 18))
    y, x = np.indices(chip.shape).reshape(2, -1)
    centre = np.eye(chip.size) - 1 / chip.size
    dense = centre @ covariance[y[:, None] - y, x[:, None] - x] @ centre
    expected = np.linalg.pinv(dense, 1e-10) @ chip.ravel()
    assert_allclose(whiten(chip, spectrum).ravel(), expected, atol=1e-4)
