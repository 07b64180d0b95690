"""`simulate`: its options, and the kind of scene that they ask for."""

import itertools
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._arrays import Floats, as_grey, as_whole
from ..io.reading import FrameSource, as_frames
from ..outline.reading import Shapes
from ..outline.shapes import polygons
from .blobs import blobs
from .grounds import landscape, middle
from .paths import wander
from .silhouettes import Stage

_MOST_VALUES = 2**31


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
    middles = [middle(image, shape) for image in itertools.islice(grounds, frames)]
    movers = 4 if objects is None else objects
    if outlines is None:
        width = 10.0 if size is None else size
        return Simulation(
            *blobs(frames, shape, movers, snr, width, speed, clutter, middles, random)
        )
    stage = Stage(polygons(outlines, size), style, contrast, noise, random)
    middles = middles or [128 + 15 * landscape(shape, random)]
    if style != "video":
        return Simulation(*stage.stills(middles, frames, objects))
    paths = [wander(frames, shape, speed, 0, random) for _ in range(movers)]
    return Simulation(*stage.video(middles[0], frames, paths))


def _as_shape(shape: tuple[int, ...], frames: int) -> tuple[int, int]:
    rows, columns = (as_whole(side, "shape") for side in shape)
    if min(as_whole(frames, "frames"), rows, columns) < 1 or frames * rows * columns > _MOST_VALUES:
        raise ValueError(f"there must be at least one frame, and from 1 to {_MOST_VALUES} pixels")
    return rows, columns
