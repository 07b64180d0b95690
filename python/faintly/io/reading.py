"""From paths, or whatever the caller holds, to frames."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from numpy.typing import ArrayLike

from .._arrays import Array
from .files import Reading
from .frames import Frames, Images, PathLike, Recordings
from .listing import list_recordings

FrameSource = Frames | PathLike | Array | Iterable[ArrayLike] | Mapping[str, Any]


def read(
    source: PathLike | Sequence[PathLike] | Array,
    *,
    channel: int | Literal["all"] | None = None,
    z: int | str | None = None,
    axes: str | None = None,
    rate: float | None = None,
) -> Frames:
    """Opens a video, a stack, an image, a folder, a glob pattern or several, without reading yet.

    Frames are 2-D, with their values as stored. The files of a folder or a pattern are taken in
    natural order, f2 before f10. Several videos, stacks or folders stay separate recordings.

    Args:
        source: A path or a list of them, or an array of NumPy or Dask with time first.
        channel: Which of a hyperstack's channels, or of red, green and blue, counting from 0.
            "all" keeps them, along the last axis. By default colour is turned to grey.
        z: Which plane of a hyperstack, or the projection "max", "mean" or "min".
        axes: What a stack's axes are, such as "TZCYX", if its file says nothing or is wrong.
        rate: Frames per second, likewise.
    """
    reading = Reading(channel, z, axes, rate)
    if not isinstance(source, str | os.PathLike | Sequence):
        if reading != Reading(rate=rate):
            raise ValueError("channel, z and axes are for files: index the array instead")
        return _from_array(source, rate)
    places = [
        Path(each) for each in ([source] if isinstance(source, str | os.PathLike) else source)
    ]
    if not places:
        raise ValueError("there are no frames")
    parts = list_recordings(places, reading)
    if len(parts) > 1:
        return Recordings(parts, str(places[0]) if len(places) == 1 else Frames.name)
    len(parts[0])  # A lone file that cannot be opened is refused at once.
    return parts[0]


def as_images(frames: FrameSource) -> Iterable[ArrayLike]:
    """`Frames` if the source can be indexed, or else the iterable itself."""
    if isinstance(frames, Frames):
        return frames
    if isinstance(frames, str | os.PathLike):
        return read(frames)
    if isinstance(frames, Mapping):
        if not frames:
            raise ValueError("there are no frames")
        return Recordings([Images(as_frames(part), name) for name, part in frames.items()])
    if hasattr(frames, "shape") and hasattr(frames, "__getitem__"):
        return _from_array(frames)
    if not isinstance(frames, Iterable):
        raise ValueError(f"frames must be images or a path, not {type(frames).__name__}")
    if not isinstance(frames, Sequence):
        return frames
    if frames and all(isinstance(each, str | os.PathLike) for each in frames):
        return read([str(each) for each in frames])
    if frames and isinstance(frames[0], Frames | str | os.PathLike):
        return Recordings([as_frames(part) for part in frames])
    return Images(frames)


def as_frames(frames: Any) -> Frames:
    images = as_images(frames)
    if not isinstance(images, Frames):
        raise ValueError("the frames must be a list, an array or what `read` returns, not a stream")
    return images


def _from_array(array: Any, rate: float | None = None) -> Frames:
    one_image = len(array.shape) < 3 or (len(array.shape) == 3 and array.shape[2] in (3, 4))
    return Images([array] if one_image else array, rate=rate)
