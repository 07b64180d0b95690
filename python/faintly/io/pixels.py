"""A video frame's values as they are stored. FFmpeg's conversions would stretch or cut them."""

import av
import numpy as np

from .._arrays import Array


def stored_values(frame: av.VideoFrame, colour: bool) -> Array:
    """The brightness, or red, green and blue if they are wanted or are what the frame holds."""
    layout = frame.format
    first, *others = layout.components
    planar = all(other.plane != first.plane for other in others)
    if layout.is_rgb and planar:
        return np.stack([_plane(frame, each.plane) for each in layout.components[:3]], -1)
    coded = layout.is_rgb or layout.has_palette or layout.is_bayer or first.bits < 8
    if coded or (colour and len(others) > 1):
        bits = layout.bits_per_pixel if layout.is_bayer else first.bits
        return frame.to_ndarray(format="rgb48le" if bits > 8 else "rgb24")
    if not planar:
        depth = "" if first.bits == 8 else f"{first.bits}le"
        frame = frame.reformat(format=("yuv422p" if len(others) > 1 else "gray") + depth)
    return _plane(frame, 0)


def as_shown(pixels: Array, frame: av.VideoFrame) -> Array:
    """Turned and mirrored as a player would, to the nearest quarter turn."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return pixels
    # The pixel at (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(memoryview(matrix), np.int32)[:5].tolist()
    if abs(b) > abs(a):
        pixels, a, d = pixels.swapaxes(0, 1), c, b
    return pixels[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1]


def _plane(frame: av.VideoFrame, index: int) -> Array:
    layout, plane = frame.format, frame.planes[index]
    size = (layout.components[0].bits + 7) // 8
    kind = f"{'f' if f'f{8 * size}' in layout.name else 'u'}{size}"
    dtype = np.dtype((">" if layout.is_big_endian else "<") + kind)
    rows = np.frombuffer(memoryview(plane), dtype).reshape(-1, abs(plane.line_size) // size)
    return rows[: frame.height][:: np.sign(plane.line_size), : frame.width].astype(kind)
