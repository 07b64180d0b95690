"""The inputs of the speed benchmark."""

import functools
import itertools
from pathlib import Path
from typing import NamedTuple

import numpy as np
import peers

import faintly as ft

# The C++ program, FFTW's measured plans and the videos stay here between runs.
KEPT = Path(__file__).resolve().parents[1] / "build" / "bench"


class Case(NamedTuple):
    shape: tuple
    count: int
    side: int = 0
    """Of the templates, if the job has any."""
    dtype: str = "float32"
    cold: bool = False
    """Each call starts from nothing, with a new Bank, Accumulator or Detector."""
    edges: bool = False
    """matchTemplate mirrors the frame too. Otherwise it skips the edges, and so does less."""

    def __str__(self):
        rows, columns = self.shape
        bank = f"{self.count}x{self.side}px" if self.side else f"{self.count} deep"
        return f"{columns}x{rows} {bank} {self.dtype}" + " cold" * self.cold + " edges" * self.edges


SHAPES = [(512, 640), (720, 1280), (1080, 1920)]
BANKS = [(4, 12), (8, 16), (6, 24), (8, 32), (4, 48)]
USUAL = [Case(shape, *bank) for shape, bank in itertools.product(SHAPES, BANKS)]
MIDDLING = [Case(shape, 6, 24) for shape in SHAPES]

_UNUSUAL_BANKS = [
    Case((64, 64), 1, 3, "uint8"),
    Case((64, 64), 1, 15, "uint8", cold=True),
    Case((64, 64), 200, 9),
    Case((67, 61), 2, 59),
    Case((127, 131), 4, 7, "uint16", cold=True),
    Case((251, 257), 200, 16, "uint8", cold=True),
    Case((300, 300), 1, 256, cold=True),
    Case((479, 641), 1, 5, "uint8"),
    Case((509, 1021), 32, 31, "uint16"),
    Case((512, 640), 2, 256),
    Case((4001, 97), 3, 11, "uint16"),
    Case((1080, 1920), 1, 3),
    Case((1081, 1919), 1, 129, "uint8", cold=True),
    Case((2160, 3840), 1, 9, "uint8"),
    Case((2160, 3840), 1, 256, "uint16", cold=True),
]
# Under a large template, the edges are much of the work.
_UNUSUAL_BANKS += [
    case._replace(edges=True) for case in _UNUSUAL_BANKS if case.side > min(case.shape) / 4
]
_UNUSUAL_PLANES = [
    Case((64, 64), 1),
    Case((64, 64), 1, cold=True),
    Case((67, 61), 200),
    Case((4001, 97), 1),
    Case((509, 1021), 3, cold=True),
    Case((2160, 3840), 1),
]
UNUSUAL = {
    "correlate": _UNUSUAL_BANKS,
    "ncc": _UNUSUAL_BANKS,
    "psr": [case for case in _UNUSUAL_PLANES if not case.cold],
    "update": _UNUSUAL_PLANES,
    "stream": [
        Case((64, 64), 8, 8, "uint8"),
        Case((64, 64), 8, 8, "uint8", cold=True),
        Case((251, 257), 8, 5, "uint16"),
        Case((479, 641), 8, 12, cold=True),
        Case((509, 1021), 8, 128),
        Case((2160, 3840), 8, 12, "uint16"),
    ],
}


def noise(shape, dtype):
    """Seeded, over 8 bits, or for uint16 over the 14 of a thermal camera."""
    top = 2**14 if dtype == "uint16" else 2**8
    return np.random.default_rng(shape).integers(0, top, shape).astype(dtype)


def normal(shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)


class Clip(NamedTuple):
    detector: ft.Detector
    chips: list
    frames: np.ndarray
    """8-bit. They go there and back, so that they can be repeated without a cut."""
    truth: object
    """Of the way there."""


@functools.cache
def clip(shape, side):
    """Objects that fill a template of this side, with a detector and the peer's chips."""
    objects = min(10, min(shape) // (2 * side))
    frames, truth = ft.simulate(12, shape, objects=objects, snr=20, size=side / 1.4, seed=side)
    frames = np.clip(128 + (frames - frames.mean()) * 20 / frames.std(), 0, 255).astype(np.uint8)
    examples = truth.sample(min(40, len(truth)), random_state=0)
    chips = peers.cut_chips(frames, examples[:8].assign(width=side - 1, height=side - 1))
    detector = ft.train(frames, examples, quiet=True)
    return Clip(detector, chips, np.concatenate([frames, frames[-2:0:-1]]), truth)
