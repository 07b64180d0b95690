"""A template, and what is made of its response."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._arrays import Array, Doubles, as_grey, as_mask, as_real, as_whole
from .channel import Channel, make_channels

Scoring = Literal["raw", "ncc", "psr"]
DEFAULT_RING = _core.Ring()


class Filter:
    """A correlation filter. NumPy and Matplotlib take it for the array of its weights.

    Args:
        weights: (h, w). The response at a pixel has the weight at (h // 2, w // 2) on it.
        scoring: What `Bank.score` makes of the response: "raw", "ncc" or "psr".
        mask: (h, w), true for the weights that take part.
        outer, inner: The ring of the PSR; see `psr`.
        channels: Makes it polynomial. The weights are (q, h, w), a template for each `Channel`,
            and their responses are added.
        quadratic: k gains, which make it quadratic. The weights are (k, h, w) or (k, q, h, w),
            and the response is the sum of each gain times its term's squared response.
    """

    def __init__(
        self,
        weights: ArrayLike,
        scoring: Scoring = "raw",
        *,
        mask: ArrayLike | None = None,
        outer: int = DEFAULT_RING.outer,
        inner: int = DEFAULT_RING.inner,
        channels: Iterable[Channel] | None = None,
        quadratic: ArrayLike | None = None,
    ) -> None:
        self.channels = None if channels is None else tuple(channels)
        self.quadratic: Doubles | None = None
        if quadratic is not None:
            self.quadratic = np.array(as_real(quadratic, "quadratic", (1,)), np.float64)
        stack = tuple(len(axis) for axis in (self.quadratic, self.channels) if axis is not None)
        array = as_real(weights, "the template", (len(stack) + 2,) if stack else (2, 3))
        if array.ndim == 3 and not stack:
            array = as_grey(array, "the template")
        if array.shape[:-2] != stack:
            raise ValueError(
                f"the filter's terms and channels need weights of shape {(*stack, 'h', 'w')}, "
                f"not {array.shape}"
            )
        self.weights: Doubles = np.array(array, np.float64)
        self.scoring = scoring
        self.mask = as_mask(mask, "the template's mask")
        self.outer = outer
        self.inner = inner
        self.to_core()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.weights.shape

    @property
    def sensors(self) -> int:
        """How many sensors an image must have."""
        return 1 + max(channel.sensor for channel in self.channels or [Channel()])

    def response(self, chip: ArrayLike) -> float:
        """The response to a chip of the filter's size: (h, w), or (sensors, h, w)."""
        pixels = as_real(chip, "the chip", (2,) if self.channels is None else (2, 3))
        if pixels.shape[-2:] != self.shape[-2:]:
            raise ValueError(
                f"the chip's shape is {pixels.shape}, but the filter's is {self.shape}"
            )
        if self.channels is not None:
            pixels = make_channels(pixels, self.channels, 0 if pixels.ndim == 3 else None)
        terms = np.sum(
            self.weights * pixels,
            axis=tuple(range(-pixels.ndim, 0)),
            where=True if self.mask is None else self.mask,
        )
        return float(terms if self.quadratic is None else self.quadratic @ terms**2)

    def replace(self, **changes: Any) -> "Filter":
        """A copy with some of the constructor's arguments changed."""
        return Filter(**(vars(self) | changes))

    def to_core(self) -> _core.Filter:
        first, *others = self.weights.reshape(-1, *self.shape[-2:])
        return _core.Filter(
            first,
            self.scoring,
            self.mask,
            as_ring(self.outer, self.inner),
            [channel.to_core() for channel in self.channels or [Channel()]],
            [] if self.quadratic is None else self.quadratic.tolist(),
            others,
        )

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.weights, dtype)

    def __repr__(self) -> str:
        axes = {"terms": self.quadratic, "channels": self.channels}
        counts = "".join(f", {len(axis)} {name}" for name, axis in axes.items() if axis is not None)
        return f"Filter({self.shape[-1]}x{self.shape[-2]}{counts}, scoring={self.scoring!r})"


def as_filter(template: Filter | ArrayLike) -> Filter:
    return template if isinstance(template, Filter) else Filter(template)


def as_ring(outer: int, inner: int) -> _core.Ring:
    return _core.Ring(as_whole(outer, "outer"), as_whole(inner, "inner"))
