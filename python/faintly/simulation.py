"""Seeded videos of faint objects and scenes of silhouettes, with their truth."""

import itertools
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import fft, ndimage, special

from ._arrays import Doubles, Floats, as_grey, as_real, as_whole
from .correlation import correlate
from .io.reading import FrameSource, as_frames
from .outline import scenes
from .outline.shapes import Shapes, polygons

_LEVEL = 1000.0
_CONTRAST = 20.0
_MOST_VALUES = 2**31
# The objects' half-widths and half-heights in units of their size, and how boxy they are.
_SHAPES = ((0.55, 0.40, 2.0), (0.42, 0.46, 4.0))


class Simulation(NamedTuple):
    frames: Floats
    """(frames, H, W)."""
    truth: pd.DataFrame
    """frame, id, x, y, width, height and label of each object that is in view."""


def simulate(
    frames: int = 80,
    shape: tuple[int, int] | None = None,
    *,
    objects: int | None = None,
    snr: ArrayLike = 12.0,
    size: float | None = None,
    speed: float = 3.0,
    clutter: float = 0.05,
    background: FrameSource | None = None,
    outlines: Shapes | None = None,
    style: Literal["paper", "camera", "video"] = "paper",
    contrast: float = 30.0,
    noise: float = 10.0,
    seed: int = 0,
) -> Simulation:
    """A video of warm objects of two shapes that turn, enter, leave and hide, in white noise.

    With `outlines`, Liu and Haralick's scenes instead: silhouettes whose insides are patches, each
    brighter or darker than the ground. `contrast` and `noise` then replace `snr` and `clutter`.

    Args:
        frames: How many.
        shape: Rows and columns. By default 128x128, or with outlines the background's or 400x512.
        objects: The most that are in view at once. By default 4, or in a still 10 to 15.
        snr: A matched filter's response to an object over the noise's deviation, in dB. One
            value, or one per frame. It changes the noise and nothing else.
        size: About the objects' width in pixels, by default 10. For outlines, see `from_outlines`.
        speed: The fastest, in pixels per frame. The slowest move at a third of it.
        clutter: The deviation of that filter's response to the background, over that to an object.
        background: An image, from whose middle `shape` is cut. By default a random landscape.
            Stills take several in turn.
        outlines: The shapes, as for `from_outlines`.
        style: "paper" makes stills with hard edges and noise on the objects alone. "camera" blurs
            the objects and puts noise on all. "video" does so too, and moves them.
        contrast: The patches' mean, in the background's grey levels.
        noise: Its deviation, in the same.
        seed: The same seed gives the same video.
    """
    grounds = [] if background is None else as_frames(background)
    if shape is None and outlines is not None:
        shape = as_grey(grounds[0]).shape if len(grounds) else (400, 512)
    rows, columns = shape = _as_shape(shape or (128, 128), frames)
    if not (
        0 <= (objects or 0) <= rows * columns and 0 <= speed < np.inf and 0 <= clutter < np.inf
    ):
        raise ValueError("objects, speed and clutter must be finite, and 0 or more")
    random = np.random.default_rng(seed)
    middles = [_middle(image, shape) for image in itertools.islice(grounds, frames)]
    if outlines is None:
        count, width = 4 if objects is None else objects, 10.0 if size is None else size
        return _blobs(frames, shape, count, snr, width, speed, clutter, middles, random)
    stage = scenes.Stage(polygons(outlines, size), style, contrast, noise, random)
    middles = middles or [128 + 15 * _landscape(shape, random)]
    if style != "video":
        return Simulation(*stage.stills(middles, frames, objects))
    paths = [
        _path(frames, shape, speed, 0, random) for _ in range(4 if objects is None else objects)
    ]
    return Simulation(*stage.video(middles[0], frames, paths))


def _as_shape(shape: tuple[int, ...], frames: int) -> tuple[int, int]:
    rows, columns = (as_whole(side, "shape") for side in shape)
    if min(as_whole(frames, "frames"), rows, columns) < 1 or frames * rows * columns > _MOST_VALUES:
        raise ValueError(f"there must be at least one frame, and from 1 to {_MOST_VALUES} pixels")
    return rows, columns


def _blobs(
    frames: int,
    shape: tuple[int, int],
    objects: int,
    snr: ArrayLike,
    size: float,
    speed: float,
    clutter: float,
    grounds: list[Doubles],
    random: np.random.Generator,
) -> Simulation:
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
    ground = grounds[0] if grounds else _landscape(shape, scene_random)
    ground = ground - ground.mean()
    ground *= clutter * response / (float(correlate(ground, matched / response).std()) or 1)
    # Objects are opaque, and stand out from the ground that is round them.
    surface = ndimage.gaussian_filter(ground, size) + _CONTRAST

    video = np.empty((frames, rows, columns), np.float32)
    video[:] = ground
    truth = []
    for slot in range(objects):
        for frame, visit, x, y in _path(frames, shape, speed, size, path_random):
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
    return Simulation(video, table.astype({"frame": int, "id": int}).assign(label="object"))


def _cover(shape: tuple[int, ...], x: float, y: float, size: float, kind: int) -> Doubles:
    """How much of each pixel an object at (x, y) covers."""
    half_width, half_height, power = _SHAPES[kind]
    rows, columns = np.indices(shape)
    across, down = np.abs(columns - x) / half_width, np.abs(rows - y) / half_height
    outside = ((across**power + down**power) ** (1 / power) - size) * half_height
    cover: Doubles = special.ndtr(-outside / 0.6)
    return cover


def _path(
    frames: int, shape: tuple[int, int], speed: float, size: float, random: np.random.Generator
) -> Iterator[tuple[int, int, float, float]]:
    """(frame, visit, x, y) of one object after another, for each frame in which it shows."""
    extent = np.array(shape[::-1]) - 1.0
    place, heading = random.uniform(0, extent), random.uniform(0, 2 * np.pi)
    pace, turn, hidden, visit = random.uniform(speed / 3, speed), 0.0, 0, 0
    for frame in range(frames):
        if not hidden and random.random() < 0.01:
            hidden = int(random.integers(3, 7))
        if hidden:
            hidden -= 1
        else:
            yield frame, visit, float(place[0]), float(place[1])
        turn = 0.8 * turn + random.normal(0, 0.06)
        heading += turn
        place = place + pace * np.array([np.cos(heading), np.sin(heading)])
        if (place < -size / 2).any() or (place > extent + size / 2).any():
            axis, far = random.integers(2, size=2)
            place = random.uniform(0, extent)
            place[axis] = extent[axis] + size / 2 if far else -size / 2
            heading = axis * np.pi / 2 + far * np.pi + random.uniform(-0.8, 0.8)
            pace, visit = random.uniform(speed / 3, speed), visit + 1


def _landscape(shape: tuple[int, int], random: np.random.Generator) -> Doubles:
    """Smooth ground with a few sharp-edged patches, whose spectrum falls as a photograph's does."""
    frequency = np.hypot(fft.fftfreq(shape[0])[:, None], fft.rfftfreq(shape[1])) + 0.01

    def field(slope: float) -> Doubles:
        values = fft.irfft2(fft.rfft2(random.standard_normal(shape)) / frequency**slope, shape)
        standard: Doubles = (values - values.mean()) / values.std()
        return standard

    patches: Doubles = ndimage.gaussian_filter(1.5 * (field(2.2) > 0.5), 1)
    return field(1.4) + patches


def _middle(background: ArrayLike, shape: tuple[int, int]) -> Doubles:
    image = as_grey(background, "the background")
    top, left = ((room - side) // 2 for room, side in zip(image.shape, shape, strict=True))
    if top < 0 or left < 0:
        raise ValueError(f"the background's shape, {image.shape}, is smaller than {shape}")
    return image[top : top + shape[0], left : left + shape[1]]
