"""Output files. Each replaces an older one only once it is whole."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Literal

import numpy as np

from .._arrays import Array
from .frames import PathLike

Format = Literal["csv", "mot", "coco", "yolo"]
_FORMATS: dict[str, Format] = {".json": "coco", ".txt": "mot"}


def format_of(path: PathLike) -> Format:
    """The format of boxes that a file's name suggests."""
    return _FORMATS.get(Path(path).suffix.lower(), "csv")


@contextlib.contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yields a draft's path, and puts the draft in place if the block succeeds."""
    if Path(path).is_char_device() or Path(path).is_fifo():
        yield Path(path)
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.stem}.{secrets.token_hex(4)}{target.suffix}")
    try:
        if target.is_dir():
            raise ValueError(f"{path} is a folder, not a file")
        draft.touch()
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    try:
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())  # Some file systems tell of a full disk only now.
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            cause = error.strerror or f"it could not be written: {error}"
            raise OSError(error.errno, cause, os.fspath(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def video_writer(path: PathLike, rate: float | None = None) -> Iterator[Callable[[Array], None]]:
    """Yields a function that adds an RGB picture to an H.264 video."""
    import av

    if Path(path).suffix.lower() not in (".mp4", ".mov", ".mkv", ".avi"):
        raise ValueError(f"{path}: a video's name must end in .mp4, .mov, .mkv or .avi")
    with replacing(path) as draft, av.open(draft, "w") as container:
        stream = container.add_stream(
            "h264",
            Fraction(rate or 0).limit_denominator(1001) or 10,  # If unknown, or hours a frame.
            {"preset": "veryfast", "crf": "20"},
        )

        def add(picture: Array) -> None:
            # H.264 needs even sides.
            picture = np.pad(picture, [(0, side % 2) for side in picture.shape[:2]] + [(0, 0)])
            if not stream.cctx.is_open:
                stream.cctx.height, stream.cctx.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))

        yield add
        container.mux(stream.encode())


def write_stack(frames: Array, path: PathLike) -> None:
    """Writes (frames, H, W) as a TIFF stack, with every value as it is."""
    import tifffile

    if Path(path).suffix.lower() not in (".tif", ".tiff"):
        raise ValueError(f"{path}: a stack's name must end in .tif")
    with replacing(path) as draft:
        tifffile.imwrite(draft, frames, photometric="minisblack", metadata={"axes": "TYX"})
