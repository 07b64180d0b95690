"""Checks of users' arrays, and the forms in which the core takes them."""

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Array = NDArray[Any]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

_CORE_DTYPES = tuple(map(np.dtype, (np.uint8, np.uint16, np.float32, np.float64)))
# The core's own limits. Here they spare the decoding or copying of what it would refuse.
_FRAME_SIDE, _FRAME_PIXELS = 65536, 2**28


def require_size(rows: int, columns: int, name: str) -> None:
    if max(rows, columns) > _FRAME_SIDE or rows * columns > _FRAME_PIXELS:
        raise ValueError(
            f"{name} is {columns}x{rows}, over the limit of {_FRAME_SIDE} pixels a side "
            f"and {_FRAME_PIXELS} in all"
        )


def as_real(values: ArrayLike, name: str, dimensions: tuple[int, ...]) -> Array:
    """An array of real numbers, with NaN where a masked array is masked."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"the parts of {name} differ in size") from error
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim not in dimensions:
        wanted = " or ".join(f"{count}-D" for count in dimensions)
        raise ValueError(f"{name} must be {wanted}, but its shape is {array.shape}")
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}")
    if (
        type(values) is not np.ndarray
        and isinstance(values, np.ma.MaskedArray)
        and values.mask.any()
    ):
        return np.where(np.ma.getmaskarray(values), np.nan, array)
    return array


def as_frame(image: ArrayLike, name: str = "the image", channel_axis: int | None = None) -> Array:
    """An image that the core can read. It is copied only if it must be.

    It is grey or colour, or with `channel_axis` is (sensors, H, W, 1), which neither can be.
    """
    if channel_axis is not None:
        return np.require(_readable(_sensors_first(image, name, channel_axis)), None, ["C", "A"])[
            ..., None
        ]
    array = as_real(image, name, (2, 3))
    if array.ndim == 3 and array.shape[2] not in (1, 3, 4):
        raise ValueError(
            f"{name} must be (rows, columns), or (rows, columns, 3 or 4) for colour, "
            f"but its shape is {array.shape}"
        )
    require_size(array.shape[0], array.shape[1], name)
    array = _readable(array)
    rows_apart = abs(array.strides[0]) >= array[0].nbytes
    if array.flags.aligned and rows_apart and array[0].flags.c_contiguous:
        return array
    return array.copy(order="C")


def _readable(array: Array) -> Array:
    if array.dtype in _CORE_DTYPES:
        return array
    exact = (dtype for dtype in _CORE_DTYPES if np.can_cast(array.dtype, dtype))
    return array.astype(next(exact, np.float64))


def _sensors_first(image: ArrayLike, name: str, channel_axis: int) -> Array:
    if not -3 <= as_whole(channel_axis, "channel_axis") < 3:
        raise ValueError(f"channel_axis must be an axis of one 3-D image, not {channel_axis}")
    sensors = np.moveaxis(as_real(image, f"with channel_axis, {name}", (3,)), channel_axis, 0)
    require_size(sensors.shape[1], sensors.shape[2], name)
    return sensors


def as_grey(image: ArrayLike, name: str = "the image") -> Doubles:
    """What the core makes of an image: grey, with its missing pixels filled in."""
    pixels, offset = _core.convert(as_frame(image, name), 1)
    return pixels.astype(np.float64) + offset


def as_sensors(
    image: ArrayLike, name: str = "the image", channel_axis: int | None = None
) -> Doubles:
    """`as_grey` of each sensor: (sensors, H, W). Without `channel_axis` there is one."""
    sensors = [image] if channel_axis is None else _sensors_first(image, name, channel_axis)
    return np.stack([as_grey(sensor, name) for sensor in sensors])


def as_mask(mask: ArrayLike | None, name: str = "the mask") -> NDArray[np.bool_] | None:
    if mask is None:
        return None
    array = as_real(mask, name, (2,))
    require_size(array.shape[0], array.shape[1], name)
    return np.asarray(np.nan_to_num(array) != 0)


def as_whole(value: int, name: str) -> int:
    """A whole number that fits the core's integers."""
    try:
        number = operator.index(value)
    except TypeError:
        raise ValueError(f"{name} must be a whole number, not {value!r}") from None
    if abs(number) >= 2**31:
        raise ValueError(f"{name} is too large: {number}")
    return number


def as_threads(threads: int | None) -> int:
    return 0 if threads is None else as_whole(threads, "threads")
