import os
from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from .outline import Outlines
from .training import Recipe

_Floats = NDArray[np.float32]
_Array = NDArray[Any]

def peaks(
    plane: _Array, threshold: float, radius_x: int, radius_y: int, threads: int, /
) -> list[tuple[float, float, float]]: ...

class ScoreMap:
    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(self, strengths: Sequence[float], scores: Sequence[float], /) -> None: ...

class Target:
    label: str
    width: float
    height: float
    speed: float
    summary: str
    binning: int
    still: Recipe
    moving: Recipe
    outlines: Outlines | None
    score_map: ScoreMap

class Model:
    targets: list[Target]
    labels: list[str]
    has_outlines: bool
    uses_background: bool
    def __init__(self, targets: Sequence[Target], /) -> None: ...
    @staticmethod
    def load(path: str | os.PathLike[str], /) -> Model: ...
    def save(self, path: str | os.PathLike[str], /) -> None: ...

recording_lag: int

class DetectorOptions:
    def __init__(
        self,
        threshold: float | None,
        false_alarms: float | None,
        top: int | None,
        stills: bool,
        mask: _Array | None,
        min_distance: float | None,
        lag: int,
        threads: int,
        /,
    ) -> None: ...

class Detector:
    def __init__(self, model: Model, options: DetectorOptions, /) -> None: ...
    def preview(self, image: _Array, /) -> None: ...
    def flush(self) -> list[tuple[Any, ...]]: ...
    def process(self, image: _Array, /) -> list[tuple[Any, ...]]: ...
    def reset(self) -> None: ...
