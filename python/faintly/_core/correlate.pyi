from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Array = NDArray[Any]

def convert(image: _Array, threads: int, /) -> tuple[_Floats, float]: ...
def channels(image: _Array, channels: Sequence[Channel], threads: int, /) -> _Floats: ...
def psr(planes: _Array, ring: Ring, threads: int, /) -> _Floats: ...

class Ring:
    outer: int
    inner: int
    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(self, outer: int, inner: int, /) -> None: ...

class Channel:
    feature: Any
    sensor: int
    level: float
    scale: float
    radius: int
    def __init__(
        self, feature: str, sensor: int, level: float, scale: float, radius: int, /
    ) -> None: ...

class Filter:
    weights: NDArray[np.float64]
    scoring: Literal["raw", "ncc", "psr"]
    mask: NDArray[np.uint8] | None
    ring: Ring
    channels: list[Channel]
    quadratic: list[float]
    other_weights: list[NDArray[np.float64]]
    def __init__(
        self,
        weights: _Array,
        scoring: str,
        mask: _Array | None,
        ring: Ring,
        channels: Sequence[Channel],
        quadratic: Sequence[float],
        other_weights: Sequence[_Array],
        /,
    ) -> None: ...

class Bank:
    def __init__(self, filters: Sequence[Filter], threads: int, /) -> None: ...
    def correlate(self, image: _Array, /) -> _Floats: ...
    def ncc(self, image: _Array, /) -> _Floats: ...
    def score(self, image: _Array, /) -> _Floats: ...
