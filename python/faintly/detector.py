"""A trained detector, and its file."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, as_frame, as_mask, as_threads, as_whole
from .io.frames import Frames, PathLike
from .io.reading import FrameSource, as_images

if TYPE_CHECKING:
    import pandas as pd


class Options(TypedDict, total=False):
    """The options of `Detector.detect` and `Detector.stream`."""

    threshold: float | None
    top: int | None
    stills: bool
    mask: ArrayLike | None
    threads: int | None


class Detector:
    """Finds what it was trained on. `train`, `from_outlines` and `load` make one.

    It never changes, so threads may share it, and each call starts afresh.
    """

    def __init__(self, model: _core.Model) -> None:
        self._model = model
        self.labels = tuple(model.labels)
        self._fields = np.dtype(
            [("frame", np.int64)]
            + [(name, np.float64) for name in ("x", "y", "width", "height")]
            + [("label", f"U{max(1, *map(len, self.labels))}")]
            + [(name, np.float64) for name in ("score", "probability")]
            + (_core.placement_fields if model.has_outlines else [])
        )

    def stream(self, frames: FrameSource, **options: Unpack[Options]) -> Iterator[Array]:
        """Yields each frame's detections as soon as it has the frame, best first.

        Args:
            frames: What `read` returns, a 3-D array, or any iterable of images.
            threshold: The least probability that is kept: by default 0.5, or with `top` any.
            top: Keep only so many of the best in each frame.
            stills: The frames are unrelated, so keep no memory between them.
            mask: (H, W), true where to look.
            threads: By default all usable cores. Results do not depend on it.

        Yields:
            Structured arrays with the fields frame, x, y, width, height, label, score and
            probability. x and y are the box's centre, and score is the probability's log odds.
            Outlines add centroid_x, centroid_y, angle, scale, mirrored, cov_xx, cov_xy and cov_yy.
        """
        return self._run(self._chain(**options), as_images(frames))

    def detect(self, frames: FrameSource, **options: Unpack[Options]) -> "pd.DataFrame":
        """All the detections in a recording, with the options and columns of `stream`.

        If the frames come from several files, a further column names each detection's.
        """
        from .results import tabulate

        images = as_images(frames)
        return tabulate(self.detect_lazily(images, **options), images)

    def detect_lazily(self, frames: FrameSource, **options: Unpack[Options]) -> Iterator[Array]:
        """What `detect` finds, one array for each frame in turn, in bounded memory."""
        return self._run(self._chain(**options), as_images(frames))

    def save(self, path: PathLike) -> None:
        """Writes the model as JSON, for `load` and for C++."""
        self._model.save(path)

    def __repr__(self) -> str:
        targets = (
            f"{each.label!r}: {each.width:.3g}x{each.height:.3g} px, {each.speed:.2g} px/frame"
            for each in self._model.targets
        )
        return f"Detector({'; '.join(targets)})"

    def _chain(
        self,
        *,
        threshold: float | None = None,
        top: int | None = None,
        stills: bool = False,
        mask: ArrayLike | None = None,
        threads: int | None = None,
    ) -> _core.Detector:
        top = None if top is None else as_whole(top, "top")
        return _core.Detector(
            self._model, threshold, top, bool(stills), as_mask(mask), as_threads(threads)
        )

    def _run(self, chain: _core.Detector, images: Iterable[ArrayLike]) -> Iterator[Array]:
        count = 0
        for recording in images.recordings if isinstance(images, Frames) else [images]:
            chain.reset()
            for index, image in enumerate(recording):
                try:
                    rows = chain.process(as_frame(image))
                except ValueError as error:
                    raise ValueError(f"frame {index}: {error}") from None
                count += 1
                yield np.array(rows, self._fields)
        if count == 0:
            raise ValueError("there are no frames")


def load(path: PathLike) -> Detector:
    """Opens a model that `Detector.save` wrote."""
    return Detector(_core.Model.load(path))
