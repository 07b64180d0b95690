"""Single images, and series of them."""

from collections.abc import Sequence

import numpy as np

from .._arrays import Array, require_size
from .files import FileFrames, failing_as
from .frames import Frames


class Picture(FileFrames):
    """A PNG, a JPEG or the like, turned upright."""

    @property
    def rate(self) -> float | None:
        return self.reading.rate

    def __len__(self) -> int:
        return 1

    def _read(self, index: int) -> Array:
        from PIL import Image, ImageOps

        problem = f"{self.path} cannot be read as an image"
        with failing_as(problem), Image.open(self.paths[0]) as file:
            require_size(file.height, file.width, "it")
            if file.format == "PNG" and file.mode != "I;16" and ";16" in str(file.tile[0].args):
                import imagecodecs

                # Pillow would cut these to 8 bits.
                pixels = imagecodecs.png_decode(self.paths[0].read_bytes())
            else:
                image = ImageOps.exif_transpose(file)
                grey = image.mode in ("L", "I", "F") or image.mode.startswith("I;16")
                pixels = np.array(image if grey else image.convert("RGBA"))
        return self.reading.choose_colour(pixels[..., :3] if pixels.ndim == 3 else pixels)


class ImageSeries(Frames):
    """One frame per file."""

    def __init__(self, files: Sequence[FileFrames], name: str) -> None:
        self._files = files
        self.name = name
        self.paths = [file.paths[0] for file in files]
        self.has_several_files = len(files) > 1

    @property
    def rate(self) -> float | None:
        return self._files[0].reading.rate

    def file_of(self, index: int) -> str:
        return self._files[index].name

    def __len__(self) -> int:
        return len(self._files)

    def _read(self, index: int) -> Array:
        file = self._files[index].reopened()
        if len(file) != 1:
            raise ValueError(f"{file.path} holds {len(file)} frames, but the other files hold one")
        return file[0]
