from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Array = NDArray[Any]

def fitted_log_ratios(
    scores: _Array,
    empty: Sequence[Normal],
    objects: Sequence[Sequence[Normal]],
    joint: bool,
    threads: int,
    /,
) -> _Floats: ...

class Rate:
    value: float
    def __init__(self, rate: float | _Array, /) -> None: ...

class Velocities:
    reach: int
    spacing: float
    change: float
    def __init__(self, reach: int, spacing: float, change: float, /) -> None: ...

class Jumps:
    probability: float
    radius: int
    def __init__(self, probability: float, radius: int, /) -> None: ...

class Motion:
    emergence: Rate
    disappearance: Rate
    velocities: Velocities
    jumps: Jumps
    @overload
    def __init__(self) -> None: ...
    @overload
    def __init__(
        self,
        kernels: Sequence[_Array],
        transition: _Array | None,
        emergence: Rate,
        emergence_shares: Sequence[float],
        disappearance: Rate,
        velocities: Velocities,
        jumps: Jumps,
        /,
    ) -> None: ...

class Accumulator:
    def __init__(self, motion: Motion, window: int, threads: int, /) -> None: ...
    def update(self, log_ratios: _Array, /) -> _Floats: ...
    def evidence(self) -> _Floats: ...
    def set_motion(self, motion: Motion, /) -> None: ...
    def shift(self, dx: int, dy: int, /) -> None: ...
    def reset(self) -> None: ...

class Calibration:
    centre: float
    deviation: float
    height: float
    freshness: float
    memory: float
    excess: float

class Calibrator:
    def __init__(self, clutter_gain: float, threads: int, /) -> None: ...
    def update(self, scores: _Array, threads: int, /) -> tuple[_Floats, Calibration]: ...
    def reset(self) -> None: ...

class Normal:
    def __init__(self, mean: float, deviation: float, /) -> None: ...
