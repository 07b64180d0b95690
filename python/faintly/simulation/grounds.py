"""The backgrounds of simulated scenes."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft, ndimage

from .._arrays import Doubles, as_grey


def landscape(shape: tuple[int, int], random: np.random.Generator) -> Doubles:
    """Smooth ground with a few sharp-edged patches, whose spectrum falls as a photograph's does."""
    frequency = np.hypot(fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1])) + 0.01

    def field(slope: float) -> Doubles:
        values = fft.irfft2(fft.rfft2(random.standard_normal(shape)) / frequency**slope, shape)
        standard: Doubles = (values - values.mean()) / values.std()
        return standard

    patches: Doubles = ndimage.gaussian_filter(1.5 * (field(2.2) > 0.5), 1)
    return field(1.4) + patches


def middle(background: ArrayLike, shape: tuple[int, int]) -> Doubles:
    image = as_grey(background, "the background")
    top, left = ((room - side) // 2 for room, side in zip(image.shape, shape, strict=True))
    if top < 0 or left < 0:
        raise ValueError(f"the background's shape, {image.shape}, is smaller than {shape}")
    return image[top : top + shape[0], left : left + shape[1]]
