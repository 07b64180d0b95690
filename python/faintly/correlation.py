"""Score planes. Each has its image's size, the image being mirrored past its edges."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Floats, as_frame, as_real, as_threads
from .filter import DEFAULT_RING, Filter, as_filter, as_ring


class Bank:
    """Filters that share one transform of each image. Keep it for a whole video.

    Args:
        filters: Arrays or `Filter`s, whose sizes may differ.
        threads: By default all usable cores. Results do not depend on it.

    Each method takes an (H, W) image and returns (N, H, W) float32.
    """

    def __init__(
        self, filters: Iterable[Filter | ArrayLike], *, threads: int | None = None
    ) -> None:
        self.filters = tuple(map(as_filter, filters))
        self.threads = threads
        self._core = _core.Bank([each.to_core() for each in self.filters], as_threads(threads))

    def correlate(self, image: ArrayLike) -> Floats:
        """Each filter's response."""
        return self._core.correlate(as_frame(image))

    def ncc(self, image: ArrayLike) -> Floats:
        """Normalised cross-correlation, from -1 to 1, and 0 on flat ground."""
        return self._core.ncc(as_frame(image))

    def score(self, image: ArrayLike) -> Floats:
        """Each filter's own scoring: raw, NCC or PSR."""
        return self._core.score(as_frame(image))

    def __len__(self) -> int:
        return len(self.filters)

    def __getstate__(self) -> tuple[tuple[Filter, ...], int | None]:
        return self.filters, self.threads

    def __setstate__(self, state: tuple[tuple[Filter, ...], int | None]) -> None:
        Bank.__init__(self, state[0], threads=state[1])


def correlate(
    image: ArrayLike, filter: Filter | ArrayLike, *, threads: int | None = None
) -> Floats:
    """The filter's response at each pixel, with its weight at (h // 2, w // 2) there."""
    plane: Floats = Bank([filter], threads=threads).correlate(image)[0]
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
        template = Filter(template, mask=mask)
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
