"""Single images, and series of them."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from .. import _core
from .._arrays import Array, as_frame
from .frames import Frames


def to_grey(image: Array) -> Array:
    """Colour becomes float32 brightness. Grey keeps its values and dtype."""
    if image.ndim == 2:
        return image.astype(image.dtype.newbyteorder("="), copy=False)
    pixels, offset = _core.convert(as_frame(image), 1)
    return pixels + offset if offset else pixels


def read_image(path: Path) -> Array:
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as file:
            if file.format == "PNG" and file.mode != "I;16" and ";16" in str(file.tile[0].args):
                import imagecodecs

                # Pillow would cut these to 8 bits.
                deep = imagecodecs.png_decode(path.read_bytes())
                return to_grey(deep[..., 0] if deep.shape[2] == 2 else deep)
            image = ImageOps.exif_transpose(file)
            grey = image.mode in ("L", "I", "F") or image.mode.startswith("I;16")
            return to_grey(np.array(image if grey else image.convert("RGBA")))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(f"{path} cannot be read as an image: {error}") from error


class ImageSeries(Frames):
    """One frame per file."""

    def __init__(self, files: dict[str, Path], name: str, reader: Callable[[Path], Array]) -> None:
        self._names: Sequence[str] = list(files)
        self._paths: Sequence[Path] = list(files.values())
        self._reader = reader
        self.name = name
        self.has_several_files = len(files) > 1

    def file_of(self, index: int) -> str:
        return self._names[index]

    def __len__(self) -> int:
        return len(self._paths)

    def _read(self, index: int) -> Array:
        return self._reader(self._paths[index])
