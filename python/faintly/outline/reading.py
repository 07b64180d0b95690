"""Users' dicts, lists, folders and files of shapes, as arrays by name."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import Array, as_real
from ..io.frames import PathLike
from ..io.reading import read
from ..io.text import read_text

Shape = ArrayLike | PathLike
Shapes = Mapping[str, Shape] | Sequence[Shape] | Shape

_TABLES = {".csv", ".txt"}
_IMAGES = {".bmp", ".gif", ".jpeg", ".jpg", ".pbm", ".pgm", ".png", ".tif", ".tiff", ".webp"}


def named_arrays(shapes: Shapes) -> dict[str, Array]:
    arrays = {}
    for name, shape in _named(shapes):
        if name in arrays:
            raise ValueError(f"two shapes are named {name!r}")
        values = _read(Path(shape)) if isinstance(shape, str | os.PathLike) else shape
        arrays[name] = as_real(values, f"the shape {name!r}", (2, 3))
        if not np.isfinite(arrays[name]).all():
            raise ValueError(f"the shape {name!r} holds a value that is not a finite number")
    if not arrays:
        raise ValueError("there are no outlines")
    return arrays


def _named(shapes: Shapes) -> list[tuple[str, Shape]]:
    if isinstance(shapes, Mapping):
        return [(str(name), shape) for name, shape in shapes.items()]
    if isinstance(shapes, str | os.PathLike):
        return [(file.stem, file) for file in _files(Path(shapes))]
    if isinstance(shapes, Sequence) and all(isinstance(each, str | os.PathLike) for each in shapes):
        return [pair for each in shapes for pair in _named(each)]
    if isinstance(shapes, Sequence) and all(
        np.ndim(np.array(each, object)) >= 2 for each in shapes
    ):
        return [(str(index), shape) for index, shape in enumerate(shapes)]
    return [("object", np.asanyarray(shapes))]


def _files(path: Path) -> list[Path]:
    from natsort import natsorted

    if not path.is_dir():
        return [path]
    files = [
        file
        for file in path.iterdir()
        if file.suffix.lower() in _IMAGES | _TABLES and not file.name.startswith(".")
    ]
    if not files:
        raise ValueError(f"{path} holds no masks or polygons")
    return natsorted(files)


def _read(path: Path) -> Array:
    from PIL import Image, ImageOps

    if path.suffix.lower() in _TABLES:
        return _vertices(path)
    grey = read(path)[0]
    if path.suffix.lower() in (".png", ".webp"):
        with Image.open(path) as image:
            opacity = np.array(ImageOps.exif_transpose(image).convert("RGBA"))[..., 3]
        if np.ptp(opacity) > 127:
            return opacity
    return grey


def _vertices(path: Path) -> Array:
    from ..io.csv_reading import parse_table

    text = read_text(path)
    try:
        if re.search(r"\b[xX]\b", text):
            return parse_table(text, in_frames=False)[["x", "y"]].to_numpy(np.float64)
        rows = [line.split() for line in text.replace(",", " ").splitlines() if line.strip()]
        return np.array(rows, np.float64).reshape(len(rows), 2)
    except ValueError as error:
        raise ValueError(f"{path} must hold one vertex a line, as x,y: {error}") from None
