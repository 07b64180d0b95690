from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .correlate import Filter
from .detect import Target

_Array = NDArray[Any]

def prepared(image: _Array, side: float, /) -> NDArray[np.float32]: ...
def change_of(frame: _Array, background: _Array, saturation: float, /) -> NDArray[np.float32]: ...

class Appearance:
    filter: Filter
    width: float
    height: float
    def __init__(self, filter: Filter, width: float, height: float, /) -> None: ...

class Verifier:
    weights: list[float]
    def __init__(
        self,
        bias: float,
        slope: float,
        sharpness: float,
        centres: _Array | None,
        weights: Sequence[float],
        clarity: float,
        /,
    ) -> None: ...

class Recipe:
    appearances: list[Appearance]
    clutter_gain: float
    ceiling: float
    change: _Array | None
    saturation: float
    verifiers: list[Verifier]
    strength: float
    height: float
    def __init__(self, appearances: Sequence[Appearance], /) -> None: ...

class BackgroundTracker:
    def __init__(self, threads: int, /) -> None: ...
    def add(self, image: _Array, /) -> None: ...
    def background(self) -> NDArray[np.float32] | None: ...

class Trial:
    def __init__(self, target: Target, threads: int, /) -> None: ...
    def look(
        self, image: _Array, background: _Array | None, /
    ) -> tuple[float, float, float, float, float]: ...
    def peaks(self, count: int, /) -> NDArray[np.float64]: ...
    def features(self, patches: _Array, /) -> NDArray[np.float32]: ...
