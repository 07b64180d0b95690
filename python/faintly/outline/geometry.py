"""Polygons: (N, 2) arrays of x and y, which may run either way round."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._arrays import Array, Doubles, Floats, as_real


class Drawing(NamedTuple):
    cover: Floats
    """The share of each pixel that is inside."""
    centroid: Doubles
    """x and y in `cover`."""
    width: float
    height: float


def centroid(vertices: ArrayLike) -> Doubles:
    """x and y of the centre of the polygon's area."""
    return np.array(_core.centroid(_as_polygon(vertices)))


def centroid_jacobians(vertices: ArrayLike) -> Doubles:
    """(N, 2, 2): the centroid's derivatives with respect to each vertex."""
    return np.reshape(_core.centroid_jacobians(_as_polygon(vertices)), (-1, 2, 2))


def centroid_covariance(vertices: ArrayLike, covariances: ArrayLike) -> Doubles:
    """The centroid's (2, 2) covariance, to first order, from the vertices' (N, 2, 2)."""
    matrices = as_real(covariances, "the covariances", (3,))
    if matrices.shape[1:] != (2, 2) or not np.isfinite(matrices).all():
        raise ValueError(f"the covariances must be finite and (N, 2, 2), not {matrices.shape}")
    triples = matrices[:, [0, 0, 1], [0, 1, 1]].astype(np.float64)
    xx, xy, yy = _core.centroid_covariance(_as_polygon(vertices), triples)
    return np.array([[xx, xy], [xy, yy]])


def boundary_chain(mask: ArrayLike) -> Doubles:
    """The outermost pixels of a mask's first piece, clockwise on the screen."""
    return np.array(_core.boundary_chain(as_real(mask, "the mask", (2,)) != 0))


def draw(
    vertices: ArrayLike,
    *,
    angle: float = 0,
    scale: float = 1,
    mirrored: bool = False,
    shift: tuple[float, float] = (0, 0),
) -> Drawing:
    """The polygon on pixels, posed as a detection describes it.

    Its box starts at the first pixel's outer corner, plus `shift`: x and y from 0 to 1.
    """
    cover, middle, width, height = _core.draw(_as_polygon(vertices), angle, scale, mirrored, shift)
    return Drawing(cover, np.array(middle), width, height)


def _as_polygon(vertices: ArrayLike) -> Array:
    return as_real(vertices, "the polygon", (2,))
