"""From paths, or whatever the caller holds, to frames."""

import contextlib
import errno
import glob
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from numpy.typing import ArrayLike

from .._arrays import Array
from .files import FileFrames, Reading
from .frames import Frames, Images, PathLike, Recordings
from .images import ImageSeries, Picture
from .stacks import FitsStack, NumpyStack

FrameSource = Frames | PathLike | Array | Iterable[ArrayLike] | Mapping[str, Any]

_IMAGES = {".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".pnm", ".webp", ".jp2"}
_TIFFS = {".tif", ".tiff", ".btf", ".tf8"}
_FITS = {".fits", ".fit", ".fts"}
_VIDEOS = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts"}
_VIDEOS |= {".ts", ".wmv", ".asf", ".flv", ".3gp", ".ogv", ".mxf", ".h264", ".mjpeg"}
_STILLS = _IMAGES | _TIFFS | _FITS | {".npy"}


def read(
    source: PathLike | Sequence[PathLike] | Array,
    *,
    channel: int | Literal["all"] | None = None,
    z: int | str | None = None,
    axes: str | None = None,
    rate: float | None = None,
) -> Frames:
    """Opens a video, a stack, an image, a folder, a glob pattern or several, without reading yet.

    Frames are 2-D, with their values as stored. Files are taken in natural order, so that f2
    comes before f10. Several videos, stacks or folders stay separate recordings.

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
    groups = _group_files(places)
    root = Path(os.path.commonpath([file.absolute().parent for each in groups for file in each]))
    parts = [part for group in groups for part in _open_group(group, root, reading)]
    if len(parts) > 1:
        return Recordings(parts, str(places[0] if len(places) == 1 else root))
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


def _group_files(places: list[Path]) -> list[list[Path]]:
    """The files of each folder or pattern, and those that were named one by one."""
    named: list[Path] = []
    groups = []
    for place in dict.fromkeys(places):
        if place.is_dir():
            groups.append(_without_strays(place.iterdir(), place))
        elif not place.exists() and (found := glob.glob(str(place), recursive=True)):  # noqa: PTH207
            groups.append(_without_strays(map(Path, found), place))
        elif place.exists() or len(places) > 1:
            named.append(place)
        else:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(place))
    return [*groups, _in_order(named)] if named else groups


def _without_strays(found: Iterable[Path], place: Path) -> list[Path]:
    files = [file for file in found if not file.name.startswith(".") and not file.is_dir()]
    known = [file for file in files if file.suffix.lower() in _STILLS | _VIDEOS]
    if not known:
        raise ValueError(f"{place} holds no images or videos")
    # Beside videos, pictures are thumbnails, masks and the like.
    if any(file.suffix.lower() in _VIDEOS for file in known):
        known = [file for file in known if file.suffix.lower() not in _IMAGES]
    return _in_order(known)


def _in_order(files: list[Path]) -> list[Path]:
    if len(files) == 1:
        return files
    from natsort import natsorted, ns

    return natsorted(files, alg=ns.PATH | ns.IGNORECASE)


def _open_group(paths: list[Path], root: Path, reading: Reading) -> list[Frames]:
    """Each video or stack, and each folder's single images as one series."""
    files = [_open(path, path.absolute().relative_to(root).as_posix(), reading) for path in paths]
    stacks = [file for file in files if file.path.suffix.lower() in _STILLS - _IMAGES]
    singles = _STILLS if len(files) > 1 and _hold_one_frame(stacks) else _IMAGES
    series: dict[Path, list[FileFrames]] = {}
    parts: list[Frames] = []
    for file in files:
        if file.path.suffix.lower() in singles:
            series.setdefault(file.paths[0].parent, []).append(file)
        else:
            parts.append(file)
    for folder, images in series.items():
        name = folder.name if folder == root else folder.relative_to(root).as_posix()
        parts.append(ImageSeries(images, name) if len(images) > 1 else images[0])
    return parts


def _hold_one_frame(stacks: list[FileFrames]) -> bool:
    """Judges by the first that opens. Those that do not are named when their turn comes."""
    for stack in stacks:
        with contextlib.suppress(ValueError, OSError):
            return len(stack.reopened()) == 1
    return False


def _open(path: Path, name: str, reading: Reading) -> FileFrames:
    suffix = path.suffix.lower()
    if suffix in _IMAGES:
        return Picture(path, name, reading)
    if suffix in _FITS or suffix == ".npy":
        return (FitsStack if suffix in _FITS else NumpyStack)(path, name, reading)
    if suffix in _TIFFS:
        from .tiff import TiffStack

        return TiffStack(path, name, reading)
    from .video import Video

    return Video(path, name, reading)
