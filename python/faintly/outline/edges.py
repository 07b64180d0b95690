"""The cubic facet's gradient, and how well it places an edge."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._arrays import Doubles, Floats, as_grey, as_whole


def facet_kernel(i: int, j: int) -> Doubles:
    """The 5x5 kernel that gives the coefficient of x**i * y**j in a least-squares cubic."""
    return _core.facet_kernel(as_whole(i, "i"), as_whole(j, "j"))


def derivative_kernel(half_side: float = 1.75) -> Doubles:
    """The 5x5 kernel of that cubic's slope along x, averaged over a square."""
    return _core.derivative_kernel(half_side)


def contrast_gradient(image: ArrayLike) -> tuple[Floats, Floats]:
    """That slope along x and along y, scaled so that a step of height h gives h."""
    grey = as_grey(image)
    return _core.contrast_gradient(grey - np.median(grey))


def edgel_covariance(snr: ArrayLike) -> tuple[Doubles, Doubles]:
    """An edge point's variances across and along a step whose contrast / noise is `snr`."""
    ratios = np.asarray(snr, np.float64)
    pairs = [_core.edgel_covariance(each) for each in ratios.flat]
    across, along = np.reshape(pairs, (-1, 2)).T.reshape(2, *ratios.shape)
    return across, along
