"""Score planes. Each has its image's size, the image being mirrored past its edges."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, Floats, as_frame, as_real, as_threads
from .filter import DEFAULT_RING, Filter, as_filter, as_ring


class Bank:
    """Filters that share one transform of each image. Keep it for a whole video.

    Args:
        filters: Arrays or `Filter`s, whose sizes may differ.
        threads: By default all usable cores. Results do not depend on it.

    Each method takes an (H, W) image and returns (N, H, W) float32. Colour is turned to grey,
    unless `channel_axis` says that an axis holds several sensors. If the filters read q sensors,
    a (q, H, W) image is taken to hold them.
    """

    def __init__(
        self, filters: Iterable[Filter | ArrayLike], *, threads: int | None = None
    ) -> None:
        self.filters = tuple(map(as_filter, filters))
        self.threads = threads
        self._core = _core.Bank([each.to_core() for each in self.filters], as_threads(threads))
        self._sensors = max(each.sensors for each in self.filters)

    def correlate(self, image: ArrayLike, *, channel_axis: int | None = None) -> Floats:
        """Each filter's response."""
        return self._core.correlate(self._frame(image, channel_axis))

    def ncc(self, image: ArrayLike, *, channel_axis: int | None = None) -> Floats:
        """Normalised cross-correlation, from -1 to 1, and 0 on flat ground."""
        return self._core.ncc(self._frame(image, channel_axis))

    def score(self, image: ArrayLike, *, channel_axis: int | None = None) -> Floats:
        """Each filter's own scoring: raw, NCC or PSR."""
        return self._core.score(self._frame(image, channel_axis))

    def _frame(self, image: ArrayLike, channel_axis: int | None) -> Array:
        if channel_axis is None and self._sensors > 1:
            shape = as_real(image, "the image", (2, 3)).shape
            channel_axis = 0 if len(shape) == 3 and shape[0] == self._sensors else None
        return as_frame(image, channel_axis=channel_axis)

    def __len__(self) -> int:
        return len(self.filters)

    def __getstate__(self) -> tuple[tuple[Filter, ...], int | None]:
        return self.filters, self.threads

    def __setstate__(self, state: tuple[tuple[Filter, ...], int | None]) -> None:
        Bank.__init__(self, state[0], threads=state[1])


def correlate(
    image: ArrayLike,
    filter: Filter | ArrayLike,
    *,
    channel_axis: int | None = None,
    threads: int | None = None,
) -> Floats:
    """The filter's response at each pixel, with its weight at (h // 2, w // 2) there."""
    plane: Floats = Bank([filter], threads=threads).correlate(image, channel_axis=channel_axis)[0]
    return plane


def ncc(
    image: ArrayLike,
    template: Filter | ArrayLike,
    mask: ArrayLike | None = None,
    *,
    threads: int | None = None,
) -> Floats:
    """Pearson's correlation of the template with the pixels under it, and 0 on flat ground.

    `mask` has the template's size, and is true for its pixels that take part.
    """
    if mask is not None:
        template = (
            template.replace(mask=mask)
            if isinstance(template, Filter)
            else Filter(template, mask=mask)
        )
    plane: Floats = Bank([template], threads=threads).ncc(image)[0]
    return plane


def psr(
    planes: ArrayLike,
    outer: int = DEFAULT_RING.outer,
    inner: int = DEFAULT_RING.inner,
    *,
    threads: int | None = None,
) -> Floats:
    """The peak-to-sidelobe ratio at each pixel of (H, W) or (N, H, W) planes.

    It is (value - mean) / deviation over the ring inner < max(|dx|, |dy|) <= outer, clipped to
    the plane. Values that are not finite are left out, and score 0.
    """
    array = as_real(planes, "the planes", (2, 3))
    stack = array.reshape(-1, *array.shape[-2:])
    if not np.can_cast(stack.dtype, np.float32):
        # Single precision would lose small differences on a large offset.
        stack = np.stack([plane - _core.convert(as_frame(plane), 1)[1] for plane in stack])
    return _core.psr(stack, as_ring(outer, inner), as_threads(threads)).reshape(array.shape)
