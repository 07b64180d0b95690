"""A trained detector, and its file."""

import contextlib
from collections import deque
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

_PREVIEW_FRAMES, _PREVIEW_BYTES = 100, 100e6


class Options(TypedDict, total=False):
    """The options of `Detector.detect` and `Detector.stream`."""

    threshold: float | None
    false_alarms: float | None
    top: int | None
    stills: bool
    mask: ArrayLike | None
    min_distance: float | None
    channel_axis: int | None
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
            false_alarms: In place of a threshold, about how many to allow per frame.
            top: Keep only so many of the best in each frame.
            stills: The frames are unrelated, so keep no memory between them.
            mask: (H, W), true where to look.
            min_distance: Of two detections that are closer, in pixels, keep the better.
            channel_axis: The axis of each frame that holds several sensors.
            threads: By default all usable cores. Results do not depend on it.

        Yields:
            Structured arrays with the fields frame, x, y, width, height, label, score and
            probability. x and y are the box's centre, and score is the probability's log odds.
            Outlines add centroid_x, centroid_y, angle, scale, mirrored, cov_xx, cov_xy and cov_yy.
        """
        return self._start(frames, 0, **options)

    def detect(self, frames: FrameSource, **options: Unpack[Options]) -> "pd.DataFrame":
        """All the detections in a recording, with the options and columns of `stream`.

        It looks a few frames ahead, and so finds fainter objects. If the frames come from several
        files, a further column names each detection's.

        If damage, Ctrl-C or anything else ends the search early, the exception names the frame,
        and its attribute `found` is the table up to there.
        """
        from .results import tabulate_frames

        images = images_of(frames, options.get("channel_axis"))
        results = self.detect_lazily(images, **options)
        kept, searched = [(0, np.empty(0, self._fields))], 0
        try:
            for found in results:
                if len(found):
                    kept.append((searched, found))
                searched += 1
        except (Exception, KeyboardInterrupt) as error:
            vars(error)["found"] = table = tabulate_frames(kept, images if searched else None)
            if searched:
                error.add_note(
                    f"The search stopped at frame {searched}. "
                    f"This exception's `found` holds the {len(table)} detections before it."
                )
            raise
        return tabulate_frames(kept, images)

    def detect_lazily(self, frames: FrameSource, **options: Unpack[Options]) -> Iterator[Array]:
        """What `detect` finds, one array for each frame in turn, in bounded memory."""
        return self._start(frames, _core.recording_lag, **options)

    def save(self, path: PathLike) -> None:
        """Writes the model as JSON, for `load` and for C++."""
        self._model.save(path)

    @property
    def summary(self) -> str:
        """For each label, what training chose and how well it expects to do."""
        return "\n".join(
            f"{each.label}: {each.summary}" for each in self._model.targets if each.summary
        )

    def __repr__(self) -> str:
        more = f" and {len(self.labels) - 5} more" if len(self.labels) > 5 else ""
        return f"<Detector of {', '.join(map(repr, self.labels[:5]))}{more}>"

    def _start(
        self,
        frames: FrameSource,
        lag: int,
        *,
        threshold: float | None = None,
        false_alarms: float | None = None,
        top: int | None = None,
        stills: bool = False,
        mask: ArrayLike | None = None,
        min_distance: float | None = None,
        channel_axis: int | None = None,
        threads: int | None = None,
    ) -> Iterator[Array]:
        top = None if top is None else as_whole(top, "top")
        options = _core.DetectorOptions(
            threshold,
            false_alarms,
            top,
            bool(stills),
            as_mask(mask),
            min_distance,
            lag,
            as_threads(threads),
        )
        chain, images = _core.Detector(self._model, options), images_of(frames, channel_axis)
        preview = lag > 0 and self._model.uses_background and not stills
        return self._run(chain, images, lag, preview, channel_axis)

    def _run(
        self,
        chain: _core.Detector,
        images: Iterable[ArrayLike],
        lag: int,
        preview: bool,
        channel_axis: int | None,
    ) -> Iterator[Array]:
        empty = True
        for recording in images.recordings if isinstance(images, Frames) else [images]:
            chain.reset()
            taken = 0
            try:
                checked = (
                    as_frame(each, f"frame {index}", channel_axis)
                    for index, each in enumerate(recording)
                )
                for image in _previewed(chain, checked) if preview else checked:
                    try:
                        rows = chain.process(image)
                    except ValueError as error:
                        raise ValueError(f"frame {taken}: {error}") from None
                    taken, empty = taken + 1, False
                    if taken > lag:
                        yield np.array(rows, self._fields)
            except (Exception, KeyboardInterrupt):
                # The frames that were read well still get their answers.
                yield from self._rest(chain, range(max(taken - lag, 0), taken))
                raise
            yield from self._rest(chain, range(max(taken - lag, 0), taken))
        if empty:
            raise ValueError("there are no frames")

    def _rest(self, chain: _core.Detector, frames: range) -> Iterator[Array]:
        rest = np.array(chain.flush(), self._fields)
        return (rest[rest["frame"] == frame] for frame in frames)


def images_of(frames: FrameSource, channel_axis: int | None) -> Iterable[ArrayLike]:
    one_image = channel_axis is not None and isinstance(frames, np.ndarray) and frames.ndim == 3
    return as_images([np.asarray(frames)] if one_image else frames)


def _previewed(chain: _core.Detector, stream: Iterator[Array]) -> Iterator[Array]:
    """The same images, once the first few have shown the detector their background."""
    held, failure = deque[Array](), None
    try:
        for image in stream:
            held.append(image.copy())  # A camera may fill one buffer again and again.
            if len(held) == _PREVIEW_FRAMES or len(held) * held[-1].nbytes > _PREVIEW_BYTES:
                break
    except Exception as error:
        failure = error
    for image in list(held)[:0:-1]:
        if image.shape == held[0].shape:
            with contextlib.suppress(ValueError):  # A bad frame is named when its turn comes.
                chain.preview(image)
    while held:
        yield held.popleft()
    if failure:
        raise failure
    yield from stream


def load(path: PathLike) -> Detector:
    """Opens a model that `Detector.save` wrote."""
    return Detector(_core.Model.load(path))
