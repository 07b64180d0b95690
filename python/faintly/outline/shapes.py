"""Users' masks, image files and polygons, turned into named polygons."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._arrays import Array, Doubles, as_grey, as_real
from ..io.frames import PathLike
from ..io.reading import read
from .geometry import boundary_chain, centroid, draw

Shape = ArrayLike | PathLike
Shapes = Mapping[str, Shape] | Sequence[Shape] | Shape

_TABLES = {".csv", ".txt"}
_IMAGES = {".bmp", ".gif", ".jpeg", ".jpg", ".pbm", ".pgm", ".png", ".tif", ".tiff", ".webp"}
_MAIN_PIECE = 0.8  # Of a mask's area. The rest is taken for specks.


def polygons(shapes: Shapes, size: float | None = None) -> dict[str, Doubles]:
    """Each shape's outline as an (N, 2) array of x and y, by name. See `from_outlines`."""
    if size is not None and not 0 < size < np.inf:
        raise ValueError(f"size must be above 0, not {size}")
    found = {}
    for name, values in _arrays(shapes).items():
        polygon = _without_idle_vertices(values if _is_polygon(values) else _trace(values, name))
        length = np.ptp(polygon, axis=0).max() if len(polygon) else 0
        found[name] = polygon * (size / length) if size and length > 0 else polygon
        _core.Outlines([_core.Shape(name, found[name], [0], [1], False)])
    return found


def masks(shapes: Shapes) -> dict[str, Array]:
    """Each shape's pixels, cut to its box, by name."""
    found = {}
    for name, values in _arrays(shapes).items():
        if _is_polygon(values):
            values = np.pad(draw(polygons({name: values})[name]).cover >= 0.5, 1)
        found[name] = _silhouette(values, name)
    return found


def _arrays(shapes: Shapes) -> dict[str, Array]:
    arrays = {}
    for name, shape in _named(shapes):
        if name in arrays:
            raise ValueError(f"two shapes are named {name!r}")
        values = _read(Path(shape)) if isinstance(shape, str | os.PathLike) else shape
        arrays[name] = as_real(values, f"the shape {name!r}", (2, 3))
        if not np.isfinite(arrays[name]).all():
            raise ValueError(f"the shape {name!r} holds a value that is not a finite number")
    if not arrays:
        raise ValueError("there are no outlines")
    return arrays


def _named(shapes: Shapes) -> list[tuple[str, Shape]]:
    if isinstance(shapes, Mapping):
        return [(str(name), shape) for name, shape in shapes.items()]
    if isinstance(shapes, str | os.PathLike):
        return [(file.stem, file) for file in _files(Path(shapes))]
    if isinstance(shapes, Sequence) and all(isinstance(each, str | os.PathLike) for each in shapes):
        return [pair for each in shapes for pair in _named(each)]
    if isinstance(shapes, Sequence) and all(
        np.ndim(np.array(each, object)) >= 2 for each in shapes
    ):
        return [(str(index), shape) for index, shape in enumerate(shapes)]
    return [("object", np.asanyarray(shapes))]


def _files(path: Path) -> list[Path]:
    from natsort import natsorted

    if not path.is_dir():
        return [path]
    files = [
        file
        for file in path.iterdir()
        if file.suffix.lower() in _IMAGES | _TABLES and not file.name.startswith(".")
    ]
    if not files:
        raise ValueError(f"{path} holds no masks or polygons")
    return natsorted(files)


def _read(path: Path) -> Array:
    from PIL import Image, ImageOps

    if path.suffix.lower() in _TABLES:
        lines = path.read_text("utf-8-sig", "replace").replace(",", " ").lower().splitlines()
        rows = [line.split() for line in lines if line.split() not in ([], ["x", "y"])]
        try:
            return np.array(rows, np.float64).reshape(len(rows), 2)
        except ValueError:
            raise ValueError(f"{path} must hold one vertex a line, as x,y") from None
    grey = read(path)[0]
    if path.suffix.lower() in (".png", ".webp"):
        with Image.open(path) as image:
            opacity = np.array(ImageOps.exif_transpose(image).convert("RGBA"))[..., 3]
        if np.ptp(opacity) > 127:
            return opacity
    return grey


def _is_polygon(values: Array) -> bool:
    return values.shape[1:] == (2,) and values.dtype != bool


def _silhouette(values: Array, name: str) -> Array:
    """The object's main piece with its holes filled, cut to its box."""
    from scipy import ndimage

    grey = as_grey(values, f"the shape {name!r}")
    if grey.min() == grey.max():
        raise ValueError(f"the shape {name!r} is empty: all its mask's pixels are alike")
    bright = grey > (grey.min() + grey.max()) / 2
    border = np.concatenate([bright[0], bright[-1], bright[:, 0], bright[:, -1]]).mean()
    # Where the object fills much of the border, it is the tone that holds together.
    tones = [~bright] if border > 0.85 else [bright] if border < 0.15 else [bright, ~bright]
    for tone in tones:
        pieces, _ = ndimage.label(ndimage.binary_fill_holes(tone), np.ones((3, 3)))
        areas = np.bincount(pieces.ravel())[1:]
        if areas.max() >= _MAIN_PIECE * areas.sum():
            break
    else:
        raise ValueError(f"the shape {name!r} is in {len(areas)} pieces, but must be one")
    main = areas.argmax()
    piece: Array = pieces[ndimage.find_objects(pieces)[main]] == main + 1
    try:
        centroid(boundary_chain(piece))
    except ValueError:
        raise ValueError(f"the shape {name!r} has no area: it is one pixel thin") from None
    return piece


def _trace(mask: Array, name: str) -> Doubles:
    """The line midway between the pixels inside and those outside."""
    from contourpy import contour_generator

    # Just under a half, pixels that touch at a corner hold together.
    lines = contour_generator(z=np.pad(_silhouette(mask, name), 1)).lines(0.499)
    traced: Doubles = np.round(2 * np.array(lines[0], np.float64)) / 2 - 1
    return traced


def _without_idle_vertices(polygon: Array) -> Doubles:
    """Drops repeated vertices, and those in the middle of a straight side."""
    points = polygon[(polygon != np.roll(polygon, 1, axis=0)).any(axis=1)].astype(np.float64)
    before = points - np.roll(points, 1, axis=0)
    after = np.roll(before, -1, axis=0)
    straight = before[:, 0] * after[:, 1] == before[:, 1] * after[:, 0]
    kept: Doubles = points[~straight | ((before * after).sum(axis=1) < 0)]
    return kept if len(kept) >= 3 else points
