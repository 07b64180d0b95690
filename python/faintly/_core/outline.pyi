import enum
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Doubles = NDArray[np.float64]
_Array = NDArray[Any]

placement_fields: list[tuple[str, str]]

class Shape:
    def __init__(
        self,
        name: str,
        polygon: _Array,
        angles: Sequence[float],
        scales: Sequence[float],
        mirror: bool,
        /,
    ) -> None: ...

class Outlines:
    def __init__(self, shapes: Sequence[Shape], /) -> None: ...

def centroid(polygon: _Array, /) -> list[float]: ...
def centroid_jacobians(polygon: _Array, /) -> list[list[float]]: ...
def centroid_covariance(polygon: _Array, covariances: _Array, /) -> list[float]: ...
def boundary_chain(mask: _Array, /) -> list[list[float]]: ...
def draw(
    polygon: _Array, angle: float, scale: float, mirrored: bool, shift: Sequence[float], /
) -> tuple[_Floats, list[float], float, float]: ...
def facet_kernel(i: int, j: int, /) -> _Doubles: ...
def derivative_kernel(half_side: float, /) -> _Doubles: ...
def contrast_gradient(image: _Array, /) -> tuple[_Floats, _Floats]: ...
def edgel_covariance(snr: float, /) -> list[float]: ...

class Measure(enum.Enum):
    double_angle = 0
    trace = 1
    matched = 2
    maryland = 3
    likelihood_ratio = 4

def score_maps(
    image: _Array,
    masks: Sequence[_Array],
    measure: Measure,
    grey_level: float | None,
    sigma: float | None,
    standardise: bool,
    threads: int,
    /,
) -> _Floats: ...
def threshold_sequentially(
    maps: _Array, masks: Sequence[_Array], threshold: float, lower_is_better: bool, /
) -> list[tuple[float, ...]]: ...
