"""Each shape as a polygon or as a mask, whichever way it was given."""

import numpy as np

from .. import _core
from .._arrays import Array, Doubles, as_grey
from .geometry import boundary_chain, centroid, draw
from .reading import Shapes, named_arrays

_MAIN_PIECE = 0.8  # Of a mask's area. The rest is taken for specks.


def polygons(shapes: Shapes, size: float | None = None) -> dict[str, Doubles]:
    """Each shape's outline as an (N, 2) array of x and y, by name. See `from_outlines`."""
    if size is not None and not 0 < size < np.inf:
        raise ValueError(f"size must be above 0, not {size}")
    found = {}
    for name, values in named_arrays(shapes).items():
        polygon = _without_idle_vertices(values if _is_polygon(values) else _trace(values, name))
        length = np.ptp(polygon, axis=0).max() if len(polygon) else 0
        found[name] = polygon * (size / length) if size and length > 0 else polygon
        _core.Outlines([_core.Shape(name, found[name], [0], [1], False)])
    return found


def masks(shapes: Shapes) -> dict[str, Array]:
    """Each shape's pixels, cut to its box, by name."""
    found = {}
    for name, values in named_arrays(shapes).items():
        if _is_polygon(values):
            values = np.pad(draw(polygons({name: values})[name]).cover >= 0.5, 1)
        found[name] = _silhouette(values, name)
    return found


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
