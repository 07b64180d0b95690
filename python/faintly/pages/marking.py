"""The page on which examples are marked."""

import zlib
from typing import Any

import numpy as np

from ..io.frames import Frames, PathLike
from ..io.reading import as_frames
from ..pictures import brightness
from .page import as_base64, write_page

_USUAL_FRAMES, _USUAL_PIXELS = 100, 40_000_000
# A browser holds no string of more than 512 MB.
_MOST_PIXELS = 150_000_000


def write_marking_page(
    frames: Any, path: PathLike, *, count: int | None = None, span: slice = slice(None)
) -> None:
    """Writes a page on which to drag boxes round objects and download them as examples.

    Args:
        frames: What `read` takes or returns.
        path: The HTML file.
        count: How many frames it holds, evenly spread. By default 100, or fewer if they are large.
        span: Only these frames of each recording. They keep their numbers.
    """
    source = as_frames(frames)
    places = [(each, index) for each in source.recordings for index in range(len(each))[span]]
    if not places:
        raise ValueError(f"the range takes none of the {len(source)} frames")
    pixels = brightness(places[0][0][places[0][1]]).size
    if count is None:
        count = int(np.clip(_USUAL_PIXELS // pixels, 1, _USUAL_FRAMES))
    count = min(count, len(places))
    if not 0 < count * pixels <= _MOST_PIXELS:
        raise ValueError(f"a page holds 1 to {_MOST_PIXELS // pixels} frames of this size")
    chosen = np.linspace(0, len(places) - 1, count).round().astype(int)
    data = {"frames": [_pack(*places[index]) for index in chosen]}
    write_page("mark.html", source, data, path)


def _pack(recording: Frames, index: int) -> dict[str, Any]:
    """A frame in 16 bits, so that the page can stretch a narrow range of raw counts."""
    grey = brightness(recording[index])
    offset, extent = grey.min(), np.ptp(grey)
    exact = extent <= 65535 and not (grey % 1).any()
    scale = 1.0 if exact or not extent else extent / 65535
    values = ((grey - offset) / scale).round().astype("<u2")
    # The low bytes and then the high bytes compress better than the two in turn.
    planes = values.reshape(-1, 1).view(np.uint8).T.tobytes()
    return {
        "file": recording.file_of(index)
        if recording.paths or recording.name != Frames.name
        else "",
        "frame": index,
        "width": grey.shape[1],
        "height": grey.shape[0],
        "pixels": as_base64(zlib.compress(planes, 3)),
    }
