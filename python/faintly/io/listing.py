"""From paths, folders and patterns to recordings."""

import contextlib
import errno
import glob
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from .files import FileFrames, Reading
from .frames import Frames
from .images import ImageSeries, Picture
from .stacks import FitsStack, NumpyStack

_IMAGES = {".png", ".jpg", ".jpeg", ".bmp", ".pgm", ".ppm", ".pnm", ".webp", ".jp2"}
_TIFFS = {".tif", ".tiff", ".btf", ".tf8"}
_FITS = {".fits", ".fit", ".fts"}
_VIDEOS = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts"}
_VIDEOS |= {".ts", ".wmv", ".asf", ".flv", ".3gp", ".ogv", ".mxf", ".h264", ".mjpeg"}
_STILLS = _IMAGES | _TIFFS | _FITS | {".npy"}


def list_recordings(places: list[Path], reading: Reading) -> list[Frames]:
    """Each is named by its path below the folder that they all share."""
    groups = _group_files(places)
    root = Path(os.path.commonpath([file.absolute().parent for each in groups for file in each]))
    return [part for group in groups for part in _open_group(group, root, reading)]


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
    return [*groups, named] if named else groups


def _without_strays(found: Iterable[Path], place: Path) -> list[Path]:
    files = [file for file in found if not file.name.startswith(".") and not file.is_dir()]
    known = [file for file in files if file.suffix.lower() in _STILLS | _VIDEOS]
    if not known:
        raise ValueError(f"{place} holds no images or videos")
    # Beside videos, pictures are thumbnails, masks and the like.
    if any(file.suffix.lower() in _VIDEOS for file in known):
        known = [file for file in known if file.suffix.lower() not in _IMAGES]
    return in_natural_order(known)


def in_natural_order(paths: Sequence[Path]) -> list[Path]:
    """f2 before f10."""
    if len(paths) == 1:  # natsort is slow to load.
        return list(paths)
    from natsort import natsorted, ns

    return natsorted(paths, alg=ns.PATH | ns.IGNORECASE)


def _open_group(paths: list[Path], root: Path, reading: Reading) -> list[Frames]:
    """Each video or stack, and each folder's single images as one series."""
    files = [_open(path, path.absolute().relative_to(root).as_posix(), reading) for path in paths]
    files = _without_continuations(files)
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


def _without_continuations(files: list[FileFrames]) -> list[FileFrames]:
    """A recording in several files is whole through any one, so the rest would double it."""
    kept, covered = [], set()
    for file in files:
        if file.paths[0] not in covered:
            kept.append(file)
            with contextlib.suppress(ValueError, OSError):
                others = file.continuations() - {file.paths[0]}
                file.paths = [file.paths[0], *sorted(others)]
                covered |= others
    return kept


def _hold_one_frame(stacks: list[FileFrames]) -> bool:
    """Judges by about five. Any that cannot be opened is named when its turn comes."""
    lengths = set()
    for stack in stacks[:: len(stacks) // 5 + 1]:
        with contextlib.suppress(ValueError, OSError):
            lengths.add(len(stack.reopened()))
    return lengths == {1}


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
