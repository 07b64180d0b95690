"""Silhouettes with patchy insides, planted on backgrounds as Liu and Haralick did."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import ndimage
from scipy.spatial import KDTree

from .._arrays import Array, Doubles, Floats
from ..outline.geometry import Drawing, draw

_COLUMNS = ["frame", "id", "x", "y", "width", "height", "label", "centroid_x", "centroid_y"]
_PATCH_AREA = 256
_BLUR = 0.8


class _Look(NamedTuple):
    """An object's inside, with a pixel to spare for a shift."""

    patches: Array
    """Which patch each pixel belongs to."""
    contrasts: Doubles
    """Of each patch."""


def _random_look(polygon: Doubles, contrast: float, random: np.random.Generator) -> _Look:
    """Wavy Voronoi cells, each brighter or darker than its ground."""
    inside = np.pad(draw(polygon).cover, (0, 1)) >= 0.5
    count = max(round(inside.sum() / _PATCH_AREA), 1)
    seeds = random.choice(np.argwhere(inside) if inside.any() else [[0, 0]], count)
    waves = ndimage.gaussian_filter(random.standard_normal((*inside.shape, 2)), (3, 3, 0))
    places = np.moveaxis(np.indices(inside.shape), 0, -1) + 2 * waves / waves.std()
    levels = contrast * random.uniform(1 / 3, 5 / 3, count) * random.choice([-1, 1], count)
    return _Look(np.asarray(KDTree(seeds).query(places)[1]), levels)


def _plant(change: Array, ground: Doubles, cover: Array, look: _Look, left: int, top: int) -> Array:
    """Enters in `change` what an object does to the ground, and returns its rows and columns."""
    rows, columns = np.nonzero(cover)
    in_view = (rows >= -top) & (rows < ground.shape[0] - top)
    in_view &= (columns >= -left) & (columns < ground.shape[1] - left)
    own = rows[in_view], columns[in_view]
    there = own[0] + top, own[1] + left
    patches = look.patches[own]
    means = np.bincount(patches, ground[there])[patches] / np.bincount(patches)[patches]
    change[there] += cover[own] * (means + look.contrasts[patches] - ground[there] - change[there])
    return np.array(there)


@dataclass
class Stage:
    """What the scenes of one simulation share. See `simulate`."""

    outlines: dict[str, Doubles]
    style: str
    contrast: float
    noise: float
    random: np.random.Generator

    def __post_init__(self) -> None:
        if self.style not in ("paper", "camera", "video"):
            raise ValueError(f"style must be paper, camera or video, not {self.style!r}")
        if not (0 <= self.contrast < np.inf and 0 <= self.noise < np.inf):
            raise ValueError("contrast and noise must be finite, and 0 or more")

    def stills(
        self, grounds: list[Doubles], frames: int, objects: int | None
    ) -> tuple[Floats, pd.DataFrame]:
        """Objects whose boxes keep apart, as many of the number as find room."""
        images = self._blank(grounds[0], frames)
        truth: list[tuple[Any, ...]] = []
        for frame, ground in zip(range(frames), itertools.cycle(grounds)):
            count = int(self.random.integers(10, 16)) if objects is None else objects
            for name, left, top in itertools.islice(self._places(ground, 50 * count), count):
                drawing = draw(self.outlines[name])
                look = _random_look(self.outlines[name], self.contrast, self.random)
                pixels = _plant(images[frame], ground, drawing.cover >= 0.5, look, left, top)
                if self.style == "paper":
                    images[frame][*pixels] += self.random.normal(0, self.noise, pixels.shape[1])
                truth.append((frame, len(truth), *_row(name, drawing, np.array([left, top]))))
            images[frame] = self._exposed(ground, images[frame])
        return images, _table(truth)

    def video(
        self, ground: Doubles, frames: int, paths: Iterable[Iterable[tuple[int, int, float, float]]]
    ) -> tuple[Floats, pd.DataFrame]:
        """Objects whose centroids follow paths of (frame, visit, x, y)."""
        images = self._blank(ground, frames)
        truth = []
        visits = (steps for path in paths for _, steps in itertools.groupby(path, lambda s: s[1]))
        for identity, steps in enumerate(visits):
            name = self._any_name()
            drawing = draw(self.outlines[name])
            look = _random_look(self.outlines[name], self.contrast, self.random)
            for frame, _, x, y in steps:
                corner = np.array([x, y]) - drawing.centroid
                (left, top), shift = np.divmod(corner, 1)
                cover = draw(self.outlines[name], shift=tuple(shift)).cover
                _plant(images[frame], ground, cover, look, int(left), int(top))
                if 0 <= x <= ground.shape[1] - 1 and 0 <= y <= ground.shape[0] - 1:
                    truth.append((frame, identity, *_row(name, drawing, corner)))
        for image in images:
            image[:] = self._exposed(ground, image)
        return images, _table(sorted(truth))

    def _blank(self, ground: Doubles, frames: int) -> Floats:
        for name, polygon in self.outlines.items():
            if (np.ptp(polygon, axis=0) > ground.shape[::-1]).any():
                raise ValueError(f"the shape {name!r} is larger than the frame: give a size")
        return np.zeros((frames, *ground.shape), np.float32)

    def _any_name(self) -> str:
        return list(self.outlines)[self.random.integers(len(self.outlines))]

    def _places(self, ground: Doubles, tries: int) -> Iterable[tuple[str, int, int]]:
        taken = np.zeros(ground.shape, bool)
        for _ in range(tries):
            name = self._any_name()
            size = draw(self.outlines[name]).cover.shape
            top, left = self.random.integers(np.subtract(ground.shape, size) + 1)
            box = taken[top : top + size[0], left : left + size[1]]
            if not box.any():
                box[:] = True
                yield name, left, top

    def _exposed(self, ground: Doubles, change: Floats) -> Array:
        """The frame. An 8-bit background gives 8-bit values."""
        image = ground + change
        if self.style != "paper":
            image = ground + ndimage.gaussian_filter(change, _BLUR)
            image += self.random.normal(0, self.noise, ground.shape)
        eight_bit = np.array_equal(ground, ground.round().clip(0, 255))
        return image.round().clip(0, 255) if eight_bit else image


def _row(name: str, drawing: Drawing, corner: Array) -> tuple[Any, ...]:
    size = np.array([drawing.width, drawing.height])
    return *(corner + (size - 1) / 2), *size, name, *(corner + drawing.centroid)


def _table(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    kinds = dict.fromkeys(_COLUMNS, float) | {"frame": int, "id": int, "label": str}
    return pd.DataFrame(rows, columns=_COLUMNS).astype(kinds)
