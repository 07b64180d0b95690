"""Cutting examples out of their frames."""

import numpy as np
from scipy import fft, ndimage

from .._arrays import Array, Doubles


def chip_shape(width: float, height: float, frame: tuple[int, ...]) -> tuple[int, int]:
    """Odd sides that hold the box and the ground round it, and fit the frame."""
    return _odd_shape(width, height, 0.8 * min(width, height) + 2, frame)


def _odd_shape(
    width: float, height: float, margin: float, frame: tuple[int, ...]
) -> tuple[int, int]:
    rows, columns = (
        min(2 * round(side / 2 + margin) + 1, room - 1 + room % 2)
        for side, room in zip((height, width), frame, strict=True)
    )
    return rows, columns


def cut(frame: Array, x: float, y: float, shape: tuple[int, int]) -> Doubles:
    """The chip centred on (x, y), the frame being mirrored past its edges."""
    lead = 4  # For the spline to settle.
    spans = [
        np.arange(-lead, side + lead) + round(centre) - side // 2
        for centre, side in zip((y, x), shape, strict=True)
    ]
    rows, columns = (
        np.minimum(span % (2 * size), -(span + 1) % (2 * size))
        for span, size in zip(spans, frame.shape, strict=True)
    )
    patch = frame[np.ix_(rows, columns)].astype(np.float64)
    moved = ndimage.shift(patch - patch.mean(), (round(y) - y, round(x) - x), mode="mirror")
    chip: Doubles = moved[lead:-lead, lead:-lead]
    return chip - float(chip.mean())


def mean_chip(chips: Doubles) -> Doubles:
    """The mean, less the frequencies at which it is only what the chips' differences leave."""
    spectra = fft.fft2(chips)
    mean = spectra.mean(axis=0)
    if len(chips) > 2:
        power = ndimage.gaussian_filter(np.abs(mean) ** 2, 1, mode="wrap")
        chance = ndimage.gaussian_filter(spectra.var(axis=0, ddof=1), 1, mode="wrap") / len(chips)
        mean *= np.clip(1 - chance / np.maximum(power, 1e-300), 0.05, 1)
    chip: Doubles = fft.ifft2(mean).real
    return chip


def faded(chips: Doubles, width: float, height: float) -> Doubles:
    """Fades what lies well outside the box into the ground's level, since it is not the object."""
    fade = 0.3 * min(width, height) + 1
    down, across = (
        np.clip((side / 2 + 1.3 * fade - np.abs(np.arange(count) - count // 2)) / fade, 0, 1)
        for side, count in zip((height, width), chips.shape[1:], strict=True)
    )
    window = np.outer(down, across)
    # The median of the nearest ground, since an edge further out would mislead a mean.
    near = ndimage.maximum_filter(window, 3) > 0
    ring = near & (window < 0.5)
    ground = np.median(chips[:, ring if ring.any() else near], axis=1)
    result: Doubles = window * (chips - ground[:, None, None])
    return result


def binned(image: Array, factor: int) -> Array:
    """The mean of each square of pixels, as the detector takes it."""
    if factor == 1:
        return image
    padded = np.pad(image, [(0, -side % factor) for side in image.shape], "edge")
    rows = np.sum([padded[offset::factor] for offset in range(factor)], axis=0)
    return np.asarray(
        rows.reshape(len(rows), -1, factor) @ np.full(factor, factor**-2.0, rows.dtype)
    )


def design_shape(width: float, height: float, frame: tuple[int, ...]) -> tuple[int, int]:
    """The classic designs learn whatever is in their chips, so theirs hold less ground."""
    return _odd_shape(width, height, 0.25 * min(width, height) + 1, frame)


def cut_with_level(frame: Array, x: float, y: float, shape: tuple[int, int]) -> Doubles:
    """`cut`, at the frame's own brightness."""
    top, left = (
        min(max(round(centre) - side // 2, 0), room - 1)
        for centre, side, room in zip((y, x), shape, frame.shape, strict=True)
    )
    return cut(frame, x, y, shape) + float(
        frame[top : top + shape[0], left : left + shape[1]].mean()
    )
