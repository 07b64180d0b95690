"""From a path, or whatever the caller holds, to frames."""

import errno
import glob
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array
from .frames import Frames, Images, PathLike, Recordings
from .images import ImageSeries, read_image

FrameSource = Frames | PathLike | Array | Iterable[ArrayLike] | Mapping[str, Any]

_IMAGES = {".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".pnm", ".webp", ".jp2"}
_TIFFS = {".tif", ".tiff", ".btf", ".tf8"}
_VIDEOS = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".ts", ".wmv"}


def read(path: PathLike) -> Frames:
    """Opens a video, a TIFF stack, an image, a folder or a glob pattern, without reading it yet.

    Frames are 2-D, with their values as stored. Files are taken in natural order, so that f2
    comes before f10. Several videos or stacks stay separate recordings.
    """
    location = Path(path)
    if location.is_file():
        return _open(location, location.name)
    files = _list_files(location)
    first_name, first = next(iter(files.items()))
    videos = any(file.suffix.lower() in _VIDEOS for file in files.values())
    if videos or len(_open(first, first_name)) > 1:
        stacks = {name: file for name, file in files.items() if file.suffix.lower() not in _IMAGES}
        return Recordings([_open(file, name) for name, file in stacks.items()], str(path))
    return ImageSeries(files, str(path), _read_single)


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
    if isinstance(frames, np.ndarray):
        one_image = frames.ndim < 3 or (frames.ndim == 3 and frames.shape[2] in (3, 4))
        return Images([frames] if one_image else frames)
    if not isinstance(frames, Iterable):
        raise ValueError(f"frames must be images or a path, not {type(frames).__name__}")
    if not isinstance(frames, Sequence):
        return frames
    if frames and isinstance(frames[0], Frames | str | os.PathLike):
        return Recordings([as_frames(part) for part in frames])
    return Images(frames)


def as_frames(frames: Any) -> Frames:
    images = as_images(frames)
    if not isinstance(images, Frames):
        raise ValueError("the frames must be a list, an array or what `read` returns, not a stream")
    return images


def _open(path: Path, name: str) -> Frames:
    suffix = path.suffix.lower()
    if suffix in _IMAGES:
        return ImageSeries({name: path}, name, read_image)
    if suffix in _TIFFS:
        from .tiff import TiffStack

        return TiffStack(path, name)
    from .video import Video

    return Video(path, name)


def _read_single(path: Path) -> Array:
    frames = _open(path, path.name)
    if len(frames) != 1:
        raise ValueError(f"{path} holds {len(frames)} frames, but the files before it hold one")
    return frames[0]


def _list_files(location: Path) -> dict[str, Path]:
    """The frames' files in a folder or a pattern, by their names below the folder they share."""
    from natsort import natsorted, ns

    if location.is_dir():
        found = list(location.iterdir())
    else:
        found = [Path(match) for match in glob.glob(str(location), recursive=True)]  # noqa: PTH207
        if not found:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(location))
    files = [
        file
        for file in found
        if file.suffix.lower() in _IMAGES | _TIFFS | _VIDEOS and not file.name.startswith(".")
    ]
    if not files:
        raise ValueError(f"{location} holds no images or videos")
    folder = os.path.commonpath([file.parent for file in files])
    ordered = natsorted(files, alg=ns.PATH | ns.IGNORECASE)
    return {file.relative_to(folder).as_posix(): file for file in ordered}
