"""A template, and what is made of its response."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arrays import Array, Doubles, as_grey, as_mask, as_real, as_whole

Scoring = Literal["raw", "ncc", "psr"]
DEFAULT_RING = _core.Ring()


class Filter:
    """A correlation filter. NumPy and Matplotlib take it for the array of its weights.

    Args:
        weights: (h, w). The response at a pixel has the weight at (h // 2, w // 2) on it.
        scoring: What `Bank.score` makes of the response: "raw", "ncc" or "psr".
        mask: (h, w), true for the weights that take part.
        outer, inner: The ring of the PSR; see `psr`.
    """

    def __init__(
        self,
        weights: ArrayLike,
        scoring: Scoring = "raw",
        *,
        mask: ArrayLike | None = None,
        outer: int = DEFAULT_RING.outer,
        inner: int = DEFAULT_RING.inner,
    ) -> None:
        array = as_real(weights, "the template", (2, 3))
        self.weights: Doubles = np.array(
            as_grey(array, "the template") if array.ndim == 3 else array, np.float64
        )
        self.scoring = scoring
        self.mask = as_mask(mask, "the template's mask")
        self.outer = outer
        self.inner = inner
        self.to_core()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.weights.shape

    def response(self, chip: ArrayLike) -> float:
        """The sum of weights times pixels, for a chip of the filter's size."""
        pixels = as_real(chip, "the chip", (2,))
        if pixels.shape != self.shape:
            raise ValueError(
                f"the chip's shape is {pixels.shape}, but the filter's is {self.shape}"
            )
        return float(np.sum(self.weights * pixels, where=True if self.mask is None else self.mask))

    def to_core(self) -> _core.Filter:
        return _core.Filter(self.weights, self.scoring, self.mask, as_ring(self.outer, self.inner))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.weights, dtype)

    def __repr__(self) -> str:
        return f"Filter({self.shape[-1]}x{self.shape[-2]}, scoring={self.scoring!r})"


def as_filter(template: Filter | ArrayLike) -> Filter:
    return template if isinstance(template, Filter) else Filter(template)


def as_ring(outer: int, inner: int) -> _core.Ring:
    return _core.Ring(as_whole(outer, "outer"), as_whole(inner, "inner"))
