"""Warm objects of two shapes, in white noise."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import ndimage, special

from .._arrays import Doubles, Floats, as_real
from ..correlation import correlate
from .grounds import landscape
from .paths import wander

_LEVEL = 1000.0
_CONTRAST = 20.0
# The objects' half-widths and half-heights in units of their size, and how boxy they are.
_SHAPES = ((0.55, 0.40, 2.0), (0.42, 0.46, 4.0))


def blobs(
    frames: int,
    shape: tuple[int, int],
    objects: int,
    snr: ArrayLike,
    size: float,
    speed: float,
    clutter: float,
    grounds: list[Doubles],
    random: np.random.Generator,
) -> tuple[Floats, pd.DataFrame]:
    rows, columns = shape
    if not 2 <= size <= min(shape) / 3:
        raise ValueError(f"size must be from 2 to a third of the frame's {columns}x{rows}")
    decibels = as_real(snr, "snr", (0, 1))
    if decibels.size not in (1, frames) or not (decibels > -200).all():
        raise ValueError(f"snr must be one number, or one for each of the {frames} frames")

    scene_random, path_random, noise_random = random.spawn(3)
    side = 2 * round(size) + 1
    chips = [_CONTRAST * _cover((side, side), side // 2, side // 2, size, kind) for kind in (0, 1)]
    matched = np.mean(chips, axis=0) - np.mean(chips)
    response = float(np.linalg.norm(matched))
    ground = grounds[0] if grounds else landscape(shape, scene_random)
    ground = ground - ground.mean()
    ground *= clutter * response / (float(correlate(ground, matched / response).std()) or 1)
    # Objects are opaque, and stand out from the ground that is round them.
    surface = ndimage.gaussian_filter(ground, size) + _CONTRAST

    video = np.empty((frames, rows, columns), np.float32)
    video[:] = ground
    truth = []
    for slot in range(objects):
        for frame, visit, x, y in wander(frames, shape, speed, size, path_random):
            kind = (slot + visit) % 2
            top, left = max(round(y) - side // 2, 0), max(round(x) - side // 2, 0)
            place = np.s_[top : round(y) + side // 2 + 1, left : round(x) + side // 2 + 1]
            patch = video[frame][place]
            patch += _cover(patch.shape, x - left, y - top, size, kind) * (surface[place] - patch)
            if 0 <= x <= columns - 1 and 0 <= y <= rows - 1:
                width, height = (2 * size * half for half in _SHAPES[kind][:2])
                truth.append((frame, slot + visit * objects, x, y, width, height))
    for image, level in zip(video, np.broadcast_to(decibels, frames), strict=True):
        noise = noise_random.standard_normal(shape, np.float32)
        image += _LEVEL + response / 10 ** (level / 20) * noise

    table = pd.DataFrame(
        np.reshape(sorted(truth), (-1, 6)), columns=["frame", "id", "x", "y", "width", "height"]
    )
    return video, table.astype({"frame": int, "id": int}).assign(label="object")


def _cover(shape: tuple[int, ...], x: float, y: float, size: float, kind: int) -> Doubles:
    """How much of each pixel an object at (x, y) covers."""
    half_width, half_height, power = _SHAPES[kind]
    rows, columns = np.indices(shape)
    across, down = np.abs(columns - x) / half_width, np.abs(rows - y) / half_height
    outside = ((across**power + down**power) ** (1 / power) - size) * half_height
    cover: Doubles = special.ndtr(-outside / 0.6)
    return cover
